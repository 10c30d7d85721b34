"""Outside agents' names, and what ranks their runs. Earlier runs have no name, so they need none of it."""

import sqlalchemy as sa
from alembic import op

revision = "8"
down_revision = "7"


def upgrade() -> None:
    op.add_column("runs", sa.Column("agent_name", sa.Text))
    op.add_column("runs", sa.Column("refused", sa.Integer))
    op.add_column("runs", sa.Column("assisted", sa.Boolean))
    op.create_index("runs_by_agent_name", "runs", ["agent_name"])
