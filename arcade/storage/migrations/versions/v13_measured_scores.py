"""A trial's score held its run's estimates along with the measured cost. Now it holds the measured cost alone."""

import sqlalchemy as sa
from alembic import op

revision = "13"
down_revision = "12"


def upgrade() -> None:
    trials = sa.table("trials", sa.column("sweep"), sa.column("number"), sa.column("run"), sa.column("score", sa.JSON))
    runs = sa.table("runs", sa.column("id"), sa.column("cost_usd", sa.Double), sa.column("estimated_usd", sa.Double))
    estimated = sa.select(trials, runs.c.cost_usd).join(runs, runs.c.id == trials.c.run).where(runs.c.estimated_usd > 0)
    for row in op.get_bind().execute(estimated).all():
        if row.score:
            this = sa.update(trials).where(trials.c.sweep == row.sweep, trials.c.number == row.number)
            op.get_bind().execute(this.values(score=row.score | {"cost_usd": row.cost_usd}))
