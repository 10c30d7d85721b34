"""What a sweep shows, or all the sweeps of one suite together. Shares run from 0 to 1, and null is unknown."""

from typing import Literal

from arcade.journal.values import Effort, Mode, Outcome, Record, RunLimits
from arcade.storage.sweeps.schema import SuiteSummary, SweepSummary, TrialState
from arcade.sweeps.suite.traits import SandboxName
from puzzles.core.world import ObservationKind

Verdict = Literal["higher", "lower", "not_distinguishable"]


class Estimate(Record):
    """A mean over levels, with its 95% interval."""

    value: float
    low: float
    high: float


class Failure(Record):
    message: str
    runs: int


class Economy(Record):
    """The means of the solved runs."""

    actions: float
    """In 3D, without the turns and walks."""
    wrong_attempts: float
    seconds: float


class Figures(Record):
    """Of one entry, on some levels."""

    levels: int
    """That it is to play."""
    levels_done: int
    partial: bool
    """Whether some run is not finished."""
    runs: int
    """One for each level and repeat."""
    done: int
    solved: int
    endings: dict[str, int]
    """The agent's own, by outcome, with `wrong_answer` apart from `failed`. They add up to `done`."""
    failed: int
    """Through the fault of the service or the network. Excluded from solve rates."""
    stopped: int
    """Cut short in mid-play by a stop, the sweep's cap, a worker's death, or a failure, when they are also `failed`."""
    attempts: int
    """Over all its runs. A run takes another each time that it is resumed."""
    cut_offs: int | None
    """Replies that reached their limit, over the attempts that have ended."""
    faults: int | None
    """Provider calls that failed, over the same."""
    solve_rate: Estimate | None
    """Each finished level weighs the same, however often it was played.

    Null while a run is `stopped`, since whoever stopped it could see that it was losing.
    """
    solve_rate_least: float
    """Over all levels, if every unfinished run is lost."""
    solve_rate_most: float
    """The same, if every one is solved."""
    moves_over_par: float | None
    """The mean of moves divided by par, so 1 is perfect."""
    par_runs: int
    """The solved runs with a known par."""
    mean_moves: float | None
    """On the real board, over the solved runs."""
    mean_all_moves: float | None
    """The same, on every branch. A move that the lead adopts counts on both boards."""
    spent_usd: float | None
    """Measured, over every attempt."""
    reserved_usd: float | None
    """The worst case of calls that are in flight or never settled. No other figure includes it."""
    lost_usd: float | None
    """The part of `spent_usd` that went on attempts which have ended, and are no part of a finished run."""
    cost_per_run_usd: float | None
    """The measured cost of the finished runs, over `done`. Null if a price is unknown or a reply had no usage."""
    cost_per_solve_usd: float | None
    """The same, over `solved`."""
    cost_at_most: bool
    """Whether these dollar figures rest on an assumed price, and so are upper bounds."""
    median_seconds: float | None
    fatal_rate: float | None
    """The share of `fatal_known` that lost the board, or in a web task gave a wrong answer."""
    fatal_known: int
    """The runs where a search could tell."""
    claims: int
    """By explorers."""
    true_claims: int
    true_claim_rate: float | None
    explorers_sent: int | None
    """In the finished runs, as are the next three."""
    explorers_adopted: int | None
    """Those whose moves the lead played."""
    helpers_run: int | None
    helper_move_share: float | None
    """Of the lead's moves, those that a helper had printed."""


class EntryResult(Record):
    id: str
    label: str
    """Its variant's name, or else its `description`."""
    variant: str | None
    """Null for an item of `agents`, and on a public leaderboard, where anyone could give an entry a name."""
    description: str
    """The agent and mode, and whatever else distinguishes it from the other entries."""
    agent: str
    mode: Mode
    observation: ObservationKind | None
    """Null is each family's default."""
    lessons: bool
    remember: bool
    """Whether it played in order with a memory. It then ranks only with others that did."""
    effort: Effort | None
    temperature: float | None
    top_p: float | None
    limits: RunLimits
    endpoint: str | None
    """`official`, or any other address. The planner has none."""
    explorer_agent: str | None
    """Null where explorers have the lead's model."""
    explorer_effort: Effort | None
    """As the explorers have it, whether it is their own or the lead's. So are the next three."""
    explorer_temperature: float | None
    explorer_top_p: float | None
    explorer_endpoint: str | None
    plugin: str | None
    """A plug-in agent's package and version, with a hash of its code."""
    arcade_version: str | None
    prompts_hash: str | None
    """Of its prompts and tools. The planner has none."""
    sandbox: SandboxName | None
    """Where its helpers run. Null in a mode without them."""
    baseline: bool
    """Whether it is the planner, which is no model."""
    user_price: bool
    """Whether its costs rest on a price that a user supplied."""
    free: bool
    """Whether it is a model on a local server that takes no key, or a plug-in agent with no model."""
    group: str | None
    """Where it ranks. Null for the baseline, which can belong to several groups."""
    rank: int | None
    """In its group, by solve rate and then `economy`. Null for the baseline.

    Also null until it has finished a run on every level, and while its unfinished runs could change its place.
    """
    economy: Economy | None
    """In the escape rooms that it solved."""
    overall: Figures
    families: dict[str, Figures]
    failures: list[Failure]
    """The commonest messages of its failed runs."""
    caveat: str | None
    """What its solve rate does not show, if it had a memory, or its explorers could try answers on their copies."""


class Group(Record):
    """Entries that played under the same conditions."""

    id: str
    mode: Mode
    observation: ObservationKind | None
    remember: bool
    limits: RunLimits
    endpoint: str | None
    """Null when the baseline is alone."""
    explorer_endpoint: str | None
    """Null unless it is another."""
    arcade_version: str | None
    sandbox: SandboxName | None
    entries: list[str]
    """Ids, by rank and then the unranked. The baseline is not among them."""
    baseline: str | None


class Difference(Estimate):
    """The first entry's figure minus the second's."""

    verdict: Verdict


class Comparison(Record):
    """Two entries, on the levels that both finished. The first solved no less of them."""

    first: str
    second: str
    levels: int
    same_group: bool
    differences: list[str]
    """What they differ in, such as `agent`, `explorers`, `helpers`, `prompts` or a limit's name."""
    solve_rate: Difference
    """Its interval allows for any ending of the runs that are begun and not finished. With memory it is -1 to 1."""
    cost_usd: Difference | None
    """For each run, measured. Null when a price is unknown or assumed, neither spent anything, or one had memory."""
    levels_solved: int
    """By both."""
    moves: Difference | None
    """On the real board, for each solve on those levels. Null when there are none, or one had memory."""
    all_moves: Difference | None
    """The same, on every branch."""
    other_seeds: int
    """The levels that hide something, and that the two played with different secret seeds."""
    sentence: str


class Band(Record):
    """Levels of like difficulty."""

    least: int
    most: int
    levels: int
    solve_rates: dict[str, Estimate]
    """By entry id, for those that finished any of them."""


class Curve(Record):
    """Solve rate against difficulty, in one family."""

    family: str
    metric: str
    """What difficulty counts in the shortest solution, such as pushes."""
    bands: list[Band]
    """Easiest first."""
    unknown_levels: int
    """Left out, because their shortest solution is not known."""


class GridRun(Record):
    id: str | None
    """Of the last attempt. Null before the first."""
    state: TrialState
    outcome: Outcome | None
    """Null unless it is `done`, and so is `moves`."""
    moves: int | None
    wrong_answer: bool
    """Whether it is `failed` because a live world's checker judged against it."""


class GridRow(Record):
    board: str
    level: str
    family: str
    title: str
    difficulty: int | None
    cells: dict[str, list[GridRun]]
    """By entry id, for those that play this level."""


class LearningStep(Record):
    """One run of an entry with memory, beside the same level without."""

    position: int
    """In the order of play, from 1."""
    level: str
    run: str | None
    solved: bool | None
    """Null unless the run is done."""
    moves: int | None
    """Null unless it was solved."""
    efficiency: float | None
    """Par over moves, so 1 is perfect and a loss is 0. With no par in moves, both are in the family's own metric,
    such as `actions`. With no par at all it is null, for a loss too."""
    plain_solved: float | None
    """The share that the same way of playing solved with no memory, on this level. Null if it has not played it."""
    plain_moves: float | None
    """Its mean over those solves."""
    plain_efficiency: float | None
    """Its mean."""


class LearningCurve(Record):
    """One entry's runs in one sweep, which shared a memory."""

    entry: str
    sweep: str
    plain_entry: str | None
    """The entry that differs only in having no memory."""
    steps: list[LearningStep]
    sentence: str
    """What happened, with what it does not show."""


class Results(Record):
    suite: SuiteSummary
    """Its counts are of the sweeps in these results."""
    sweep: SweepSummary | None
    """Null for a leaderboard, which pools a suite's sweeps."""
    families: list[str]
    entries: list[EntryResult]
    groups: list[Group]
    comparisons: list[Comparison]
    """The most informative first: one agent with and without one thing, and then neighbours in a group."""
    pairs_left_out: int
    """Beyond the most that are compared."""
    difficulty: list[Curve]
    learning: list[LearningCurve]
    """The latest sweeps' first."""
    grid: list[GridRow]
