"""Checks moves on a level, and solves it. A cursor level is treated as its base level, in that family's moves."""

from dataclasses import dataclass, replace

from puzzles.core.solver import Metric, SearchLimits, SolveResult
from puzzles.core.workspace import Workspace
from puzzles.core.world import IllegalMove, Level, Played
from puzzles.grid.cells import STEPS
from puzzles.registry import FAMILIES, family_of

PUBLIC_SEED = "0"
"""The seed for a level outside any run, so that `check_moves` accepts a solution from `solve_level`."""


@dataclass(frozen=True)
class Solution:
    result: SolveResult
    text: str | None


def base_level(level: Level) -> Level:
    """The level as the family that owns it has it."""
    family = family_of(level)
    par = {"moves" if metric == family.base_metric else metric: length for metric, length in level.par.items()}
    return FAMILIES[family.base].convert(replace(level, par=par)) if family.base else level


def ordinary_level(level: Level) -> Level:
    """The level whose moves a journal records for this one."""
    return level if family_of(level).base_metric else base_level(level)


def check_moves(level: Level, moves: str, seed: str = PUBLIC_SEED) -> tuple[Workspace, Played]:
    level = ordinary_level(level)
    world = FAMILIES[level.family].build(level, seed)
    workspace = Workspace(world, world.start)
    return workspace, workspace.play(moves) if moves.strip() else Played((), 0, None)


def solve_level(
    level: Level, metric: Metric, limits: SearchLimits, after: str = "", seed: str = PUBLIC_SEED
) -> Solution:
    """Solve the position that the moves `after` lead to."""
    workspace, played = check_moves(level, after, seed)
    if played.refusal:
        raise IllegalMove(f"The position cannot be reached: {played.refusal.reason}.")
    if len(played.moves) < played.requested:
        raise IllegalMove(f"The board is already solved after {len(played.moves)} of those moves.")
    result = FAMILIES[ordinary_level(level).family].open_solver(workspace.world, metric).solve(workspace.state, limits)
    # Plain LURD, with no counts or spaces, is what other programs read.
    steps = all(move.lower() in STEPS for move in result.moves)
    text = "".join(result.moves) if steps else workspace.world.format_moves(result.moves)
    return Solution(result, text if result.status == "solved" else None)
