"""Shared seeds and races."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.create_table(
        "shared_seeds",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("seed", sa.Text, nullable=False),
        sa.Column("open", sa.Boolean, nullable=False),
    )
    op.add_column("runs", sa.Column("shared_seed", sa.Text))
    op.add_column("runs", sa.Column("race", sa.Text))
    op.add_column("runs", sa.Column("lane", sa.Integer))
    op.create_index("runs_by_shared_seed", "runs", ["shared_seed"])
    op.create_index("runs_by_race", "runs", ["race"])
