"""The audit log's head moves in the statement that adds an entry."""

from alembic import op

revision = "0005"
down_revision = "0004"

MOVE = "UPDATE audit_head SET seq = NEW.seq, hash = NEW.hash WHERE seq < NEW.seq"
TRIGGER = "CREATE TRIGGER move_audit_head AFTER INSERT ON audit FOR EACH ROW"
# Restoring an earlier dump over this database drops the trigger, but leaves its function.
FUNCTION = "CREATE OR REPLACE FUNCTION move_audit_head() RETURNS trigger LANGUAGE plpgsql"
CATCH_UP = (
    "UPDATE audit_head SET (seq, hash) = (SELECT seq, hash FROM audit ORDER BY seq DESC LIMIT 1)"
    " WHERE seq < (SELECT max(seq) FROM audit)"
)


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        op.execute(f"{TRIGGER} BEGIN {MOVE}; END")
    else:
        op.execute(f"{FUNCTION} AS 'BEGIN {MOVE}; RETURN NULL; END'")
        op.execute(f"{TRIGGER} EXECUTE FUNCTION move_audit_head()")
    # Without the trigger, a crash could leave the head behind.
    op.execute(CATCH_UP)
