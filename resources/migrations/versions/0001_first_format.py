"""The first format."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "attempt",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("task_id", sa.String(), nullable=False),
        sa.Column("started_at", sa.Float(), nullable=False),
        sa.Column("ended_at", sa.Float()),
        sa.Column("outcome", sa.String()),
        sa.Column("detail", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_attempt_ended_at", "attempt", ["ended_at"])
    op.create_index("ix_attempt_task_id", "attempt", ["task_id"])
    op.create_table(
        "batch",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("date", sa.String(), nullable=False),
        sa.Column("summed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_batch_date", "batch", ["date"])
    op.create_index("ix_batch_summed", "batch", ["summed"])
    op.create_table(
        "entry",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.String(), nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("data", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_entry_run_id", "entry", ["run_id"])
    op.create_table(
        "folderrun",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("folder", sa.String(), nullable=False),
        sa.Column("contract", sa.JSON(), nullable=False),
        sa.Column("owns_folder", sa.Boolean(), nullable=False),
        sa.Column("opened_at", sa.Float(), nullable=False),
        sa.Column("closed_at", sa.Float()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_folderrun_folder", "folderrun", ["folder"])
    op.create_table(
        "mark",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("value", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "report",
        sa.Column("date", sa.String(), nullable=False),
        sa.Column("generated_at", sa.Float(), nullable=False),
        sa.Column("unread", sa.Boolean(), nullable=False),
        sa.Column("summary", sa.JSON(), nullable=False),
        sa.Column("per_task", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("date"),
    )
    op.create_table(
        "request",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("task_id", sa.String()),
        sa.Column("provider", sa.String(), nullable=False),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("currency", sa.String(), nullable=False),
        sa.Column("stored_key", sa.Boolean(), nullable=False),
        sa.Column("deferred", sa.Boolean(), nullable=False),
        sa.Column("started_at", sa.Float(), nullable=False),
        sa.Column("ended_at", sa.Float()),
        sa.Column("batch", sa.Integer()),
        sa.Column("status", sa.Integer()),
        sa.Column("uncached_input", sa.Integer()),
        sa.Column("cache_read", sa.Integer()),
        sa.Column("cache_write", sa.Integer()),
        sa.Column("output", sa.Integer()),
        sa.Column("cost", sa.Integer()),
        sa.Column("saved", sa.Integer()),
        sa.Column("surcharge", sa.Integer()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_request_batch", "request", ["batch"])
    op.create_table(
        "task",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.Column("prompt", sa.String(), nullable=False),
        sa.Column("folder", sa.String(), nullable=False),
        sa.Column("continues", sa.Boolean(), nullable=False),
        sa.Column("agent", sa.String(), nullable=False),
        sa.Column("provider", sa.String(), nullable=False),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("priority", sa.Integer(), nullable=False),
        sa.Column("position", sa.Float(), nullable=False),
        sa.Column("not_before", sa.Float()),
        sa.Column("time_limit_s", sa.Float()),
        sa.Column("takes_snapshots", sa.Boolean(), nullable=False),
        sa.Column("contract", sa.JSON(), nullable=False),
        sa.Column("instructions", sa.JSON(), nullable=False),
        sa.Column("preflight", sa.JSON()),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("outcome", sa.String()),
        sa.Column("detail", sa.String(), nullable=False),
        sa.Column("last_error", sa.String()),
        sa.Column("answer", sa.String(), nullable=False),
        sa.Column("verdict", sa.String()),
        sa.Column("started_at", sa.Float()),
        sa.Column("ended_at", sa.Float()),
        sa.Column("reported", sa.Boolean(), nullable=False),
        sa.Column("rolled_back", sa.Boolean(), nullable=False),
        sa.Column("seen", sa.Boolean(), nullable=False),
        sa.Column("session_id", sa.String()),
        sa.Column("message", sa.String(), nullable=False),
        sa.Column("message_answered", sa.Boolean(), nullable=False),
        sa.Column("retries", sa.Integer(), nullable=False),
        sa.Column("continuations", sa.Integer(), nullable=False),
        sa.Column("repairs", sa.Integer(), nullable=False),
        sa.Column("run_s", sa.Float(), nullable=False),
        sa.Column("next_retry_at", sa.Float()),
        sa.Column("busy_since", sa.Float()),
        sa.Column("run_now_at", sa.Float()),
        sa.Column("through_until", sa.Float()),
        sa.Column("pause_wanted", sa.Boolean(), nullable=False),
        sa.Column("keeps_folder", sa.Boolean(), nullable=False),
        sa.Column("refused_key", sa.String()),
        sa.Column("asked_for", sa.String()),
        sa.Column("allowed", sa.String()),
        sa.Column("currency", sa.String(), nullable=False),
        sa.Column("requests", sa.Integer(), nullable=False),
        sa.Column("unknown_requests", sa.Integer(), nullable=False),
        sa.Column("unmetered", sa.Boolean(), nullable=False),
        sa.Column("uncached_input", sa.Integer(), nullable=False),
        sa.Column("cache_read", sa.Integer(), nullable=False),
        sa.Column("cache_write", sa.Integer(), nullable=False),
        sa.Column("output", sa.Integer(), nullable=False),
        sa.Column("cost", sa.Integer(), nullable=False),
        sa.Column("saved", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_task_ended_at", "task", ["ended_at"])
    op.create_index("ix_task_keeps_folder", "task", ["keeps_folder"])
    op.create_index("ix_task_position", "task", ["position"])
    op.create_index("ix_task_reported", "task", ["reported"])
    op.create_index("ix_task_status", "task", ["status"])
