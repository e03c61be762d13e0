"""Postponed events, leases, tallies, and the ages that retention goes by."""

import time

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("events", sa.Column("due_at", sa.Double, nullable=False, server_default="0"))
    op.add_column("events", sa.Column("failing_since", sa.Double))
    op.add_column("events", sa.Column("waits_in", sa.Text))
    for name in ("is_seen", "is_verifying"):
        op.add_column("events", sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_index("ix_events_waits_in", "events", ["waits_in"])
    # What is already stored counts as new, so an upgrade deletes nothing.
    for table in ("questions", "effects"):
        op.add_column(table, sa.Column("at", sa.Double))
        op.execute(sa.table(table, sa.column("at")).update().values(at=time.time()))
    op.create_table(
        "leases",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("holder", sa.Text, nullable=False),
        sa.Column("until", sa.Double, nullable=False),
    )
    op.create_table(
        "tallies",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("label", sa.Text, primary_key=True),
        sa.Column("total", sa.Double, nullable=False),
    )
