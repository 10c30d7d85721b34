"""Checks moves on a level, and solves it. A cursor level is examined as its ordinary twin, in ordinary moves."""

from dataclasses import dataclass

from puzzles.core.notation import quoted
from puzzles.core.solver import Metric, SearchLimits, SolveResult
from puzzles.core.workspace import Workspace
from puzzles.core.world import BadLevel, IllegalMove, Level, Played
from puzzles.registry import FAMILIES

PUBLIC_SEED = "0"
"""Deals a level outside any run, so that a solution from `solve` holds in `check`."""


@dataclass(frozen=True)
class Solution:
    result: SolveResult
    text: str | None


def base_level(level: Level) -> Level:
    base = FAMILIES[level.family].base
    return FAMILIES[base].convert(level) if base else level


def check_moves(level: Level, moves: str, seed: str = PUBLIC_SEED) -> tuple[Workspace, Played]:
    level = base_level(level)
    world = FAMILIES[level.family].build(level, seed)
    workspace = Workspace(world, world.start)
    return workspace, workspace.play(moves) if moves.strip() else Played((), 0, None)


def solve_level(
    level: Level, metric: Metric, allowance: SearchLimits, after: str = "", seed: str = PUBLIC_SEED
) -> Solution:
    """Solve the position that the moves `after` lead to."""
    family = FAMILIES[base_level(level).family]
    if metric not in family.metrics:
        raise BadLevel(f"A {family.name} level has no metric {quoted(metric)}. Use {' or '.join(family.metrics)}.")
    workspace, played = check_moves(level, after, seed)
    if played.refusal:
        raise IllegalMove(f"The position cannot be reached: {played.refusal.reason}.")
    if len(played.moves) < played.requested:
        raise IllegalMove(f"The board is already solved after {len(played.moves)} of those moves.")
    answer = family.solver(workspace.world, metric).solve(workspace.state, allowance)
    # Plain LURD, with no counts or spaces, is what other programs read.
    steps = all(len(move) == 1 for move in answer.moves)
    spelled = "".join(answer.moves) if steps else workspace.world.format_moves(answer.moves)
    return Solution(answer, spelled if answer.status == "solved" else None)
