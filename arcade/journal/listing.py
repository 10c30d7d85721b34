"""Lists stored runs."""

from collections.abc import Collection

from sqlalchemy import Connection, select, tuple_

from arcade.journal.events import Mode, Outcome, Record
from arcade.journal.store import SUMMARIES, RunSummary, summary_of, transaction
from arcade.journal.tables import runs


class RunFilter(Record):
    """Each field that is set must match exactly."""

    level: str | None = None
    family: str | None = None
    agent: str | None = None
    mode: Mode | None = None
    outcome: Outcome | None = None
    parent: str | None = None
    published: bool | None = None


@transaction
def list_runs(
    db: Connection,
    only: RunFilter,
    limit: int | None = None,
    before: str | None = None,
    ids: Collection[str] | None = None,
) -> list[RunSummary]:
    """Newest first."""
    wanted = only.model_dump(exclude_none=True)
    if not all(str(value).isprintable() for value in wanted.values()):
        return []
    query = SUMMARIES.filter_by(**wanted).order_by(runs.c.started_at.desc(), runs.c.id.desc()).limit(limit)
    if ids is not None:
        query = query.where(runs.c.id.in_(filter(str.isprintable, ids)))
    if before is not None:
        start = select(runs.c.started_at).where(runs.c.id == summary_of(db, before).id).correlate(None)
        query = query.where(tuple_(runs.c.started_at, runs.c.id) < tuple_(start.scalar_subquery(), before))
    return [RunSummary(**row._asdict()) for row in db.execute(query)]
