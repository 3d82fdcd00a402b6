"""A task may work on a branch, and its work is reviewed. Checks' results are remembered."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("task", sa.Column("workdir", sa.String()))
    op.add_column("task", sa.Column("branch", sa.JSON()))
    op.add_column("task", sa.Column("notes", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("task", sa.Column("review", sa.String(), nullable=False, server_default="pending"))
    op.create_index("ix_task_review", "task", ["review"])
    op.create_index("ix_task_workdir", "task", ["workdir"])
    op.create_table(
        "checkrun",
        sa.Column("key", sa.String(), primary_key=True),
        sa.Column("at", sa.Float(), nullable=False),
        sa.Column("result", sa.JSON(), nullable=False),
    )
    # What had finished before there were reviews counts as reviewed.
    op.execute(
        """UPDATE task SET review =
        CASE WHEN rolled_back OR started_at IS NULL THEN 'discarded' ELSE 'accepted' END
        WHERE status IN ('done', 'failed', 'cancelled')"""
    )
