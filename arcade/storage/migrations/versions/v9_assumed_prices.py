"""Whether a run's cost rests on an assumed price. No earlier run's does."""

import sqlalchemy as sa
from alembic import op

revision = "9"
down_revision = "8"


def upgrade() -> None:
    op.add_column("runs", sa.Column("cost_at_most", sa.Boolean, nullable=False, server_default=sa.false()))
