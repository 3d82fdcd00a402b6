"""Routines, and a task's attachments."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("task", sa.Column("attachments", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("task", sa.Column("routine_id", sa.String()))
    op.create_index("ix_task_routine_id", "task", ["routine_id"])
    op.create_table(
        "routine",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.Column("order", sa.JSON(), nullable=False),
        sa.Column("environment", sa.JSON(), nullable=False),
        sa.Column("every", sa.String(), nullable=False),
        sa.Column("first_period", sa.String(), nullable=False),
        sa.Column("last_period", sa.String(), nullable=False),
        sa.Column("paused", sa.Boolean(), nullable=False),
        sa.Column("runs", sa.Integer(), nullable=False),
        sa.Column("last_task_id", sa.String()),
        sa.Column("skipped", sa.JSON()),
    )
