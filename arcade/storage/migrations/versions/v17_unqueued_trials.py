"""Whether a trial has a job is for the queue to say, so `queued` is no longer one of its states."""

import sqlalchemy as sa
from alembic import op

revision = "17"
down_revision = "16"


def upgrade() -> None:
    op.execute("UPDATE trials SET state = 'waiting' WHERE state = 'queued'")
    begun = sa.text("run IS NOT NULL")
    op.create_index("trials_begun", "trials", ["sweep", "state", "number"], sqlite_where=begun, postgresql_where=begun)
