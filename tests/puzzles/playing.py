"""Shorthand for building worlds, playing moves and running the planner's scripts."""

import io
from contextlib import redirect_stdout
from functools import cache

import pytest

from puzzles.core.solver import SearchLimits
from puzzles.core.world import IllegalMove, Level
from puzzles.registry import FAMILIES, find_level

BUILT_IN = {name: family for name, family in FAMILIES.built_in().items() if not family.live}
LEVEL_IDS = [level.id for family in BUILT_IN.values() for level in family.levels()]
FULLY_VISIBLE = {name: one for name, one in BUILT_IN.items() if not (one.guide or one.secret_layout)}
"""The families that show a whole board on a grid, which one search can solve."""


def build_world(level_id, seed="secret"):
    level = find_level(level_id)
    return FAMILIES[level.family].build(level, seed)


def custom(family, pictures=(), seed="secret", **description):
    return FAMILIES[family].build(Level(f"{family}/custom", family, "Custom", "", description, pictures), seed)


def play(world, text, state=None):
    state = world.start if state is None else state
    for move in world.parse(text):
        state = world.apply(state, move)
    return state


def refusal(world, text):
    with pytest.raises(IllegalMove) as refused:
        play(world, text)
    return str(refused.value)


def output(strategy, board):
    with redirect_stdout(io.StringIO()) as printed:
        exec(strategy.script, {"board": board})
    return printed.getvalue()


def plan(strategy, world, state=None):
    """The moves that a strategy proposes, or None."""
    last = output(strategy, world.helper_input(world.start if state is None else state)).splitlines()[-1]
    return world.parse(last.removeprefix("moves:")) if last.startswith("moves:") else None


@cache
def solution(level_id):
    """Under the default seed: the first strategy's plan, or the solver's where the board is not in plain sight."""
    family, world = FAMILIES[find_level(level_id).family], build_world(level_id)
    if family.name in FULLY_VISIBLE:
        return plan(family.strategies()[0], world)
    return list(family.solver(world, "moves").solve(world.start, SearchLimits()).moves)
