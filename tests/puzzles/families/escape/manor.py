"""A small scenario with one of everything. Each hidden thing, and each secret text, has `hush` in it."""

import json
from copy import deepcopy

from puzzles.files import read_collection
from puzzles.registry import FAMILIES


def thing(place, **more):
    return {"name": "A thing", "text": "Plain to see.", **({"in": place} if place else {}), **more}


def question(answer, *evidence):
    return {"ask": "Which?", "options": {"this": "This", "that": "That"}, "answer": answer, "evidence": evidence}


MANOR = {
    "title": "Manor",
    "intro": "Get out.",
    "start": "hall",
    "secrets": {
        "pin": {"digits": 6},
        "truth": {"one_of": [{"id": "this", "sign": "hush one"}, {"id": "that", "sign": "hush two"}]},
    },
    "rooms": {"hall": {"name": "Hall", "text": "Bare."}, "hush-den": {"name": "Den", "text": "Snug.", "at": [0, 1]}},
    "exits": {"gate": thing("hall"), "arch": thing("hall", to="hush-den")},
    "objects": {
        "rug": thing("hall", search={"text": "Aha.", "reveals": ["hush-key"]}),
        "vase": thing("hall"),
        "hush-well": thing("hush-den"),
    },
    "containers": {"chest": thing("hall"), "safe": thing("hall")},
    "items": {
        "hush-key": thing("hall", hidden=True),
        "stick": thing("hall"),
        "hush-string": thing("chest"),
        "hush-rod": thing(None),
    },
    "documents": {"hush-letter": thing("safe", reveals=["hush-sign"])},
    "characters": {
        "cook": thing(
            "hall",
            lines={
                "weather": {"say": "Nice day.", "text": "It is."},
                "hush-ask": {"say": "Hush?", "text": "Yes.", "needs": ["hush-sign"], "reveals": ["hush-word"]},
            },
        )
    },
    "locks": {
        "chest-lock": {"on": "chest", "key": "hush-key"},
        "safe-lock": {"on": "safe", "code": "{pin}", "clues": ["hush-pin"]},
    },
    "combinations": [{"items": ["stick", "hush-string"], "text": "A rod.", "gives": ["hush-rod"]}],
    "uses": [{"item": "hush-rod", "on": "hush-well", "text": "A bite.", "reveals": ["hush-pin"]}],
    "clues": {
        "hush-pin": {"name": "Pin", "text": "Hush: {pin}."},
        "hush-sign": {"name": "Sign", "text": "{truth.sign}"},
        "hush-word": {"name": "Word", "text": "Hush."},
    },
    "theory": {
        "text": "Hush, it was {truth.id}.",
        "who": question("{truth.id}", "hush-sign"),
        "what": question("this", "hush-sign"),
        "why": question("this", "hush-word"),
        "how": question("that", "hush-word", "hush-sign"),
    },
}
TO_THE_PIN = (
    "search rug; take hush-key; unlock chest; open chest; take hush-string; take stick; "
    "combine stick with hush-string; go arch; use hush-rod on hush-well; go arch"
)


def changed(**changes):
    """A key is a path, with __ between its steps. None takes the value away."""
    scenario = deepcopy(MANOR)
    for path, value in changes.items():
        *steps, last = path.replace("__", " ").replace("_", "-").split()
        inner = scenario
        for step in steps:
            inner = inner[int(step) if step.isdigit() else step]
        inner.pop(last) if value is None else inner.update({last: value})
    return scenario


def level_of(scenario=MANOR):
    return read_collection(json.dumps(scenario).encode(), "manor.json").levels[0]


def world_of(scenario=MANOR, seed="secret"):
    return FAMILIES["escape"].build(level_of(scenario), seed)
