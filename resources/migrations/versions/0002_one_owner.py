"""A task names the attempt that holds it, the kind of its next message, and its environment."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

ROLLED_BACK = "Your earlier changes were rolled back, so the folder is as it was before you began.\n\n"
PERMISSION = "The user now allows this outside the sandbox, once: "
FAILED_CHECK = "The work is not accepted yet."


def upgrade() -> None:
    op.add_column("task", sa.Column("attempt_id", sa.String()))
    op.add_column("task", sa.Column("message_kind", sa.String(), nullable=False, server_default="prompt"))
    for flag in ("message_sent", "rollback_untold", "terms_untold"):
        op.add_column("task", sa.Column(flag, sa.Boolean(), nullable=False, server_default="0"))
    op.add_column("task", sa.Column("left_open_at", sa.Float()))
    op.add_column("task", sa.Column("environment", sa.JSON(), nullable=False, server_default="{}"))
    op.create_index("ix_task_left_open_at", "task", ["left_open_at"])

    run(
        """UPDATE task SET attempt_id = (
            SELECT id FROM attempt WHERE task_id = task.id AND ended_at IS NULL ORDER BY started_at DESC
        ) WHERE status = 'running'"""
    )
    # A run-now whose attempt is over is used up.
    run(
        """UPDATE task SET run_now_at = NULL WHERE status != 'running'
        AND EXISTS (SELECT 1 FROM attempt WHERE task_id = task.id AND ended_at > task.run_now_at)"""
    )
    name_the_messages()


def name_the_messages() -> None:
    """The first format told the kind of a message by its text alone."""
    run(
        """UPDATE task SET message_kind = CASE
            WHEN instr(message, prompt) = 1 THEN 'prompt'
            WHEN message = :rolled_back || prompt THEN 'prompt_again'
            WHEN instr(message, :permission) = 1 THEN 'permission'
            WHEN instr(message, :failed_check) = 1 THEN 'failed_check'
            ELSE 'reply' END""",
        rolled_back=ROLLED_BACK,
        permission=PERMISSION,
        failed_check=FAILED_CHECK,
    )
    run(
        """UPDATE task SET message = substr(message, length(:note) + 1),
        rollback_untold = NOT message_answered
        WHERE message_kind != 'prompt' AND instr(message, :note) = 1""",
        note=ROLLED_BACK,
    )
    run("UPDATE task SET message_sent = message_answered OR (message_kind = 'prompt' AND requests > 0)")


def run(statement: str, **values: str) -> None:
    op.get_bind().execute(sa.text(statement), values)
