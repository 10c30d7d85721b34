"""Whether a person, an agent or both played a run from outside."""

import sqlalchemy as sa
from alembic import op

revision = "16"
down_revision = "15"


def upgrade() -> None:
    op.add_column("runs", sa.Column("played_by", sa.Text))
    # Inside a text these quotes would be escaped, so only an event's own field matches.
    acted = "EXISTS (SELECT 1 FROM events WHERE events.run = runs.id AND events.json LIKE :{})"
    update = sa.text(
        f"""UPDATE runs SET played_by = CASE
            WHEN agent_name IS NULL AND NOT {acted.format("agent")} THEN 'person'
            WHEN {acted.format("person")} THEN 'both'
            ELSE 'agent' END
        WHERE agent_kind = 'external'"""
    )
    op.execute(update.bindparams(agent='%"by":"agent"%', person='%"by":"person"%'))
