"""All that a player knows. Verifying compares scenes, so they hold the scenario's words and none of the engine's."""

from typing import Any

from puzzles.core.world import Scene
from puzzles.families.escape.changes import name_of, words_of
from puzzles.families.escape.notation import MAX_CITED, Action
from puzzles.families.escape.scenario import Character, Container, Document, Exit, Item
from puzzles.families.escape.state import State, carried, in_reach, locked, whereabouts
from puzzles.families.escape.steps import ESCAPED, PROVED, ScenarioIndex


def scene_of(index: ScenarioIndex, state: State) -> Scene:
    scenario, last = index.scenario, state.last
    scene: Scene = {
        "family": "escape",
        # In an object, since a text at the top of a scene could pass for a picture's hash.
        "story": {"title": scenario.title, "intro": scenario.intro},
        "room": state.room,
        "escaped": ESCAPED in state.facts,
        "rooms": {
            name: {"name": room.name, "text": room.text, "art": room.art, "at": list(room.at)}
            | words_of(index, name, state.facts)
            for name, room in scenario.rooms.items()
            if state.has("seen", name)
        },
        "things": {name: _thing(index, state, name) for name in index.things if state.has("seen", name)},
        **notebook(index, state),
    }
    if scenario.theory:
        questions = {
            key: {"ask": one.ask, "options": dict(one.options)} for key, one in scenario.theory.questions.items()
        }
        scene["theory"] = {"questions": questions, "most_cited": MAX_CITED, "accepted": PROVED in state.facts}
    if last:
        scene["last"] = {"move": last.move, "text": last.text, "found": list(last.found)}
        if last.old_names:
            scene["last"]["old_names"] = dict(last.old_names)
    return scene


def notebook(index: ScenarioIndex, state: State) -> Scene:
    return {
        # By id, since authors tend to list the red herrings last.
        "clues": {
            name: {"name": clue.name, "text": clue.text}
            for name, clue in sorted(index.scenario.clues.items())
            if state.has("seen", name)
        },
        "objectives": {
            name: {"text": one.text, "done": (index.facts_for(one.needs) or {ESCAPED}) <= state.facts}
            for name, one in index.scenario.objectives.items()
        },
    }


def _thing(index: ScenarioIndex, state: State, name: str) -> dict[str, Any]:
    thing, held = index.things[name], state.has("held", name)
    rooms = whereabouts(index, state, name)
    where = "here" if in_reach(index, state, name) else "away"
    if held:
        where = "carried" if carried(index, state, name) else "spent"
    inside = thing.place if thing.place in index.scenario.containers and not held else None
    lock = index.locks[name] if locked(index, state, name) and rooms else None
    seen: dict[str, Any] = {
        "kind": type(thing).__name__.lower(),
        "name": name_of(index, name, state.facts),
        **thing.model_dump(include={"art", "x", "y"}),
        "where": where,
        "rooms": rooms,
        "inside": inside if state.has("seen", inside) else None,
        "open": state.has("open", name) if isinstance(thing, Container) else None,
        "lock": lock and ("code" if lock.code else "key"),
        "hint": lock and lock.hint,
        "done": [verb for verb in ("inspect", "search", "read") if state.has("did", Action(verb, name))],
        "moves": _moves(index, state, name) if where in ("here", "carried") else [],
    }
    if isinstance(thing, Exit) and rooms:
        seen["ends"] = [list(index.scenario.rooms[room].at) for room in index.rooms_of(name)]
    if isinstance(thing, Character) and rooms:
        seen["lines"] = {
            key: {"say": line.say, "said": state.has("did", Action("talk", name, key))}
            for key, line in thing.lines.items()
            if index.facts_for(line.needs) <= state.facts
        }
    return {key: value for key, value in seen.items() if value is not None}


def _moves(index: ScenarioIndex, state: State, name: str) -> list[str]:
    """The actions that suit a thing of its kind, whether or not they would find anything."""
    match thing := index.things[name]:
        case Exit():
            onward = f"go {name}" if thing.to else "escape"
            return [onward] * (not locked(index, state, name)) + [f"inspect {name}"]
        case Container() if state.has("open", name):
            verbs = ["search", "inspect", "close"]
        case Container():
            verbs = ["open"] * (not locked(index, state, name)) + ["inspect"]
        case Document():
            verbs = ["read"]
        case Item():
            verbs = ["take"] * (not state.has("held", name)) + ["inspect"]
        case Character():
            verbs = ["inspect"]
        case _:
            verbs = ["inspect", "search"]
    return [f"{verb} {name}" for verb in verbs]
