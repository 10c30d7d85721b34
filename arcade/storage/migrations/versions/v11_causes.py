"""What trace format 2 adds to the index of runs. Earlier runs' causes and counts stay unknown."""

import sqlalchemy as sa
from alembic import op

from arcade.journal.paths import file_name, model_name

revision = "11"
down_revision = "10"


def upgrade() -> None:
    op.add_column("runs", sa.Column("format", sa.Integer, nullable=False, server_default="1"))
    op.add_column("runs", sa.Column("agent_kind", sa.Text, nullable=False, server_default="model"))
    op.add_column("runs", sa.Column("cause", sa.Text))
    op.add_column("runs", sa.Column("cut_offs", sa.Integer))
    op.add_column("runs", sa.Column("faults", sa.Integer))
    op.add_column("runs", sa.Column("carried_usd", sa.Double))
    op.execute("UPDATE runs SET agent_kind = agent WHERE agent IN ('planner', 'external')")
    # A level from a file was named by its path, and so was a local model.
    for table, name, marked, shortened in (
        ("runs", "level", "%#%", file_name),
        ("sweep_levels", "id", "%#%", file_name),
        ("runs", "agent", "%:%", model_name),
    ):
        rows = sa.table(table, column := sa.column(name, sa.Text))
        for old in op.get_bind().scalars(sa.select(column).where(column.like(marked)).distinct()).all():
            if (new := shortened(old)) != old:
                op.execute(sa.update(rows).where(column == old).values({name: new}))
