"""A task's evidence. Stored tasks have none, and keep their verdict."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("task", sa.Column("evidence", sa.JSON()))
    op.add_column("task", sa.Column("doubts_sent", sa.Boolean(), nullable=False, server_default=sa.false()))
