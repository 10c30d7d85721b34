"""Runs, their events and their pictures."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "runs",
        sa.Column("id", sa.Text, primary_key=True),
        *(
            sa.Column(name, sa.Text, nullable=False)
            for name in ("owner_hash", "seed", "level", "family", "title", "agent", "mode", "observation")
        ),
        *(sa.Column(name, sa.Double) for name in ("lease_until", "finished_at", "cost_usd", "estimated_usd")),
        sa.Column("stop_requested", sa.Boolean, nullable=False),
        sa.Column("started_at", sa.Double, nullable=False),
        sa.Column("outcome", sa.Text),
        sa.Column("base_url", sa.Text),
        sa.Column("last_seq", sa.Integer, nullable=False),
        sa.Column("moves", sa.Integer, nullable=False),
        sa.Column("tokens", sa.BigInteger, nullable=False),
        sa.Column("estimated_tokens", sa.BigInteger, nullable=False),
    )
    op.create_index("runs_by_start", "runs", ["started_at", "id"])
    op.create_index("runs_by_lease", "runs", ["lease_until"])
    op.create_table(
        "events",
        sa.Column("run", sa.Text, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("seq", sa.Integer, primary_key=True),
        sa.Column("json", sa.Text, nullable=False),
    )
    op.create_table(
        "pictures",
        sa.Column("hash", sa.Text, primary_key=True),
        sa.Column("media_type", sa.Text, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "run_pictures",
        sa.Column("run", sa.Text, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("hash", sa.Text, sa.ForeignKey("pictures.hash"), primary_key=True),
        sa.Column("sealed", sa.Boolean, nullable=False),
    )
    op.create_index("run_pictures_by_hash", "run_pictures", ["hash"])
