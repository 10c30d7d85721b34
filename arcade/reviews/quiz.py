"""Grades someone's guess at the next move of a finished run, beside the move that was really played."""

from collections.abc import Hashable, Iterable
from itertools import accumulate
from typing import Any

from pydantic import Field, field_validator

from arcade.errors import BadInput
from arcade.journal.patches import merge_patch
from arcade.journal.values import Record
from arcade.live.family import live_family
from arcade.reviews.position import RunPosition
from puzzles.core.solver import Metric
from puzzles.core.workspace import Workspace
from puzzles.core.world import Move
from puzzles.solving.grading import Grade, Grader

SECONDS = 4.0
"""For the search. It is short, because people are waiting."""


class Guess(Record):
    at: int = Field(ge=1)
    """The board is the one just after the event with this `seq`."""
    branch: str | None = Field(default=None, max_length=100)
    """Whose board to take. That event's when left out."""
    moves: str = Field(max_length=2_000, examples=["drr"])
    """Ordinary moves, on a cursor level too. They are played up to the first that counts in the metric."""

    @field_validator("at", mode="before")
    @classmethod
    def _no_booleans(cls, at: object) -> object:
        if isinstance(at, bool):
            raise ValueError("it must be the number of an event, from 1")
        return at


class GuessStep(Record):
    move: str
    solved: bool
    patch: dict[str, Any]
    """To the scene, as in a `moved` event."""


class MoveGrade(Record):
    """A review's grade for the last of `moves`. Any before it are free, as walking is when only pushes count."""

    moves: tuple[str, ...]
    grade: Grade
    distance: int | None
    solvable: bool | None = None
    lower_bound: int | None = None
    upper_bound: int | None = None
    wasted_by: int | None
    on_dead_board: bool
    cause: str | None
    better: tuple[str, ...]
    """In place of all of `moves`."""


class GradedGuess(Record):
    metric: Metric
    steps: list[GuessStep]
    """The moves that were played."""
    refused: str | None = None
    """Why the next one was refused."""
    unplayed: int = 0
    """Moves that came after the graded one."""
    guess: MoveGrade | None = None
    """Null until a move that counts has been played."""
    played: MoveGrade | None = None
    """What the run did from this board. Null with `guess`, and when it made no move that counts."""


def grade_guess(position: RunPosition, text: str, seconds: float = SECONDS) -> GradedGuess:
    """This searches, so keep it off the event loop."""
    if live_family(position.level.family):
        raise BadInput("This level is a running program, so a guess cannot be graded. Fork the run to try a move.")
    family, world, earlier = position.replay()
    rules, start, known = family.grading(world), earlier[-1], set[Hashable]()
    if world.solved(start):
        raise BadInput("This board is solved, so it has no next move.")
    rules.exploring(earlier, known)

    def first_counted(moves: Iterable[Move]) -> list[tuple[Move, Hashable]]:
        """Legal moves from the start, up to the first that counts, each with the board that it leads to."""
        steps, state = [], start
        for move in moves:
            steps.append((move, state := world.apply(state, move)))
            if rules.cost(start, state):
                break
        return steps

    def counts(steps: list[tuple[Move, Hashable]]) -> bool:
        return bool(steps and rules.cost(start, steps[-1][1]))

    tried = Workspace(world, start).play(text)
    guessed, steps, scene = first_counted(tried.moves), [], world.scene(start)
    for move, state in guessed:
        before, scene = scene, world.scene(state)
        steps.append(GuessStep(move=move, solved=world.solved(state), patch=merge_patch(before, scene)))
    if not counts(guessed):
        return GradedGuess(metric=rules.metric, steps=steps, refused=tried.refusal and tried.refusal.reason)

    grader, played = Grader(family, world, seconds), first_counted(position.next_moves)
    grader.follow(start, position.next_moves)
    if played:
        grader.follow(played[-1][1], position.next_moves[len(played) :])

    def grade(steps: list[tuple[Move, Hashable]]) -> MoveGrade:
        # Whether the run's own move explores can depend on where it went next.
        moves_ahead = position.next_moves if steps == played else [move for move, _ in steps]
        exploring = rules.exploring(list(accumulate(moves_ahead, world.apply, initial=start)), set(known))
        # The walk is left out, so that a better way starts from the board that was asked about.
        [verdict] = grader.grade([start, steps[-1][1]], [exploring[len(steps) - 1]])
        facts = {name: value for name, value in vars(verdict).items() if name in MoveGrade.model_fields}
        return MoveGrade(moves=tuple(move for move, _ in steps), **facts)

    return GradedGuess(
        metric=rules.metric,
        steps=steps,
        unplayed=tried.requested - len(steps),
        guess=grade(guessed),
        played=grade(played) if counts(played) else None,
    )
