"""Declares the escape room family."""

import json
from dataclasses import replace
from functools import cache
from typing import Any

from puzzles.core.blobs import Document
from puzzles.core.family import Family, Strategy, lazily
from puzzles.core.resources import read_catalog, read_text
from puzzles.core.world import Level
from puzzles.families.escape.strategies import onward_first, room_by_room
from puzzles.planner.bundle import bundle

PACKAGE = "puzzles.families.escape"
MAX_LOOKS = 200
"""More than a run has turns, as a rule: each look turns up only the next layer of what is hidden."""


@cache
def levels() -> tuple[Level, ...]:
    return tuple(_level(name, entry) for name, entry in read_catalog(PACKAGE)["levels"].items())


def _level(name: str, entry: dict[str, Any]) -> Level:
    scenario = json.loads(read_text(PACKAGE, f"scenarios/{name}.json"))
    sealed, named = Document.of(scenario), (scenario["title"], scenario["blurb"])
    earlier = tuple({"scenario": one} for one in entry["earlier"])
    return Level(f"escape/{name}", "escape", *named, {"scenario": sealed.hash}, (sealed,), entry["par"], earlier)


@cache
def strategies() -> tuple[Strategy, ...]:
    plain = (
        bundle("Onward first", "What if we take each new exit as soon as it opens?", onward_first),
        bundle("Room by room", "What if we turn each room over before we leave it?", room_by_room),
    )
    return tuple(replace(one, max_looks=MAX_LOOKS, tentative=True) for one in plain)


ESCAPE = Family(
    name="escape",
    order=8,
    title="Escape room",
    tagline="Search, remember and put the clues together, to find the way out.",
    rules=read_text(PACKAGE, "rules.txt"),
    board_guide=read_text(PACKAGE, "board.txt"),
    observations=("text",),
    levels=levels,
    build=lazily("puzzles.families.escape.world:Escape"),
    strategies=strategies,
    solver=lazily("puzzles.families.escape.solver:EscapeSolver"),
    grading=lazily("puzzles.families.escape.grading:EscapeGrading"),
    hides_answer=True,
    guide=lazily("puzzles.families.escape.memory:EscapeGuide"),
    demo_refusal=lambda _level: "An escape room hides most of itself, so there is no map for a search to spread over.",
    text_format=lazily("puzzles.families.escape.parser:text_format"),
    presets=lazily("puzzles.families.escape.generator:presets"),
    json_schemas={"scenario": lazily("puzzles.families.escape.loading:scenario_schema")},
)
