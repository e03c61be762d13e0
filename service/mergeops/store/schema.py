"""The tables as of the latest migration. A test keeps the two equal."""

import time

import sqlalchemy as sa

REVISION = "0006"

metadata = sa.MetaData()

events = sa.Table(
    "events",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("key", sa.Text, nullable=False, unique=True),
    sa.Column("received_at", sa.Double, nullable=False),
    sa.Column("state", sa.Text, nullable=False, index=True),
    sa.Column("job", sa.Text, nullable=False),
    sa.Column("due_at", sa.Double, nullable=False, server_default="0"),
    sa.Column("failing_since", sa.Double),
    # The lane, from the first postponement until the event leaves it.
    sa.Column("waits_in", sa.Text, index=True),
    sa.Column("is_seen", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("is_verifying", sa.Boolean, nullable=False, server_default=sa.false()),
)

questions = sa.Table(
    "questions",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("key", sa.Text, nullable=False, unique=True),
    sa.Column("thread", sa.Text, nullable=False, index=True),
    sa.Column("question", sa.Text, nullable=False),
    sa.Column("answer", sa.Text),
    sa.Column("at", sa.Double, default=time.time),
)

turns = sa.Table(
    "turns",
    metadata,
    sa.Column("question_key", sa.Text, sa.ForeignKey("questions.key"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("turn", sa.Text, nullable=False),
)

effects = sa.Table(
    "effects",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("owner", sa.Text, nullable=False),
    sa.Column("marker", sa.Text, nullable=False),
    sa.Column("result", sa.Text),
    sa.Column("at", sa.Double, default=time.time),
)

audit = sa.Table(
    "audit",
    metadata,
    sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("key", sa.Text, nullable=False, unique=True),
    sa.Column("at", sa.Text, nullable=False),
    sa.Column("thread", sa.Text, nullable=False, index=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("data", sa.Text, nullable=False),
    sa.Column("previous", sa.Text, nullable=False),
    sa.Column("hash", sa.Text, nullable=False),
)

# One row, which shows when entries were cut from the end. A trigger moves it to each new entry.
audit_head = sa.Table(
    "audit_head",
    metadata,
    sa.Column("seq", sa.Integer, nullable=False),
    sa.Column("hash", sa.Text, nullable=False),
)

plans = sa.Table(
    "plans",
    metadata,
    sa.Column("repo", sa.Text, primary_key=True),
    sa.Column("plan_id", sa.Text, primary_key=True),
    sa.Column("record", sa.Text, nullable=False),
)

plan_checks = sa.Table(
    "plan_checks",
    metadata,
    sa.Column("repo", sa.Text, primary_key=True),
    sa.Column("commit", sa.Text, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False),
)

watches = sa.Table(
    "watches",
    metadata,
    sa.Column("thread", sa.Text, primary_key=True),
    sa.Column("owner", sa.Text, nullable=False),
    sa.Column("due_at", sa.Double, nullable=False, index=True),
    sa.Column("record", sa.Text, nullable=False),
)

alert_groups = sa.Table(
    "alert_groups",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("due_at", sa.Double, index=True),
    sa.Column("alerts", sa.Text, nullable=False),
    sa.Column("response", sa.Text),
)

alert_storms = sa.Table(
    "alert_storms",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("repo", sa.Text, nullable=False),
    sa.Column("joined_at", sa.Double, nullable=False),
    sa.Column("due_at", sa.Double, index=True),
    sa.Column("storm", sa.Text, nullable=False),
)

usage = sa.Table(
    "usage",
    metadata,
    sa.Column("resource", sa.Text, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("amount", sa.Double, nullable=False),
)

leases = sa.Table(
    "leases",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("holder", sa.Text, nullable=False),
    sa.Column("until", sa.Double, nullable=False),
)

tallies = sa.Table(
    "tallies",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("label", sa.Text, primary_key=True),
    sa.Column("total", sa.Double, nullable=False),
)
