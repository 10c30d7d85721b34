"""The database's shape. A change here needs a migration beside it."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
    func,
    text,
)

FILTERS = ("published", "mode", "outcome", "family", "agent", "level", "parent")
"""The columns that a list of runs can be narrowed by."""

metadata = MetaData()


def _visitor() -> Column[str]:
    """`Visitor.key` of whoever stored it on a public service. Null for the operator's, and for earlier releases'."""
    return Column("visitor", Text)


runs = Table(
    "runs",
    metadata,
    Column("id", Text, primary_key=True),
    # Secrets and coordination: not in the journal.
    Column("owner_hash", Text, nullable=False),
    _visitor(),
    Column("updated_at", Double),
    Column("seed", Text, nullable=False),
    Column("shared_seed", Text),
    Column("lease_until", Double),
    Column("stop_requested", Boolean, nullable=False),
    Column("sent_hints", JSON),
    # The `owner_hash` of the stored memory that it adds to when it ends. Null if it adds to none.
    Column("memory_owner", Text),
    Column("imported", Boolean, nullable=False, server_default=false()),
    Column("published", Boolean, nullable=False, server_default=false()),
    Column("unattended", Boolean, nullable=False, server_default=false()),
    Column("watched_at", Double),
    Column("imported_at", Double),
    Column("race", Text),
    Column("lane", Integer),
    Column("sweep", Text),
    Column("retry_of", Text),
    # These three are set for a run on the external agents' leaderboard. `standing` is the same for the runs of one row.
    Column("agent_id", Text),
    Column("standing", Text),
    Column("lessons", Boolean),
    # Of its stored events, which are upgraded as they are read.
    Column("format", Integer, nullable=False, server_default="1"),
    # An index of the journal, for lists. It is written with the events that it sums up.
    Column("level", Text, nullable=False),
    Column("family", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("agent", Text, nullable=False),
    Column("agent_kind", Text, nullable=False, server_default="model"),
    Column("agent_name", Text),
    Column("played_by", Text),
    Column("mode", Text, nullable=False),
    Column("observation", Text, nullable=False),
    Column("base_url", Text),
    Column("parent", Text),
    Column("memory", Text),
    Column("started_at", Double, nullable=False),
    Column("finished_at", Double),
    Column("outcome", Text),
    Column("last_seq", Integer, nullable=False),
    Column("moves", Integer, nullable=False),
    Column("hinted", Boolean, nullable=False, server_default=false()),
    # These seven are known once the run has ended.
    Column("cause", Text),
    Column("seconds", Double),
    Column("cut_offs", Integer),
    Column("faults", Integer),
    Column("refused", Integer),
    Column("snapshot_moves", Integer),
    Column("assisted", Boolean),
    Column("tokens", BigInteger, nullable=False),
    Column("estimated_tokens", BigInteger, nullable=False),
    Column("cost_usd", Double),
    Column("carried_usd", Double),
    Column("cost_at_most", Boolean, nullable=False, server_default=false()),
    Column("estimated_usd", Double),
    Column("size", BigInteger, nullable=False, server_default="0"),
    # Each also holds the other filters, so whichever one a list uses, it reads only the rows that match them all.
    *(
        Index(f"runs_by_{first}", first, "started_at", "id", *(name for name in FILTERS if name != first))
        for first in FILTERS
    ),
    Index("runs_by_start", "started_at", "id"),
    Index("runs_by_lease", "lease_until"),
    Index("runs_by_shared_seed", "shared_seed"),
    Index("runs_by_race", "race"),
    Index("runs_by_sweep", "sweep"),
    Index("runs_by_standing", "standing"),
    Index("runs_by_visitor", "visitor"),
)

AGENT_SECONDS = func.coalesce(runs.c.seconds, runs.c.finished_at - runs.c.started_at)
"""A finished run's time on the agent's clock. Trace format 1 recorded only real time."""

# So that a deleted run's id is never used again, and its leaderboard row and its race still count it.
deleted_runs = Table(
    "deleted_runs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("standing", Text),
    # The rest is set only for a race's run.
    Column("race", Text),
    Column("lane", Integer),
    Column("outcome", Text),
    Column("moves", Integer),
    Column("seconds", Double),
    Column("hinted", Boolean),
    Index("deleted_runs_by_standing", "standing"),
    Index("deleted_runs_by_race", "race"),
)

shared_seeds = Table(
    "shared_seeds",
    metadata,
    Column("name", Text, primary_key=True),
    Column("seed", Text, nullable=False),
    # Whether more runs may come.
    Column("open", Boolean, nullable=False),
)

events = Table(
    "events",
    metadata,
    Column("run", Text, ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("json", Text, nullable=False),
)

pictures = Table(
    "pictures",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("media_type", Text, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

run_pictures = Table(
    "run_pictures",
    metadata,
    Column("run", Text, ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("hash", Text, ForeignKey("pictures.hash"), primary_key=True),
    # A sealed picture can be the answer, and is given out only with the run's seed.
    Column("sealed", Boolean, nullable=False),
    Index("run_pictures_by_hash", "hash"),
)

levels = Table(
    "levels",
    metadata,
    Column("id", Text, primary_key=True),
    Column("family", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("blurb", Text, nullable=False),
    Column("description", JSON, nullable=False),
    Column("par", JSON, nullable=False),
    Column("added_at", Double, nullable=False),
)

level_pictures = Table(
    "level_pictures",
    metadata,
    Column("level", Text, ForeignKey("levels.id", ondelete="CASCADE"), primary_key=True),
    Column("hash", Text, ForeignKey("pictures.hash"), primary_key=True),
    Index("level_pictures_by_hash", "hash"),
)

uploads = Table(
    "uploads",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner_hash", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("family", Text, nullable=False),
    Column("count", Integer, nullable=False),
    Column("published", Boolean, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("added_at", Double, nullable=False),
    # The boards of its file that cannot be played.
    Column("problems", JSON(none_as_null=True)),
    # A photograph that was cut again has a level for each cut, so that their ids last. This numbers the present one.
    Column("cut", Integer),
    _visitor(),
    Index("uploads_by_visitor", "visitor"),
    Index("uploads_published", "published", "added_at"),
)

upload_levels = Table(
    "upload_levels",
    metadata,
    Column("upload", Text, ForeignKey("uploads.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("level", Text, ForeignKey("levels.id"), nullable=False),
    Column("warnings", JSON(none_as_null=True)),
    Index("upload_levels_by_level", "level"),
)

pars = Table(
    "pars",
    metadata,
    Column("level", Text, primary_key=True),
    Column("metric", Text, primary_key=True),
    # A digest, since another release may give a built-in or fresh level's id to another board.
    Column("board", Text, primary_key=True),
    # Null where there is no solution.
    Column("length", Integer),
)

reviews = Table(
    "reviews",
    metadata,
    Column("run", Text, ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("method", Integer, primary_key=True),
    # Its JSON, which for a long run is too large to write in one transaction as it is.
    Column("compressed", LargeBinary, nullable=False, server_default=""),
)

memories = Table(
    "memories",
    metadata,
    # Its owner and its name together.
    Column("id", Text, primary_key=True),
    # Empty for the operator's.
    Column("owner_hash", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("entries", JSON, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("updated_at", Double, nullable=False),
    _visitor(),
    Index("memories_by_owner", "owner_hash", "updated_at"),
    Index("memories_by_visitor", "visitor"),
)

sweeps = Table(
    "sweeps",
    metadata,
    Column("id", Text, primary_key=True),
    # Empty for the operator's own, which alone go through the workers' queue.
    Column("owner_hash", Text, nullable=False),
    Column("suite", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("seed_offset", BigInteger, nullable=False),
    Column("max_cost", Double, nullable=False),
    Column("concurrency", Integer, nullable=False),
    Column("state", Text, nullable=False),
    Column("reason", Text),
    Column("out_of_money", Boolean, nullable=False),
    # Of the attempts that are settled, estimates included.
    Column("spent_usd", Double, nullable=False),
    Column("published", Boolean, nullable=False),
    Column("unattended", Boolean, nullable=False),
    Column("watched_at", Double, nullable=False),
    Column("started_at", Double, nullable=False),
    # The id that its suite had before names were normalized, which old links still use.
    Column("former_suite", Text),
    _visitor(),
    # Of its levels, without its runs. Only a visitor's is measured.
    Column("size", BigInteger, nullable=False, server_default="0"),
    Index("sweeps_by_visitor", "visitor"),
    Index("sweeps_by_suite", "suite"),
    Index("sweeps_by_state", "state"),
)


def _of_sweep() -> Column[str]:
    return Column("sweep", Text, ForeignKey("sweeps.id", ondelete="CASCADE"), primary_key=True)


sweep_levels = Table(
    "sweep_levels",
    metadata,
    _of_sweep(),
    Column("board", Text, primary_key=True),
    Column("number", Integer, nullable=False),
    Column("id", Text, nullable=False),
    Column("family", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("par", JSON, nullable=False),
    Column("description", JSON, nullable=False),
    Column("pictures", JSON, nullable=False),
)

sweep_pictures = Table(
    "sweep_pictures",
    metadata,
    _of_sweep(),
    Column("hash", Text, ForeignKey("pictures.hash"), primary_key=True),
    Index("sweep_pictures_by_hash", "hash"),
)

sweep_entries = Table(
    "sweep_entries",
    metadata,
    _of_sweep(),
    Column("id", Text, primary_key=True),
    Column("number", Integer, nullable=False),
    Column("json", Text, nullable=False),
    Column("priced", Boolean, nullable=False),
    # Whether each of its trials waits for those before it, as they share a memory.
    Column("in_order", Boolean, nullable=False, server_default=false()),
)

_BEGUN = text("run IS NOT NULL")

# One entry on one level, once. It may take several attempts, each a run.
trials = Table(
    "trials",
    metadata,
    _of_sweep(),
    Column("number", Integer, primary_key=True),
    Column("board", Text, nullable=False),
    Column("entry", Text, nullable=False),
    Column("repeat", Integer, nullable=False),
    Column("state", Text, nullable=False),
    # The last attempt.
    Column("run", Text),
    Column("failure", Text),
    Column("score", JSON(none_as_null=True)),
    # Whether it failed and will not be retried, so that the later trials of an entry `in_order` may go on.
    Column("abandoned", Boolean, nullable=False, server_default=false()),
    Index("trials_by_state", "sweep", "state", "number"),
    Index("trials_begun", "sweep", "state", "number", sqlite_where=_BEGUN, postgresql_where=_BEGUN),
    Index("trials_by_deal", "sweep", "board", "repeat", "entry", unique=True),
)

attempts = Table(
    "attempts",
    metadata,
    Column("run", Text, ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("sweep", Text, ForeignKey("sweeps.id", ondelete="CASCADE"), nullable=False),
    Column("trial", Integer, nullable=False),
    Column("settled", Boolean, nullable=False),
    # Its share of the sweep's cap: spent or reserved, and once settled, what it cost.
    Column("held_usd", Double, nullable=False),
    # Whether some of that is a reservation, which may come back.
    Column("calling", Boolean, nullable=False),
    Index("attempts_by_sweep", "sweep", "settled"),
)

# The leases of the processes that work on a sweep.
workers = Table(
    "workers",
    metadata,
    _of_sweep(),
    Column("id", Text, primary_key=True),
    Column("lease_until", Double, nullable=False),
)

# Rate limits: when a model may next be called, by any process.
paces = Table(
    "paces",
    metadata,
    Column("name", Text, primary_key=True),
    Column("next_at", Double, nullable=False),
)
