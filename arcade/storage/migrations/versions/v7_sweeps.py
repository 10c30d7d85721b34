"""Sweeps, and when a run was imported."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "7"
down_revision = "6"


def _required(**kinds: type[sa.types.TypeEngine[Any]]) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in kinds.items()]


def _of_sweep() -> sa.Column[str]:
    return sa.Column("sweep", sa.Text, sa.ForeignKey("sweeps.id", ondelete="CASCADE"), primary_key=True)


def upgrade() -> None:
    op.add_column("runs", sa.Column("imported_at", sa.Double))
    op.add_column("runs", sa.Column("sweep", sa.Text))
    op.add_column("runs", sa.Column("retry_of", sa.Text))
    op.create_index("runs_by_sweep", "runs", ["sweep"])
    op.create_table(
        "sweeps",
        sa.Column("id", sa.Text, primary_key=True),
        *_required(owner_hash=sa.Text, suite=sa.Text, name=sa.Text, version=sa.Integer, seed_offset=sa.BigInteger),
        *_required(max_cost=sa.Double, concurrency=sa.Integer, state=sa.Text),
        sa.Column("reason", sa.Text),
        *_required(out_of_money=sa.Boolean, spent_usd=sa.Double, published=sa.Boolean, unattended=sa.Boolean),
        *_required(watched_at=sa.Double, started_at=sa.Double),
        sa.Index("sweeps_by_suite", "suite"),
        sa.Index("sweeps_by_state", "state"),
    )
    op.create_table(
        "sweep_levels",
        _of_sweep(),
        sa.Column("board", sa.Text, primary_key=True),
        *_required(number=sa.Integer, id=sa.Text, family=sa.Text, title=sa.Text),
        *_required(par=sa.JSON, description=sa.JSON, pictures=sa.JSON),
    )
    op.create_table(
        "sweep_pictures",
        _of_sweep(),
        sa.Column("hash", sa.Text, sa.ForeignKey("pictures.hash"), primary_key=True),
        sa.Index("sweep_pictures_by_hash", "hash"),
    )
    op.create_table(
        "sweep_entries",
        _of_sweep(),
        sa.Column("id", sa.Text, primary_key=True),
        *_required(number=sa.Integer, json=sa.Text, priced=sa.Boolean),
    )
    op.create_table(
        "trials",
        _of_sweep(),
        sa.Column("number", sa.Integer, primary_key=True),
        *_required(board=sa.Text, entry=sa.Text, repeat=sa.Integer, state=sa.Text),
        sa.Column("run", sa.Text),
        sa.Column("failure", sa.Text),
        sa.Column("score", sa.JSON),
        sa.Index("trials_by_state", "sweep", "state", "number"),
        sa.Index("trials_by_deal", "sweep", "board", "repeat", "entry", unique=True),
    )
    op.create_table(
        "attempts",
        sa.Column("run", sa.Text, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("sweep", sa.Text, sa.ForeignKey("sweeps.id", ondelete="CASCADE"), nullable=False),
        *_required(trial=sa.Integer, settled=sa.Boolean, held_usd=sa.Double, calling=sa.Boolean),
        sa.Index("attempts_by_sweep", "sweep", "settled"),
    )
    op.create_table(
        "workers", _of_sweep(), sa.Column("id", sa.Text, primary_key=True), *_required(lease_until=sa.Double)
    )
    op.create_table("paces", sa.Column("name", sa.Text, primary_key=True), *_required(next_at=sa.Double))
