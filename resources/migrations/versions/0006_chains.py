"""A task may come after others, be one of several tries, and want a second opinion."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("task", sa.Column("after", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("task", sa.Column("group_id", sa.String()))
    op.add_column("task", sa.Column("opinion", sa.JSON()))
    op.create_index("ix_task_group_id", "task", ["group_id"])
