"""Uploads with owners, what is published, who is watching, and sizes."""

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"


def upgrade() -> None:
    op.add_column("runs", sa.Column("published", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("runs", sa.Column("unattended", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("runs", sa.Column("watched_at", sa.Double))
    op.add_column("runs", sa.Column("size", sa.BigInteger, nullable=False, server_default="0"))
    op.execute("UPDATE runs SET size = (SELECT coalesce(sum(length(json)), 0) FROM events WHERE run = runs.id)")
    op.create_index("runs_published", "runs", ["published", "started_at", "id"])
    op.create_table(
        "uploads",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner_hash", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("family", sa.Text, nullable=False),
        sa.Column("count", sa.Integer, nullable=False),
        sa.Column("published", sa.Boolean, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("added_at", sa.Double, nullable=False),
    )
    op.create_index("uploads_published", "uploads", ["published", "added_at"])
    op.create_table(
        "upload_levels",
        sa.Column("upload", sa.Text, sa.ForeignKey("uploads.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("level", sa.Text, sa.ForeignKey("levels.id"), nullable=False),
    )
    op.create_index("upload_levels_by_level", "upload_levels", ["level"])
    level_pictures = op.create_table(
        "level_pictures",
        sa.Column("level", sa.Text, sa.ForeignKey("levels.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("hash", sa.Text, sa.ForeignKey("pictures.hash"), primary_key=True),
    )
    op.create_index("level_pictures_by_hash", "level_pictures", ["hash"])
    levels = op.get_bind().execute(sa.select(sa.table("levels", sa.column("id"), sa.column("pictures", sa.JSON))))
    op.bulk_insert(level_pictures, [{"level": level, "hash": name} for level, names in levels for name in names])
    op.drop_column("levels", "pictures")
