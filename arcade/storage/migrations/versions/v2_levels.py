"""Uploaded levels."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "levels",
        sa.Column("id", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("family", "title", "blurb")),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("description", "pictures", "par")),
        sa.Column("added_at", sa.Double, nullable=False),
    )
