"""Uploads keep their problems, warnings and cut, found pars are kept, and suite names have one Unicode form."""

import hashlib
import json
import unicodedata

import sqlalchemy as sa
from alembic import op

revision = "15"
down_revision = "14"


def upgrade() -> None:
    op.add_column("uploads", sa.Column("problems", sa.JSON(none_as_null=True)))
    op.add_column("uploads", sa.Column("cut", sa.Integer))
    op.add_column("upload_levels", sa.Column("warnings", sa.JSON(none_as_null=True)))
    op.create_table(
        "pars",
        sa.Column("level", sa.Text, primary_key=True),
        sa.Column("metric", sa.Text, primary_key=True),
        sa.Column("board", sa.Text, primary_key=True),
        sa.Column("length", sa.Integer),
    )
    op.add_column("sweeps", sa.Column("former_suite", sa.Text))
    _normalize_suite_names()


def _normalize_suite_names() -> None:
    db = op.get_bind()
    sweeps = sa.table("sweeps", *map(sa.column, ("id", "suite", "former_suite", "name", "version")))
    levels = sa.table("sweep_levels", sa.column("sweep"), sa.column("board"))
    for row in db.execute(sa.select(sweeps)).all():
        if (name := unicodedata.normalize("NFC", row.name)) != row.name:
            boards = sorted(db.scalars(sa.select(levels.c.board).where(levels.c.sweep == row.id)))
            suite = hashlib.sha256(json.dumps([name, row.version, boards]).encode()).hexdigest()[:20]
            db.execute(
                sa.update(sweeps).where(sweeps.c.id == row.id).values(name=name, suite=suite, former_suite=row.suite)
            )
