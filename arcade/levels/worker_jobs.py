"""Slow work on one level. It imports only `puzzles`, so that a worker process loads little to run it."""

import json
import secrets
import time
from collections.abc import Mapping
from dataclasses import replace

from puzzles.core.family import Family
from puzzles.core.solver import Metric, SearchLimits, SolveResult
from puzzles.core.world import Level
from puzzles.registry import FAMILIES, find_level
from puzzles.solving.check import solve_level
from puzzles.teaching.recording import compare


def timed_level(level_id: str) -> tuple[Level, float]:
    """With the seconds that it took to generate."""
    began = time.perf_counter()
    return find_level(level_id), time.perf_counter() - began


def comparison_json(level: Level, prune: bool) -> bytes:
    return json.dumps(compare(level, prune), default=vars, separators=(",", ":")).encode()


def preview_json(level: Level, card: Mapping[str, object]) -> bytes:
    """The card's fields, with the level's rules and opening scene."""
    family = FAMILIES[level.family]
    return json.dumps({**card, "rules": family.rules, **_opening(family, level)}, separators=(",", ":")).encode()


def _opening(family: Family, level: Level) -> dict[str, object]:
    if family.live:  # Its first screenshot would take a running program.
        return {"scene": {"family": family.name, "live": True}, "starts_solved": False, "pictures": {}}
    # A seed that anyone knew would let them undo the shuffle, and see a picture that the level withholds.
    world = family.build(level, secrets.token_hex(16))
    return {
        "scene": world.scene(world.start),
        "starts_solved": world.solved(world.start),
        "pictures": {one.hash: one.data_url for one in world.scene_pictures},
    }


def search_par(level: Level, metric: Metric, limits: SearchLimits) -> SolveResult:
    """Without the solution."""
    return replace(solve_level(level, metric, limits).result, moves=())
