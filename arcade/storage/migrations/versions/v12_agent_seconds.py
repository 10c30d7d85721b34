"""A run's time on the agent's clock, which breaks ties in races and among outside agents."""

import sqlalchemy as sa
from alembic import op

revision = "12"
down_revision = "11"


def upgrade() -> None:
    op.add_column("runs", sa.Column("seconds", sa.Double))
    op.add_column("deleted_runs", sa.Column("seconds", sa.Double))
    op.drop_column("deleted_runs", "finished_at")
