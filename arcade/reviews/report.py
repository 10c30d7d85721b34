"""The fields of a review."""

from typing import Literal

from arcade.journal.values import Cause, Outcome, PlayedBy, Record, Usage, optional
from puzzles.core.solver import Metric
from puzzles.solving.grading import Grade

Source = Literal["own", "explorer", "helper", "person"]
Category = Literal["unsolved", "fatal_move", "false_claim", "ignored_report", "loop", "cut_off"]


class GradedMove(Record):
    number: int
    """Among its branch's moves, from 1."""
    seq: int
    move: str
    grade: Grade
    distance: int | None
    """To the goal, after the move. Null when there is no solution, or no shortest one was proved."""
    solvable: bool | None
    lower_bound: int | None = None
    """No solution after the move is shorter. Null on a dead board, and when nothing is proved."""
    upper_bound: int | None = None
    """The length of the shortest known solution after the move. Both bounds equal `distance` when that is proved."""
    wasted_by: int | None
    """How much longer the shortest solution through this move is."""
    on_dead_board: bool
    """Such a move is `wasted`, by no number."""
    better: tuple[str, ...]
    """In place of a wasted or fatal move: a better continuation, up to its first move that counts in the metric."""
    cause: str | None
    """Why the board is lost, if there is a short proof. Only the first move that leaves it proved lost has one."""
    cause_kind: str | None = None
    """The kind of that proof, such as `crate in a corner`."""
    needless_steps: int
    """1 for a step that is free in the metric and gains nothing. It is `wasted`, by 0."""
    progress: dict[str, int]
    source: Source
    explorer: str | None = None
    helper: int | None = None
    matched: bool = False
    """True when the source is inferred, because the moves match what a helper printed or an explorer reported."""

    def model_post_init(self, _context: object) -> None:
        object.__setattr__(self, "__pydantic_fields_set__", _MOVE_FIELDS)  # A set for each would double its size.

    def repeated(self, number: int, seq: int) -> "GradedMove":
        """As unpickling makes it, in half the time of `model_copy`: a long review has a great many moves."""
        move, fields = GradedMove.__new__(GradedMove), {**vars(self), "number": number, "seq": seq}
        move.__setstate__({**_MOVE_STATE, "__dict__": fields})
        return move


_MOVE_FIELDS = set(GradedMove.model_fields)
_MOVE_STATE = {"__pydantic_fields_set__": _MOVE_FIELDS, "__pydantic_extra__": None, "__pydantic_private__": None}


class FatalMove(Record):
    number: int
    seq: int
    move: str
    cause: str | None
    """Null when only a search proves that the board is lost."""
    better: tuple[str, ...]
    moves_after: int
    """Played on a dead board."""
    cost_after_usd: float | None
    """Of the calls, in any branch, that were made while the real board was dead."""


class BranchScorecard(Record):
    branch: str
    moves: int
    refused: int
    repeated_positions: int
    needless_steps: int
    grades: dict[Grade, int]
    """Without the moves on a dead board."""
    dead_moves: int
    solvable_moves: int = 0
    """Of the `unknown` moves, those that are proved to leave the board solvable."""
    tool_calls: int | None
    """Null where trace format 1 did not record them."""
    model_calls: int
    cut_offs: int
    """Replies that reached their limit."""
    bad_calls: int
    """Turns and calls that got a correction."""
    usage: Usage
    tokens: int
    cache_share: float | None
    """Of the input tokens, those read from the cache."""
    cost_usd: float | None
    estimated_usd: float | None
    seconds: float


class ExplorerReview(Record):
    branch: str
    question: str
    status: str
    """As in its report, or `unfinished` when the run ended first, or `snapshot` for an external player's."""
    claimed_solved: bool | None
    replay_solved: bool | None
    replay_error: str | None
    claim_held: bool | None
    """Whether its moves were all legal and solved the board. Null unless it claimed that they solve it."""
    adopted: bool
    cost_usd: float | None
    start_distance: int | None
    start_lower_bound: int | None = None
    start_upper_bound: int | None = None
    report_lower_bound: int | None = None
    """Of the distance after the replay of its report."""
    report_upper_bound: int | None = None
    improves: bool | None = None
    """Whether that replay ends nearer to the goal than it began. Null without a report, or when neither is proved."""
    ignored: bool | None = None
    """Whether its moves were legal and improve the board, and the lead, which played on, never came as near to the
    goal, or took more moves than this solution. Null likewise."""
    fatal_move: int | None
    moves: list[GradedMove]


class Mistake(Record):
    """A moment where a run went wrong."""

    category: Category
    kind: str
    """Within its category, such as `crate in a corner`."""
    branch: str
    seq: int
    text: str


class Discovered(Record):
    kind: str
    """`rooms`, `clues` or `red herrings`."""
    found: list[str]
    missed: list[str]


class Scorecard(Record):
    outcome: Outcome
    cause: Cause | None = None
    moves: int
    par: int | None
    """The fewest moves from where the run began. Null unless that was proved."""
    length: int
    """`moves`, in the review's metric."""
    par_length: int | None
    par_lower_bound: int | None = None
    """Of `par_length`, as for a move's `distance`."""
    par_upper_bound: int | None = None
    cost_usd: float | None
    cost_at_most: bool = False
    estimated_usd: float | None
    seconds: float
    branches: list[BranchScorecard]
    played_by: PlayedBy | None = None
    """Null unless it is an external run."""
    hints: int = 0
    """From a person. A run that had one does not rank."""
    wrong_attempts: int = 0
    """Refused moves on every board, snapshots included. In a live world, also the wrong answers on snapshots."""
    undone: int = 0
    """What the lead took back on the real board, by undo, restart or rewind, in the review's metric."""
    score: int | None = None
    """0 if unsolved, and otherwise 50 + 50 * `par_lower_bound` / (`length` + `undone` + `wrong_attempts`), rounded
    down. In a live world, par and length count as 1. Null when a score would not be fair to give."""
    score_at_least: bool = False
    """Whether par was not proved, so that the true score may be higher."""
    score_note: str = ""
    """The formula with this run's counts, or why there is no score."""
    differing_copies: int | None = optional()
    """Only in a live world: the copies that were rebuilt from the seed and the moves, and came out different."""
    discoveries: tuple[Discovered, ...] = ()
    """What was found on any board, and what was missed, in a world that hides things."""


class Review(Record):
    run: str
    level: str
    metric: Metric
    """The unit of every distance."""
    solvable: bool | None
    """From where the run began."""
    complete: bool
    """False when some grade is unknown, and more time might prove it."""
    summary: str
    caveat: str | None = optional()
    """Only in a live world: what grades can and cannot establish there. Its moves are `unknown`, except that the one
    which drew a wrong verdict is `fatal`."""
    fatal_move: int | None
    """The number of the lead's first fatal move, from 1."""
    fatal: FatalMove | None
    card: Scorecard
    mistakes: list[Mistake]
    """In the order of play."""
    undecided: list[Category]
    """Those in which the searches could not tell whether there was a further mistake."""
    moves: list[GradedMove]
    """The lead's."""
    explorers: list[ExplorerReview]

    @property
    def is_settled(self) -> bool:
        """Whether a longer search could add no grade and no mistake."""
        return self.complete and not self.undecided
