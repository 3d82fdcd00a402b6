"""A task that is done has a result, and its answers are kept in its journal."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

LAST_COUNT_OF_CHANGES = """(SELECT json_extract(data, '$.total') FROM entry
    WHERE run_id = task.id AND kind = 'changes' ORDER BY id DESC LIMIT 1)"""


def upgrade() -> None:
    op.add_column("task", sa.Column("answers", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("task", sa.Column("result", sa.String()))
    op.add_column("task", sa.Column("tally", sa.JSON()))
    op.add_column("task", sa.Column("was_refused", sa.Boolean(), nullable=False, server_default="0"))
    op.add_column("task", sa.Column("last_look", sa.JSON()))
    op.add_column("task", sa.Column("earlier_run_s", sa.Float(), nullable=False, server_default="0"))
    op.add_column("task", sa.Column("was_retried", sa.Boolean(), nullable=False, server_default="0"))
    op.execute(
        f"""UPDATE task SET result =
        CASE WHEN {LAST_COUNT_OF_CHANGES} = 0 AND NOT rolled_back THEN 'no_change' ELSE 'changed' END
        WHERE status = 'done'"""
    )
    op.execute(
        """INSERT INTO entry (run_id, at, kind, data)
        SELECT id, coalesce(ended_at, started_at, created_at), 'message',
            json_object('role', 'answer', 'text', answer)
        FROM task WHERE answer != ''"""
    )
