"""The merges whose receipts are still open."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    # Restoring an earlier dump over this database leaves the table, and sets the revision back.
    op.drop_table("watches", if_exists=True)
    op.create_table(
        "watches",
        sa.Column("thread", sa.Text, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("due_at", sa.Double, nullable=False, index=True),
        sa.Column("record", sa.Text, nullable=False),
    )
