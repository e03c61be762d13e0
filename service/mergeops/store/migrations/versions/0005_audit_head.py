"""The audit log's head moves in the statement that adds an entry."""

from alembic import op

revision = "0005"
down_revision = "0004"

MOVE = "UPDATE audit_head SET seq = NEW.seq, hash = NEW.hash WHERE seq < NEW.seq"
TRIGGER = "CREATE TRIGGER move_audit_head AFTER INSERT ON audit FOR EACH ROW"


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        op.execute(f"{TRIGGER} BEGIN {MOVE}; END")
        return
    op.execute(
        f"CREATE FUNCTION move_audit_head() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN {MOVE}; RETURN NULL; END'"
    )
    op.execute(f"{TRIGGER} EXECUTE FUNCTION move_audit_head()")
