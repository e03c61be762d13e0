"""Events that were acknowledged to GitHub, and how far each has got."""

import time
from collections.abc import Sequence
from itertools import cycle, islice
from typing import Literal, NamedTuple

import sqlalchemy as sa

from mergeops.store.database import Store
from mergeops.store.schema import events

State = Literal["received", "queued", "done", "failed"]
IS_OPEN = (events.c.state == "received") | (events.c.state == "queued")


class StoredEvent(NamedTuple):
    id: int
    key: str
    received_at: float
    job: str


class EventStatus(NamedTuple):
    event: StoredEvent
    is_open: bool
    is_seen: bool
    due_at: float
    """0 unless it was postponed. Each postponement gives it a new one."""
    failing_since: float | None


STANDINGS = sa.select(
    *events.c[StoredEvent._fields], IS_OPEN, *events.c["is_seen", "due_at", "failing_since"]
).order_by(events.c.id)
# These run for every event, or many times a second, and building one costs more than running it.
BY_KEY = STANDINGS.where(events.c.key == sa.bindparam("key"))
DUE = STANDINGS.where(events.c.state == "received", events.c.due_at <= sa.bindparam("now")).limit(sa.bindparam("most"))
CHANGE = events.update().where(events.c.key == sa.bindparam("of"))
MARK = events.update().where(events.c.key.in_(sa.bindparam("keys")), IS_OPEN)
LAST_AHEAD = sa.select(sa.func.max(events.c.due_at)).where(
    events.c.waits_in == sa.bindparam("lane"), events.c.id < sa.bindparam("id")
)


class Inbox(Store):
    def add(self, jobs: Sequence[tuple[str, str]]) -> None:
        """Stores (key, job) pairs in one transaction. A key that is already there is a redelivery."""
        rows = [{"key": key, "job": job, "received_at": time.time(), "state": "received"} for key, job in jobs]
        with self._database.writing() as connection:
            connection.execute(self._database.insert_new(events), rows)

    def standing(self, key: str) -> EventStatus:
        return self._select(BY_KEY, key=key)[0]

    def holds(self, key: str) -> bool:
        return bool(self._select(BY_KEY, key=key))

    def holds_any(self, key_prefix: str) -> bool:
        matching = sa.select(events.c.key).where(events.c.key.startswith(key_prefix, autoescape=True))
        return self._database.scalar(matching.limit(1)) is not None

    def received(self, limit: int = 200) -> list[StoredEvent]:
        return [each.event for each in self.due(limit)]

    def due(self, limit: int = 200) -> list[EventStatus]:
        return self._select(DUE, now=time.time(), most=limit)

    def unseen(self, before: float, limit: int = 50) -> list[StoredEvent]:
        waiting = (events.c.state == "queued") & ~events.c.is_seen & (events.c.received_at < before)
        return [each.event for each in self._select(STANDINGS.where(waiting).limit(limit))]

    def mark_seen(self, key: str) -> None:
        self._database.write(CHANGE, {"of": key, "is_seen": True})

    def mark(self, keys: Sequence[str], state: State) -> bool:
        """False if all had ended already."""
        return bool(self._database.write(MARK, {"keys": keys, "state": state, "waits_in": None}))

    def mark_queued(self, submitted: Sequence[EventStatus]) -> None:
        """But not one that has run meanwhile, and was postponed again."""
        # Each connection keeps a compiled statement for every length of list, so pad it to a power of two.
        padded = islice(cycle(submitted), 1 << (len(submitted) - 1).bit_length())
        unchanged = sa.tuple_(events.c.id, events.c.due_at).in_([(each.event.id, each.due_at) for each in padded])
        self._database.write(events.update().where(events.c.state == "received", unchanged).values(state="queued"))

    def offer_again(self) -> None:
        """For queues that were lost, as by a restore. Those that still have an event ignore it."""
        self._database.write(events.update().where(events.c.state == "queued").values(state="received"))

    def mark_verifying(self, key: str) -> None:
        """It has left its lane."""
        self._database.write(CHANGE, {"of": key, "is_verifying": True, "waits_in": None})

    def postpone(self, key: str, lane: str, due_at: float, failing_since: float | None = None) -> None:
        """Takes it off the queues until then. It keeps its place in the lane."""
        waits_in = sa.case((events.c.is_verifying, None), else_=lane)
        postponed = {"state": "received", "due_at": due_at, "waits_in": waits_in, "failing_since": failing_since}
        self._database.write(events.update().where(events.c.key == key, IS_OPEN).values(postponed))

    def postponed_ahead(self, event: StoredEvent, lane: str) -> float | None:
        """When the last is due of those that were postponed, have not ended, and come before it in the lane."""
        return self._database.scalar(LAST_AHEAD, {"lane": lane, "id": event.id})

    def forget(self, key: str) -> None:
        """Drops the text of an event that asked for nothing. Its key stays, to recognise a redelivery."""
        self._database.write(CHANGE, {"of": key, "state": "done", "job": "", "waits_in": None})

    def counts(self) -> dict[str, int]:
        rows = self._database.rows(sa.select(events.c.state, sa.func.count()).group_by(events.c.state))
        return {state: count for state, count in rows}  # noqa: C416

    def oldest_seconds(self) -> float:
        """The age of the oldest that waits or runs. Verification is left out, as it is meant to take long."""
        oldest = sa.select(sa.func.min(events.c.received_at)).where(IS_OPEN, ~events.c.is_verifying)
        received_at: float | None = self._database.scalar(oldest)
        return max(time.time() - received_at, 0) if received_at else 0

    def _select(self, query: sa.Executable, **values: object) -> list[EventStatus]:
        return [EventStatus(StoredEvent(*row[:4]), *row[4:]) for row in self._database.rows(query, values)]
