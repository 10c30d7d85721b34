"""Lists stored runs."""

from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, Connection, Select, case, func, select, tuple_

from arcade.journal.paths import level_name, model_name
from arcade.journal.values import AGENT_CAUSES, Mode, Outcome, Record
from arcade.storage.runs import SUMMARIES, RunSummary, summary_of
from arcade.storage.tables import runs
from arcade.storage.transaction import transaction

RECORDED_AS = {"level": level_name, "agent": model_name}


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
    *,
    best: bool = False,
    sweeps: Collection[str] | None = None,
) -> list[RunSummary]:
    """Newest first. With `best`, only each built-in agent's best run of a level in each mode."""
    wanted = only.model_dump(exclude_none=True)
    wanted |= {name: recorded(wanted[name]) for name, recorded in RECORDED_AS.items() if name in wanted}
    if not all(str(value).isprintable() for value in wanted.values()):
        return []
    matching = [runs.c[name] == value for name, value in wanted.items()]
    if ids is not None:
        matching.append(runs.c.id.in_(list(filter(str.isprintable, ids))))
    if sweeps is not None:
        matching.append(runs.c.sweep.in_(sweeps))
    query = SUMMARIES.where(*matching).order_by(runs.c.started_at.desc(), runs.c.id.desc()).limit(limit)
    if best:
        query = query.where(runs.c.id.in_(_best(matching)))
    if before is not None:
        start = select(runs.c.started_at).where(runs.c.id == summary_of(db, before).id).correlate(None)
        query = query.where(tuple_(runs.c.started_at, runs.c.id) < tuple_(start.scalar_subquery(), before))
    return [RunSummary(**row._asdict()) for row in db.execute(query)]


def _best(matching: Sequence[ColumnElement[bool]]) -> Select[str]:
    """Of the runs that were played here, from the level's start, with no hint or memory, to an end of the agent's own.

    A file's level has none, since two files of one name give their levels the same id.
    """
    fewest_moves = case((runs.c.outcome == "solved", runs.c.moves)).nulls_last()
    place = func.row_number().over(
        partition_by=(runs.c.level, runs.c.agent, runs.c.mode), order_by=(fewest_moves, runs.c.started_at.desc())
    )
    before_causes = runs.c.cause.is_(None) & runs.c.outcome.in_(("gave_up", "out_of_budget"))
    own_end = (runs.c.outcome == "solved") | runs.c.cause.in_(AGENT_CAUSES) | before_causes
    eligible = (
        runs.c.agent_kind != "external",
        runs.c.parent.is_(None),
        ~runs.c.imported,
        ~runs.c.hinted,
        runs.c.memory.is_(None),
        own_end,
        ~runs.c.level.contains("#"),
    )
    placed = select(runs.c.id, place.label("place")).where(*matching, *eligible).correlate(None).subquery()
    return select(placed.c.id).where(placed.c.place == 1)
