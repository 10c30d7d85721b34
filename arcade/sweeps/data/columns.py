"""The four tables. Each field is a column, and its description is that column's documentation."""

from datetime import datetime
from typing import Literal

from arcade.journal.values import AgentKind, Cause, Effort, Fault, Mode, Outcome, Record, RoleName, StopReason
from arcade.reviews.report import Source
from arcade.storage.sweeps.schema import TrialState
from puzzles.core.world import ObservationKind
from puzzles.solving.grading import Grade

ReviewState = Literal["complete", "partial", "ungraded", "withheld", "unavailable"]


class Keys(Record):
    """Every table begins with these columns."""

    run: str | None
    """The run's id. In a sweep, that of the trial's last attempt. Empty if the trial has not begun."""
    sweep: str | None
    """The sweep's id. It tells apart the repeats of a suite's sweeps, which each count from 1."""
    variant: str | None
    """Its name, as `arcade results` shows it. Empty outside a sweep."""
    level: str
    """The level's id."""
    family: str
    """The level's family."""
    repeat: int | None
    """Which play of this level by this variant in its sweep, from 1. Empty outside a sweep."""


class Tokens(Record):
    input_tokens: int | None
    """Without those that were read from the cache or written to it."""
    output_tokens: int | None
    """With the reasoning."""
    cache_read_tokens: int | None
    """Input that was read from the cache."""
    cache_write_tokens: int | None
    """Input that was written to the cache."""
    tokens: int | None
    """The sum of the four kinds. Empty if the provider reported none for a reply."""


class _Run(Keys):
    variant_id: str | None
    """The `entry` of `arcade results --csv`."""
    agent: str
    """As a suite names it."""
    agent_kind: AgentKind | None = None
    """The planner is a search program, and no model."""
    mode: Mode
    """Whether it had helpers and explorers."""
    memory: str | None = None
    """The name of the memory that it had, which is `sweep` in a sweep. Do not pool such runs with the others."""
    recalled: int | None = None
    """The entries that it recalled. Empty without a memory."""
    observation: ObservationKind | None = None
    """How it saw the board."""
    provider: str | None = None
    """The lead's, as are the next five. Empty if no model played."""
    model: str | None = None
    """The name that it was called by."""
    endpoint: str | None = None
    """`official` for the provider's own address. Any other may have answered with any model, or with a script."""
    effort: Effort | None = None
    """Empty is the model's default."""
    temperature: float | None = None
    """Empty is the provider's default."""
    top_p: float | None = None
    """Empty is the provider's default."""
    explorer_provider: str | None = None
    """The explorers', whether it is their own or the lead's. Empty in a mode without them."""
    explorer_model: str | None = None
    """The same."""
    explorer_endpoint: str | None = None
    """The same."""
    explorer_effort: Effort | None = None
    """The same."""
    explorer_temperature: float | None = None
    """The same."""
    explorer_top_p: float | None = None
    """The same."""
    prompts_hash: str | None = None
    """Of its prompts and tools."""
    started_at: datetime | None = None
    """In UTC."""
    state: TrialState | None
    """Of the trial. Only `done` counts in results, and `failed` is never the agent's fault. Empty outside a sweep."""
    attempts: int
    """A trial takes another each time that it is resumed."""
    solved: bool | None
    """Empty unless the run counts in a solve rate."""
    outcome: Outcome | None = None
    """How it ended. Empty while it is in play. `claimed` is the agent's unchecked word, and never a solve."""
    cause: Cause | None = None
    """Who or what [ended it](../traces.md#causes). The first release did not record it."""
    reason: str | None
    """Why it ended, or why the trial failed."""
    review: ReviewState | None = None
    """`partial` has some `unknown` grade. `withheld` is in play, or shares its secret seed with a run that has not
    ended. `unavailable` cannot be replayed here, as when its family is not installed. Those two have no grades.
    `ungraded` is in a live world, where the checker's verdict is the only grade."""
    moves: int | None = None
    """That lead to the real board's last position."""
    all_moves: int | None = None
    """Played by all branches together. The replay of a report is not counted: see `report_moves` in `branches`."""
    refused: int | None = None
    """Moves that the rules refused, in any branch or in the replay of its report."""
    par: int | None = None
    """The fewest moves that solve the level, if that was proved."""
    metric: str | None = None
    """The unit of every distance: `pushes` in Sokoban, `actions` in a 3D room, and otherwise `moves`."""
    start_distance: int | None = None
    """To the goal, if that was proved."""
    end_distance: int | None = None
    """The same after the lead's last move. Empty on a lost board."""
    score: int | None = None
    """The [report card's](../traces.md#score), from 0 to 100. Empty when it would not be fair to give one."""
    score_at_least: bool | None = None
    """Whether par was not proved, so that the true score may be higher."""
    par_lower_bound: int | None = None
    """The par that the score uses, in `metric`. It is `start_distance` when that was proved."""
    length: int | None = None
    """`moves`, in `metric`."""
    undone: int | None = None
    """What the lead took back on the real board, in `metric`."""
    wrong_attempts: int | None = None
    """`refused`, and in a web task the wrong answers on explorers' copies."""
    fatal: bool | None = None
    """Whether the lead left a board unsolvable. Empty if no search could tell."""
    fatal_move: int | None = None
    """The `number` of the lead's first fatal move."""
    fatal_kind: str | None = None
    """How the board was lost, such as `crate in a corner`, or in a web task `wrong answer`."""
    explorers: int | None = None
    """How many were sent."""
    claims: int | None = None
    """Explorers' reports that claimed a solution."""
    false_claims: int | None = None
    """Those that did not hold."""
    ignored_reports: int | None = None
    """[Good reports](../data.md#how-variants-fail) that the lead ignored."""
    loops: int | None = None
    """[Loops](../data.md#how-variants-fail), in any branch."""
    calls: int = 0
    """Its rows in `calls`."""
    cut_offs: int = 0
    """Those of them that reached their reply limit."""
    seconds: float | None = None
    """On the agent's clock, so without retries, queues and pauses."""
    cost_usd: float | None
    """Of the finished game, as in the cost of a solve: without `discarded` calls, or input that a resumption had to
    send again. Empty if it is unfinished, or a price or usage is unknown."""
    spent_usd: float | None
    """Measured, over every attempt: the sum of its calls' `cost_usd`. Empty if the price is unknown."""
    spent_at_least: bool
    """Whether a call that may be billed has no measured cost, so that `spent_usd` is a lower bound, even at 0."""
    reserved_usd: float | None
    """The worst case of calls that never settled. It is in neither cost."""
    cost_at_most: bool
    """Whether the price was assumed, so that its costs are upper bounds."""


class RunRow(Tokens, _Run):
    """One row for each sweep, variant, level and repeat, however many attempts it took. The key is `run`."""


class _Branch(Keys):
    branch: str
    """`lead`, or `explorer-1` and so on."""
    role: RoleName
    """An external agent's snapshot counts as an explorer."""
    model: str | None
    """Empty if no model played it."""
    question: str | None
    """What the explorer was asked."""
    status: str | None
    """The run's outcome for the lead, and the [report's status](events.md#branch_reported) for an explorer."""
    cause: Cause | None
    """Who or what ended it."""
    moves: int
    """All that it played, with any that it took back."""
    refused: int
    """Moves that the rules refused, with one that they first refused in the replay of its report."""
    report_moves: int | None
    """That the replay of its report played, whether or not the explorer had. In fog, a replay can find a wall that
    the explorer never met. These have no rows in `moves`. Empty without a report."""
    start_distance: int | None = None
    """To the goal, from the board that it began on."""
    end_distance: int | None = None
    """The same after its last move."""
    fatal_move: int | None = None
    """The `number` of its first fatal move."""
    claimed_solved: bool | None = None
    """Whether the explorer said that its moves solve the board."""
    claim_held: bool | None = None
    """Whether they did. Empty without such a claim."""
    report_distance: int | None = None
    """To the goal, after the moves of its report."""
    improves: bool | None = None
    """Whether those moves bring the board nearer to the goal."""
    adopted: bool | None = None
    """Whether the lead played its moves, by `adopt` or by retyping them."""
    ignored: bool | None = None
    """Whether it made a good report that the lead ignored."""
    seconds: float | None = None
    """On the agent's clock."""
    calls: int
    """Its rows in `calls` that are not `discarded`. The tokens and the cost are theirs too."""
    cost_usd: float | None
    """Empty if a price or usage is unknown."""
    cost_at_most: bool
    """Whether the price was assumed."""


class BranchRow(Tokens, _Branch):
    """One row for the lead of each run, and one for each explorer. The key is `run` and `branch`."""


class _Call(Keys):
    branch: str
    """That made the call."""
    call: int
    """From 1, over all branches and attempts."""
    attempt: str
    """The id of the attempt that made it, and paid for it."""
    discarded: bool
    """Whether the trial was resumed without this reply, so that it is paid for and is no part of the game."""
    seq: int | None
    """The event of its reply in `run`, or else of its prompt. Empty if it is discarded."""
    turn: int
    """Of its branch, from 1. A retry repeats it."""
    role: RoleName
    """Of its branch."""
    model: str | None
    """That was called."""
    status: Literal["answered", "failed", "unanswered"]
    """An `unanswered` call is in flight, or was when its branch ended."""
    stop: StopReason | None
    """Why the reply ended."""
    fault: Fault | None
    """What went wrong at the provider."""
    tools: str | None
    """The names of the tools that the reply called, separated by spaces."""
    grade: Grade | None
    """The [worst grade](../data.md#training-data) of the moves that it played. Empty without any."""
    seconds: float | None
    """Until the reply was whole."""
    first_token_seconds: float | None
    """Until it began to arrive."""
    cost_usd: float | None
    """Empty if it is not known, as for a call that never settled. 0 for one that the provider rejected unbilled."""
    cost_at_most: bool
    """Whether the price was assumed."""
    reserved_usd: float | None
    """Its worst case, if it never settled, and else 0."""
    reasoning_tokens: int | None
    """The part of the output that was private reasoning, if the provider said."""


class CallRow(Tokens, _Call):
    """One row for each request to a model, so the planner has none. The key is `run` and `call`."""


class MoveRow(Keys):
    """One row for each legal move on any board, except in a `withheld` run. The key is `run` and `seq`."""

    branch: str
    """That played it."""
    number: int
    """Among its branch's moves, from 1."""
    seq: int
    """Its event. The run's page opens there at `/runs/RUN#eSEQ`."""
    call: int | None
    """The model call whose reply played it."""
    move: str
    """In the family's notation."""
    grade: Grade = "unknown"
    """As in a [review](../traces.md#review)."""
    distance: int | None = None
    """To the goal after the move, in the run's `metric`. Empty on a lost board, and if it was not proved."""
    lower_bound: int | None = None
    """Of `distance`."""
    upper_bound: int | None = None
    """Of `distance`."""
    solvable: bool | None = None
    """Whether the board has a solution after the move."""
    wasted_by: int | None = None
    """How much longer the shortest solution through this move is."""
    on_dead_board: bool | None = None
    """Whether the board was lost before the move."""
    cause: str | None = None
    """Why this move leaves the board lost, if there is a short proof."""
    cause_kind: str | None = None
    """The kind of that proof."""
    source: Source | None = None
    """Where the player got the move. An adopted move is `explorer` even if a helper gave it to that explorer, whereas
    the helper share in `arcade results` counts it as the helper's."""
    explorer: str | None = None
    """The branch that it came from."""
    helper: int | None = None
    """The number of the helper that printed it."""


TABLES: dict[str, type[Keys]] = {"runs": RunRow, "branches": BranchRow, "calls": CallRow, "moves": MoveRow}
