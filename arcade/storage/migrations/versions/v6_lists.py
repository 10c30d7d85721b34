"""An index for each filter of a list of runs."""

from alembic import op

revision = "6"
down_revision = "5"


def upgrade() -> None:
    op.drop_index("runs_published")
    filters = ("published", "mode", "outcome", "family", "agent", "level", "parent")
    for first in filters:
        others = [name for name in filters if name != first]
        op.create_index(f"runs_by_{first}", "runs", [first, "started_at", "id", *others])
