"""A scene in words."""

from collections.abc import Iterator
from typing import Any

from puzzles.core.world import Scene
from puzzles.families.escape.scenario import Scenario
from puzzles.families.escape.state import State

DONE = {"inspect": "inspected", "search": "searched", "read": "read"}
PLAIN = {
    "search": "You find nothing.",
    "take": "Taken.",
    "unlock": "It unlocks.",
    "enter": "It unlocks.",
    "escape": "You are out.",
}


def describe(scene: Scene) -> str:
    sections = {
        "Here": [line for name in _at(scene, "here") for line in _thing(scene, name)],
        "Inventory": [line for name in _at(scene, "carried") for line in _thing(scene, name)],
        "Clues": _clues(scene),
        "Map": list(_map(scene)),
        "Objectives": _objectives(scene),
    }
    if "theory" in scene:
        sections["Theory"] = _theory(scene)
    if unplaced := _unplaced(scene):
        sections["Heard of"] = [f"- {', '.join(unplaced)}"]
    parts = [_section(title, lines or ["- nothing"]) for title, lines in sections.items()]
    return "\n\n".join([scene["story"]["intro"], _room(scene), *parts])


def describe_changes(shown: Scene, scene: Scene, *, looked: bool) -> str:
    """What is new since `shown`, and the ids of the rest that is at hand. A look or a walk shows the whole room."""
    arrived = looked or shown["room"] != scene["room"]
    sections = {
        "Here": _changes_at(None if arrived else shown, scene, "here"),
        "Inventory": _changes_at(shown, scene, "carried"),
        "New clues": _new(_clues(shown), _clues(scene)),
        "Clues no longer held": [f"- {name}" for name in shown["clues"] if name not in scene["clues"]],
        "Elsewhere": list(_changed_elsewhere(shown, scene)),
        "Objectives": _new(_objectives(shown), _objectives(scene)),
        "Theory": _new(_theory(shown), _theory(scene)),
        "Heard of": [f"- {name}" for name in _new(_unplaced(shown), _unplaced(scene))],
    }
    parts = [_section(title, lines) for title, lines in sections.items() if lines]
    retold = arrived or _room(shown) != _room(scene)
    return "\n\n".join([_room(scene) if retold else f"You are in {scene['room']}.", *parts])


def narrate(scenario: Scenario, state: State) -> str:
    """What came of the last action."""
    last = state.last
    assert last
    clues = [name for name in last.found if name in scenario.clues]
    things = [name for name in last.found if name not in scenario.clues and name not in scenario.rooms]
    verb = last.move.partition(" ")[0]
    words = last.text or (f"You are in {state.room}." if verb in ("go", "look") else PLAIN.get(verb, "Done."))
    findings = [f"{label}: {', '.join(names)}." for label, names in (("Found", things), ("New clue", clues)) if names]
    return " ".join([f"> {last.move}:", words, *findings])


def render_text(scene: Scene) -> list[str]:
    return [
        scene["rooms"][scene["room"]]["name"],
        f"Here: {', '.join(_at(scene, 'here'))}",
        f"Inventory: {', '.join(_at(scene, 'carried')) or 'nothing'}",
        f"Clues: {', '.join(scene['clues']) or 'none'}",
        f"Rooms seen: {', '.join(scene['rooms'])}",
    ]


def _section(title: str, lines: list[str]) -> str:
    return "\n".join([f"{title}:", *lines])


def _new(before: list[str], after: list[str]) -> list[str]:
    return [line for line in after if line not in before]


def _room(scene: Scene) -> str:
    room = scene["rooms"][scene["room"]]
    return f"You are in {scene['room']} ({room['name']}). {room['text']}"


def _clues(scene: Scene) -> list[str]:
    return [f"- {name}: {clue['text']}" for name, clue in scene["clues"].items()]


def _objectives(scene: Scene) -> list[str]:
    return [f"- {one['text']}{' (done)' * one['done']}" for one in scene["objectives"].values()]


def _unplaced(scene: Scene) -> list[str]:
    return [name for name in _at(scene, "away") if not scene["things"][name]["rooms"]]


def _changes_at(shown: Scene | None, scene: Scene, where: str) -> list[str]:
    """The things that are new there or have changed, and then one line for the rest."""
    known = {name: list(_thing(shown, name)) for name in _at(shown, where)} if shown else {}
    now = {name: list(_thing(scene, name)) for name in _at(scene, where)}
    lines = [line for name, text in now.items() if text != known.get(name) for line in text]
    if same := [_brief(scene, name, scene["room"]) for name, text in now.items() if text == known.get(name)]:
        lines.append(f"- as before: {', '.join(same)}")
    return lines or ["- nothing"]


def _changed_elsewhere(shown: Scene, scene: Scene) -> Iterator[str]:
    """Such as the things in a room that a batch only passed through."""
    for room in scene["rooms"]:
        before, after = (
            [
                _brief(one, name, room)
                for name, thing in one["things"].items()
                if room in thing["rooms"] and scene["things"].get(name, thing)["where"] != "here"
            ]
            for one in (shown, scene)
        )
        if new := _new(before, after):
            yield f"- {room}: {', '.join(new)}"


def _brief(scene: Scene, name: str, room: str) -> str:
    notes = list(_status_notes(scene["things"][name], room))
    return f"{name} ({', '.join(notes)})" if notes else name


def _at(scene: Scene, where: str) -> list[str]:
    return [name for name, thing in scene["things"].items() if thing["where"] == where]


def _thing(scene: Scene, name: str) -> Iterator[str]:
    thing = scene["things"][name]
    notes = [thing["kind"], *_status_notes(thing, scene["room"]), *(DONE[verb] for verb in thing["done"])]
    yield f"- {name}: {thing['name']} ({', '.join(notes)}) {thing.get('hint', '')}".rstrip()
    for key, line in thing.get("lines", {}).items():
        yield f"  - line {key}: {'(said)' if line['said'] else line['say']}"


def _status_notes(thing: dict[str, Any], room: str) -> Iterator[str]:
    if "inside" in thing:
        yield f"in {thing['inside']}"
    if "ends" in thing:
        beyond = next((other for other in thing["rooms"] if other != room), "somewhere new")
        yield f"to {beyond}" if len(thing["ends"]) > 1 else "the way out"
    if "lock" in thing:
        yield f"locked by a {thing['lock']}"
    elif "open" in thing:
        yield "open" if thing["open"] else "closed"


def _map(scene: Scene) -> Iterator[str]:
    for room in scene["rooms"]:
        left = [
            _brief(scene, name, room)
            for name, thing in scene["things"].items()
            if room in thing["rooms"] and (room, thing["where"]) != (scene["room"], "here")
        ]
        yield f"- {room}{' (you are here)' * (room == scene['room'])}: {', '.join(left)}".rstrip(": ")


def _theory(scene: Scene) -> list[str]:
    if "theory" not in scene:
        return []
    return ["- Accepted."] if scene["theory"]["accepted"] else list(_questions(scene["theory"]))


def _questions(theory: dict[str, Any]) -> Iterator[str]:
    for key, question in theory["questions"].items():
        options = "; ".join(f"{name} ({label})" for name, label in question["options"].items())
        yield f"- {key}: {question['ask']} {options}"
