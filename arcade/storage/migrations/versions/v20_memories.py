"""Agents' memories, the runs that have one, and sweeps that play in order."""

import sqlalchemy as sa
from alembic import op

revision = "20"
down_revision = "19"


def upgrade() -> None:
    op.create_table(
        "memories",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner_hash", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("entries", sa.JSON, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("updated_at", sa.Double, nullable=False),
        sa.Column("visitor", sa.Text),
    )
    op.create_index("memories_by_owner", "memories", ["owner_hash", "updated_at"])
    op.create_index("memories_by_visitor", "memories", ["visitor"])
    op.add_column("runs", sa.Column("memory", sa.Text))
    op.add_column("runs", sa.Column("memory_owner", sa.Text))
    op.add_column("sweep_entries", sa.Column("in_order", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("trials", sa.Column("abandoned", sa.Boolean, nullable=False, server_default=sa.false()))
