"""The escape room as the arcade sees it."""

import json
from dataclasses import replace
from functools import cache
from typing import Any

from puzzles.core.blobs import Document
from puzzles.core.family import Family, Strategy, lazily
from puzzles.core.resources import read_catalog, read_text
from puzzles.core.world import Level
from puzzles.families.escape import strategies as searches
from puzzles.planner.bundle import bundle

LOOKS = 200
"""More than a run has turns, as a rule: each look turns up only the next layer of what is hidden."""


@cache
def levels() -> tuple[Level, ...]:
    return tuple(_level(name, entry) for name, entry in read_catalog("escape")["levels"].items())


def _level(name: str, entry: dict[str, Any]) -> Level:
    scenario = json.loads(read_text("escape", f"scenarios/{name}.json"))
    sealed, named = Document.of(scenario), (scenario["title"], scenario["blurb"])
    return Level(f"escape/{name}", "escape", *named, {"scenario": sealed.hash}, (sealed,), entry["par"])


@cache
def strategies() -> tuple[Strategy, ...]:
    plain = (
        bundle("Onward first", "What if we take each new exit as soon as it opens?", searches.onward_first),
        bundle("Room by room", "What if we turn each room over before we leave it?", searches.room_by_room),
    )
    return tuple(replace(one, max_looks=LOOKS, tentative=True) for one in plain)


ESCAPE = Family(
    name="escape",
    title="Escape room",
    tagline="Search, remember and put the clues together, to find the way out.",
    rules=read_text("escape", "rules.txt"),
    board_guide=read_text("escape", "board.txt"),
    observations=("text",),
    levels=levels,
    build=lazily("puzzles.families.escape.world:Escape"),
    strategies=strategies,
    solver=lazily("puzzles.families.escape.solver:open_solver"),
    grading=lazily("puzzles.families.escape.grading:EscapeGrading"),
    hides_answer=True,
    guide=lazily("puzzles.families.escape.memory:EscapeGuide"),
    demo=(
        "An escape room hides most of itself, so there is no map for a search to spread over. "
        "Choose a maze, Sokoban or Klotski level."
    ),
    extensions=("json",),
    presets=tuple,
)
