"""Estimates, for requests that no tariff prices."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    for name in ("estimated_cost", "estimated_saving"):
        op.add_column("request", sa.Column(name, sa.Integer()))
    for name in ("estimated_requests", "estimated_cost", "estimated_saving"):
        op.add_column("task", sa.Column(name, sa.Integer(), nullable=False, server_default="0"))
