"""The merges whose receipts are still open. One that waits is only a row, with the time of its next look."""

from typing import NamedTuple

import sqlalchemy as sa

from mergeops.store.database import Store
from mergeops.store.schema import watches

DUE = (
    sa.select(*watches.c["thread", "owner", "record"])
    .where(watches.c.due_at <= sa.bindparam("now"))
    .order_by(watches.c.due_at)
)
# It runs every second.
FIRST_DUE = sa.select(sa.func.min(watches.c.due_at))
IS_OWN = (watches.c.thread == sa.bindparam("of")) & (watches.c.owner == sa.bindparam("by"))
CHANGE = watches.update().where(IS_OWN)


class StoredWatch(NamedTuple):
    thread: str
    owner: str
    """The job that began it. Once another has begun the watch anew, what a look at the old one found is dropped."""
    record: str


class Watches(Store):
    def begin(self, watch: StoredWatch) -> None:
        """It is due at once. A retry of the same job changes nothing."""
        fresh = {"owner": watch.owner, "record": watch.record, "due_at": 0}
        insert = self._database.upsert(watches).values(thread=watch.thread, **fresh)
        is_anew = watches.c.owner != watch.owner
        self._database.write(insert.on_conflict_do_update(index_elements=["thread"], set_=fresh, where=is_anew))

    def is_any_due(self, now: float) -> bool:
        first = self._database.scalar(FIRST_DUE)
        return first is not None and first <= now

    def due(self, now: float) -> list[StoredWatch]:
        return [StoredWatch(*row) for row in self._database.rows(DUE, {"now": now})]

    def save(self, watch: StoredWatch, due_at: float) -> None:
        self._database.write(CHANGE, {"of": watch.thread, "by": watch.owner, "record": watch.record, "due_at": due_at})

    def end(self, watch: StoredWatch) -> None:
        self._database.write(watches.delete().where(IS_OWN), {"of": watch.thread, "by": watch.owner})

    def count(self) -> int:
        return self._database.scalar(sa.select(sa.func.count()).select_from(watches)) or 0
