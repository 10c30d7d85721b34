"""`arcade check` and `arcade solve`."""

from typing import Annotated

import typer

from arcade.cli.level_argument import FamilyOption, LevelArgument, ReferenceOption, SizeOption, level_source
from arcade.cli.render.console import AsJson, out, plain, print_json, warn
from arcade.errors import BadInput
from arcade.text import describe_bounds, pluralize
from puzzles.core.solver import Metric, SearchLimits
from puzzles.core.world import IllegalMove
from puzzles.registry import FAMILIES
from puzzles.solving.check import PUBLIC_SEED, Solution, check_moves, solve_level

Seed = Annotated[
    str, typer.Option(help="Decides what a level hides, such as a jigsaw's shuffle: a run's `secret_seed`.")
]


def check(
    level: LevelArgument,
    moves: Annotated[str, typer.Argument(help="In the family's notation.")],
    seed: Seed = PUBLIC_SEED,
    family: FamilyOption = None,
    size: SizeOption = None,
    reference: ReferenceOption = True,
    as_json: AsJson = False,
) -> None:
    """Play moves from a level's start, and say whether they solve it.

    With --json: solved, moves (how many were played), error and unplayed.
    """
    workspace, played = check_moves(level_source(level, family, size, reference).one(), moves, seed)
    applied, error = len(played.moves), played.refusal and played.refusal.reason
    unplayed = 0 if error else played.requested - applied
    if as_json:
        print_json({"solved": workspace.solved, "moves": applied, "error": error, "unplayed": unplayed})
        return
    out.print(plain("\n".join(workspace.world.render_text(workspace.state))), soft_wrap=True)
    verdict = f"{'Solved in' if workspace.solved else 'Not solved after'} {pluralize(applied, 'move')}."
    if error:
        verdict += f" {f'Move {applied + 1} was refused' if played.requested else 'The moves cannot be read'}: {error}"
    if unplayed:
        verdict += f" That leaves {pluralize(unplayed, 'move')} unplayed."
    out.print(plain(verdict), soft_wrap=True)


def solve(
    level: LevelArgument,
    metric: Annotated[Metric, typer.Option(help="What to minimise: moves, pushes (Sokoban), actions (3D).")] = "moves",
    seconds: Annotated[float, typer.Option(help="For each level.")] = 10,
    memory: Annotated[int, typer.Option(min=50, help="Megabytes, for each level.")] = 1_000,
    after: Annotated[str, typer.Option(metavar="MOVES", help="Solve the position that these moves lead to.")] = "",
    seed: Seed = PUBLIC_SEED,
    family: FamilyOption = None,
    size: SizeOption = None,
    reference: ReferenceOption = True,
    as_json: AsJson = False,
) -> None:
    """Find a shortest solution, or prove that there is none. A bare collection solves each level.

    With --json: id, title, metric, status, optimal, length, lower_bound and solution.

    An unplayable level gets a warning and no line, so match lines to levels by id.
    """
    if not 0 < seconds < float("inf"):
        raise BadInput("--seconds must be a number above 0.")
    for one in level_source(level, family, size, reference).all():
        try:
            found = solve_level(one, metric, SearchLimits(seconds=seconds, memory_mb=memory), after, seed)
        except IllegalMove as illegal:
            raise BadInput(str(illegal)) from None
        if as_json:
            answer = found.result
            facts = {"status": answer.status, "optimal": answer.optimal, "length": answer.length}
            facts["lower_bound"] = answer.lower_bound
            print_json({"id": one.id, "title": one.title, "metric": metric, **facts, "solution": found.text})
        else:
            out.print(plain(f"{one.id}: ", "bold") + plain(_verdict(found, one.family, metric)), soft_wrap=True)
            if FAMILIES[one.family].secret_layout and seed == PUBLIC_SEED:
                warn(f"That is the board of the seed {seed}. Each run has its own: give its secret_seed as --seed.")


def _verdict(found: Solution, family: str, metric: Metric) -> str:
    answer = found.result
    if answer.status == "unsolvable":
        return "unsolvable (proved)."
    bounds = (answer.lower_bound or 0) > 1 and describe_bounds(answer.lower_bound, answer.length)
    if answer.status == "unknown":
        needs = f" Any solution takes {bounds} {metric}." if bounds else ""
        return f"unknown.{needs} The search ran out of time or memory: raise --seconds or --memory."
    proof = "optimal" if answer.optimal else f"not proved optimal{f': par is {bounds}' if bounds else ''}"
    unit = metric if answer.length != 1 else FAMILIES[family].metrics[metric]
    return f"solved in {answer.length:,} {unit} ({proof}). {found.text}"
