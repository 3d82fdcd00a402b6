"""Tasks keep their order and a default budget. Routines keep the defaults that they were made under."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("task", sa.Column("default_budget", sa.Float()))
    op.add_column("task", sa.Column("order", sa.JSON()))
    op.add_column("routine", sa.Column("defaults", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("routine", sa.Column("failed_runs", sa.JSON(), nullable=False, server_default="[]"))
    # A routine on branches has always had its base in its order.
    op.execute(
        """UPDATE routine SET defaults = json_object(
            'check', json_array(),
            'defaultBudget', 0,
            'delivery', CASE WHEN json_extract("order", '$.base') IS NULL THEN 'in-place' ELSE 'branch' END
        )"""
    )
