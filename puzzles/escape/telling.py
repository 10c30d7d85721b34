"""A scene in words."""

from collections.abc import Iterator
from typing import Any

from puzzles.escape.scenario import Scenario
from puzzles.escape.state import State
from puzzles.world import Scene

DONE = {"inspect": "inspected", "search": "searched", "read": "read"}
PLAIN = {
    "search": "You find nothing.",
    "take": "Taken.",
    "unlock": "It unlocks.",
    "enter": "It unlocks.",
    "escape": "You are out.",
}


def describe(scene: Scene) -> str:
    room, things = scene["rooms"][scene["room"]], scene["things"]
    sections = {
        "Here": [line for name in _at(scene, "here") for line in _thing(scene, name)],
        "Inventory": [line for name in _at(scene, "carried") for line in _thing(scene, name)],
        "Clues": [f"- {name}: {clue['text']}" for name, clue in scene["clues"].items()],
        "Map": list(_map(scene)),
        "Objectives": [f"- {one['text']}{' (done)' * one['done']}" for one in scene["objectives"].values()],
    }
    if theory := scene.get("theory"):
        sections["Theory"] = ["- Accepted."] if theory["accepted"] else list(_questions(theory))
    if unplaced := [name for name in _at(scene, "away") if not things[name]["rooms"]]:
        sections["Heard of"] = [f"- {', '.join(unplaced)}"]
    parts = [scene["story"]["intro"], f"You are in {scene['room']} ({room['name']}). {room['text']}"]
    parts += ["\n".join([f"{title}:", *(lines or ["- nothing"])]) for title, lines in sections.items()]
    return "\n\n".join(parts)


def narrate(scenario: Scenario, state: State) -> str:
    """What came of the last action."""
    last = state.last
    assert last
    clues = [name for name in last.found if name in scenario.clues]
    things = [name for name in last.found if name not in scenario.clues and name not in scenario.rooms]
    verb = last.move.partition(" ")[0]
    words = last.text or (f"You are in {state.room}." if verb in ("go", "look") else PLAIN.get(verb, "Done."))
    news = [f"{label}: {', '.join(names)}." for label, names in (("Found", things), ("New clue", clues)) if names]
    return " ".join([f"> {last.move}:", words, *news])


def sketch(scene: Scene) -> list[str]:
    return [
        scene["rooms"][scene["room"]]["name"],
        f"Here: {', '.join(_at(scene, 'here'))}",
        f"Inventory: {', '.join(_at(scene, 'carried')) or 'nothing'}",
        f"Clues: {', '.join(scene['clues']) or 'none'}",
        f"Rooms seen: {', '.join(scene['rooms'])}",
    ]


def _at(scene: Scene, where: str) -> list[str]:
    return [name for name, thing in scene["things"].items() if thing["where"] == where]


def _thing(scene: Scene, name: str) -> Iterator[str]:
    thing = scene["things"][name]
    notes = [thing["kind"], *_standing(thing, scene["room"]), *(DONE[verb] for verb in thing["done"])]
    yield f"- {name}: {thing['name']} ({', '.join(notes)}) {thing.get('hint', '')}".rstrip()
    for key, line in thing.get("lines", {}).items():
        yield f"  - line {key}: {'(said)' if line['said'] else line['say']}"


def _standing(thing: dict[str, Any], room: str) -> Iterator[str]:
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
            f"{name} ({', '.join(notes)})" if (notes := list(_standing(thing, room))) else name
            for name, thing in scene["things"].items()
            if room in thing["rooms"] and (room, thing["where"]) != (scene["room"], "here")
        ]
        yield f"- {room}{' (you are here)' * (room == scene['room'])}: {', '.join(left)}".rstrip(": ")


def _questions(theory: dict[str, Any]) -> Iterator[str]:
    for key, question in theory["questions"].items():
        options = "; ".join(f"{name} ({label})" for name, label in question["options"].items())
        yield f"- {key}: {question['ask']} {options}"
