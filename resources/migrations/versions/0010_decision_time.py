"""When a task was accepted or discarded, from which its time in the history counts."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("task", sa.Column("decided_at", sa.Float()))
