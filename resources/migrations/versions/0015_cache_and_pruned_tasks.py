"""A task's use of its provider's cache, and what the reports keep of a pruned task."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("task", sa.Column("reports_cache", sa.Boolean(), nullable=False, server_default="0"))
    op.add_column("task", sa.Column("cache_misses", sa.JSON(), nullable=True))
    op.execute("UPDATE task SET reports_cache = 1 WHERE cache_read OR cache_write")
    op.create_table(
        "prunedtask",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("spent_on", sa.String(), nullable=False),
        sa.Column("review", sa.String(), nullable=False),
        sa.Column("rolled_back", sa.Boolean(), nullable=False),
        sa.Column("currency", sa.String(), nullable=False),
        sa.Column("costs", sa.JSON(), nullable=False),
    )
