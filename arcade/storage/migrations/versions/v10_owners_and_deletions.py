"""Outside agents' rows and tries, and what is kept of a deleted run.

Earlier runs have no owner, so they keep one row for each name, which no later run can join.
"""

import hashlib
import json
from collections import Counter

import sqlalchemy as sa
from alembic import op

revision = "10"
down_revision = "9"


def upgrade() -> None:
    op.add_column("runs", sa.Column("lessons", sa.Boolean))
    op.add_column("runs", sa.Column("agent_id", sa.Text))
    op.add_column("runs", sa.Column("standing", sa.Text))
    op.add_column("runs", sa.Column("snapshot_moves", sa.Integer))
    op.drop_index("runs_by_agent_name", "runs")
    op.create_index("runs_by_standing", "runs", ["standing"])
    op.create_table(
        "deleted_runs",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("standing", sa.Text),
        sa.Column("race", sa.Text),
        sa.Column("lane", sa.Integer),
        sa.Column("outcome", sa.Text),
        sa.Column("moves", sa.Integer),
        sa.Column("finished_at", sa.Double),
    )
    op.create_index("deleted_runs_by_standing", "deleted_runs", ["standing"])
    op.create_index("deleted_runs_by_race", "deleted_runs", ["race"])
    # The only trace of an earlier deletion is a fork that was made here.
    op.execute(
        "INSERT INTO deleted_runs (id) SELECT DISTINCT parent FROM runs"
        " WHERE parent IS NOT NULL AND NOT imported AND parent NOT IN (SELECT id FROM runs)"
    )
    db = op.get_bind()
    named = (
        "SELECT id, agent_name, level, mode, observation FROM runs"
        " WHERE agent_name IS NOT NULL AND parent IS NULL AND NOT imported"
    )
    for run, *terms in db.execute(sa.text(named)).all():
        _fill_in(db, run, terms)


def _fill_in(db: sa.Connection, run: str, terms: list[str]) -> None:
    lessons, refused, played, adopted = True, 0, Counter[str](), Counter[str]()
    for line in db.scalars(sa.text("SELECT json FROM events WHERE run = :run"), {"run": run}):
        event = json.loads(line)
        if event["type"] == "run_started":
            lessons = event.get("lessons", True)
        elif event["type"] == "rejected":
            refused += 1
        elif event["type"] == "moved" and event["branch"] != "lead":
            played[event["branch"]] += 1
        elif event["type"] == "moved" and event["adopted"]:
            adopted[event["adopted"]] += 1
    standing = hashlib.sha256(json.dumps([None, *terms, lessons]).encode()).hexdigest()
    db.execute(
        sa.text(
            "UPDATE runs SET lessons = :lessons, standing = :standing, refused = :refused, snapshot_moves = :moves"
            " WHERE id = :run"
        ),
        {"run": run, "lessons": lessons, "standing": standing, "refused": refused, "moves": (played - adopted).total()},
    )
