"""What a task's agent was given. Of stored tasks, that is not known."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("task", sa.Column("guidance", sa.JSON(), nullable=False, server_default="[]"))
