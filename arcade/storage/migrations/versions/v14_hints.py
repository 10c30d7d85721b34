"""A person's hints: those on their way to a run, and whether a run has had one."""

import sqlalchemy as sa
from alembic import op

revision = "14"
down_revision = "13"


def upgrade() -> None:
    op.add_column("runs", sa.Column("sent_hints", sa.JSON))
    op.add_column("runs", sa.Column("hinted", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("deleted_runs", sa.Column("hinted", sa.Boolean))
