"""The audit log. Each entry's hash covers the one before it, so a change or a gap breaks the chain."""

import hashlib
import json
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import sqlalchemy as sa

from mergeops.secrets.redactor import Redactor
from mergeops.store.counters import Counters
from mergeops.store.database import Database
from mergeops.store.schema import audit, audit_head


@dataclass(frozen=True)
class AuditEntry:
    seq: int
    key: str
    at: str
    thread: str
    kind: str
    data: str
    """JSON, kept as the text that was hashed."""
    previous: str
    hash: str

    def computed_hash(self) -> str:
        fields = [self.seq, self.key, self.at, self.thread, self.kind, self.data, self.previous]
        return hashlib.sha256(json.dumps(fields, separators=(",", ":")).encode()).hexdigest()


@dataclass(frozen=True)
class ChainStatus:
    entries: int
    head: str
    problem: str | None = None


def verify_chain(entries: Iterable[AuditEntry]) -> ChainStatus:
    count, head = 0, ""
    for entry in entries:
        if entry.seq != count + 1:
            return ChainStatus(count, head, f"entry {count + 1} is missing")
        if entry.previous != head or entry.hash != entry.computed_hash():
            return ChainStatus(count, head, f"entry {entry.seq} was altered")
        count, head = entry.seq, entry.hash
    return ChainStatus(count, head)


class AuditLog:
    def __init__(self, database: Database, redactor: Redactor) -> None:
        self._database = database
        self._redactor = redactor
        self._lock = threading.Lock()
        self._latest: AuditEntry | None = None

    def append(self, thread: str, request: str, kind: str, **data: object) -> None:
        """Appends an entry, unless a retry of the same request already appended this very one."""
        text = json.dumps(self._redactor.json({"request": request, **data}), sort_keys=True)
        key = hashlib.sha256(f"{kind} {text}".encode()).hexdigest()
        with self._lock:
            while not (entry := self._put_after(self._latest or self._last(), key, thread, kind, text)):
                if self._holds(key):
                    return
                # Another process took that place.
                self._latest = None
            self._latest = entry
        Counters(self._database).add_audited(kind, data)

    def entries(self, thread: str | None = None) -> Iterator[AuditEntry]:
        query = audit.select().where(audit.c.thread == thread if thread else sa.true()).order_by(audit.c.seq)
        with self._database.transaction() as connection:
            for row in connection.execute(query.execution_options(yield_per=500)):
                yield AuditEntry(*row)

    def verify(self) -> ChainStatus:
        """A trigger keeps the last entry's place and hash in `audit_head`, which shows a tail that was cut off."""
        at_head = sa.select(audit.c.hash).where(audit.c.seq == audit_head.c.seq).scalar_subquery().label("found")
        is_behind = sa.exists().where(audit.c.seq > audit_head.c.seq).label("is_behind")
        head = self._database.rows(sa.select(audit_head, at_head, is_behind))[0]
        verdict = verify_chain(self.entries())
        if verdict.problem:
            return verdict
        if (head.found or "") != head.hash:
            return replace(verdict, problem=f"the log should reach entry {head.seq}, with the hash {head.hash}")
        if head.is_behind:
            return replace(verdict, problem="the database lacks the trigger move_audit_head; restore a whole backup")
        return verdict

    def _put_after(self, last: AuditEntry | None, key: str, thread: str, kind: str, text: str) -> AuditEntry | None:
        """None if its place or its key is taken."""
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        entry = AuditEntry(
            last.seq + 1 if last else 1, key, now, thread, kind, text, last.hash if last else "", hash=""
        )
        entry = replace(entry, hash=entry.computed_hash())
        return entry if self._database.write(self._database.insert_new(audit), vars(entry)) else None

    def _holds(self, key: str) -> bool:
        return self._database.scalar(sa.select(audit.c.seq).where(audit.c.key == key)) is not None

    def _last(self) -> AuditEntry | None:
        row = next(iter(self._database.rows(audit.select().order_by(audit.c.seq.desc()).limit(1))), None)
        return AuditEntry(*row) if row else None
