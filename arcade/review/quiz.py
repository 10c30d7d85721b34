"""Grades someone's guess at the next move of a finished run, beside the move that was really played."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import accumulate, takewhile
from typing import Any

from pydantic import Field, field_validator

from arcade.errors import BadInput
from arcade.journal import events as ev
from arcade.journal.patches import merge_patch
from arcade.journal.values import Record
from arcade.traces.replay import boards_at
from arcade.traces.trace import Trace
from puzzles.core.solver import Metric
from puzzles.core.workspace import Workspace
from puzzles.core.world import Level, Move
from puzzles.cursor.world import base_world
from puzzles.registry import family_named
from puzzles.solving.grading import Grade, Grader

SECONDS = 4.0
"""A class is waiting."""


class Guess(Record):
    at: int = Field(ge=1)
    """The board is the one just after the event with this `seq`."""
    branch: str | None = Field(default=None, max_length=100)
    """Whose board to take. That event's when left out."""
    moves: str = Field(max_length=2_000, examples=["drr"])
    """Ordinary moves, on a cursor level too. They are played up to the first that counts in the metric."""

    @field_validator("at", mode="before")
    @classmethod
    def _an_event(cls, at: object) -> object:
        if isinstance(at, bool):
            raise ValueError("it must be the number of an event, from 1")
        return at


class Step(Record):
    move: str
    solved: bool
    patch: dict[str, Any]
    """To the scene, as in a `moved` event."""


class MoveGrade(Record):
    """A review's grade for the last of `moves`. Any before it are free, as walking is in Sokoban."""

    moves: tuple[str, ...]
    grade: Grade
    distance: int | None
    wasted_by: int | None
    on_dead_board: bool
    cause: str | None
    better: tuple[str, ...]
    """In place of all of `moves`."""


class GradedGuess(Record):
    metric: Metric
    steps: list[Step]
    """The moves that held."""
    refused: str | None = None
    """Why the next one did not."""
    unplayed: int = 0
    """Moves that came after the graded one."""
    guess: MoveGrade | None = None
    """Null until a move that counts has held."""
    played: MoveGrade | None = None
    """What the run did from this board. Null with `guess`, and when it made no move that counts."""


@dataclass(frozen=True)
class Question:
    """One board of a run, without the journal, which is slow to send to a worker."""

    level: Level
    seed: str
    before: tuple[Move, ...]
    after: tuple[Move, ...]


def pose(trace: Trace, at: int, branch: str | None) -> Question:
    boards, branch = boards_at(trace, at, branch)
    if boards.workspaces[branch].solved:
        raise BadInput(f"At event {at:,} this board is solved, so it has no next move.")
    later = (event for event in trace.events[at:] if event.branch == branch)
    line = takewhile(lambda event: not isinstance(event, ev.Rewound), later)
    after = tuple(event.move for event in line if isinstance(event, ev.Moved))
    return Question(trace.level, trace.seed, boards.moves_from_the_start(branch), after)


def grade_guess(question: Question, text: str, seconds: float = SECONDS) -> GradedGuess:
    """This searches, so keep it off the event loop."""
    family = family_named(question.level.family)
    world = base_world(family.build(question.level, question.seed))
    earlier = list(accumulate(question.before, world.apply, initial=world.start))
    judge, start, known = family.grading(world), earlier[-1], set[Hashable]()
    judge.exploring(earlier, known)

    def leg(moves: Iterable[Move]) -> list[tuple[Move, Hashable]]:
        """Legal moves from the start, up to the first that counts, each with the board that it leads to."""
        steps, state = [], start
        for move in moves:
            steps.append((move, state := world.apply(state, move)))
            if judge.cost(start, state):
                break
        return steps

    def counts(steps: list[tuple[Move, Hashable]]) -> bool:
        return bool(steps and judge.cost(start, steps[-1][1]))

    tried = Workspace(world, start).play(text)
    guessed, steps, scene = leg(tried.moves), [], world.scene(start)
    for move, state in guessed:
        before, scene = scene, world.scene(state)
        steps.append(Step(move=move, solved=world.solved(state), patch=merge_patch(before, scene)))
    if not counts(guessed):
        return GradedGuess(metric=judge.metric, steps=steps, refused=tried.refusal and tried.refusal.reason)

    grader, played = Grader(family, world, seconds), leg(question.after)

    def rule(steps: list[tuple[Move, Hashable]]) -> MoveGrade:
        # Whether the run's own move explores can depend on where it went next.
        line = question.after if steps == played else [move for move, _ in steps]
        exploring = judge.exploring(list(accumulate(line, world.apply, initial=start)), set(known))
        # The walk is left out, so that a better way starts from the question's board.
        [verdict] = grader.grade([start, steps[-1][1]], [exploring[len(steps) - 1]])
        facts = {name: value for name, value in vars(verdict).items() if name in MoveGrade.model_fields}
        return MoveGrade(moves=tuple(move for move, _ in steps), **facts)

    return GradedGuess(
        metric=judge.metric,
        steps=steps,
        unplayed=tried.requested - len(steps),
        guess=rule(guessed),
        played=rule(played) if counts(played) else None,
    )
