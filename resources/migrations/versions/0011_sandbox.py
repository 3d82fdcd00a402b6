"""What a task's sandbox refused and what the user opened for it, in place of leave to run outside."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    for name in ("denied", "opened"):
        op.add_column("task", sa.Column(name, sa.JSON(), nullable=False, server_default="[]"))
    with op.batch_alter_table("task") as task:
        task.drop_column("asked_for")
        task.drop_column("allowed")
