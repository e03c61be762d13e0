"""Claims that end by themselves unless they are renewed. They go by the database's clock, which all replicas share."""

import sqlalchemy as sa

from mergeops.store.database import Database
from mergeops.store.schema import leases


class Leases:
    def __init__(self, database: Database) -> None:
        self._database, self._now = database, database.now
        self._left = sa.select(leases.c.until - self._now).where(leases.c.name == sa.bindparam("name"))

    def take(self, name: str, holder: str, seconds: float) -> bool:
        """False while someone else holds it."""
        claim = {"holder": holder, "until": self._now + seconds}
        is_free = (leases.c.until <= self._now) | (leases.c.holder == holder)
        insert = self._database.upsert(leases).values(name=name, **claim)
        taking = insert.on_conflict_do_update(index_elements=["name"], set_=claim, where=is_free)
        return bool(self._database.write(taking))

    def renew(self, holder: str, seconds: float) -> bool:
        """All of the holder's. False if they have lapsed, for others may have acted on that."""
        held = leases.update().where(leases.c.holder == holder, leases.c.until > self._now)
        return bool(self._database.write(held.values(until=self._now + seconds)))

    def release(self, holder: str) -> None:
        self._database.write(leases.delete().where((leases.c.holder == holder) | (leases.c.until <= self._now)))

    def holders(self, prefix: str) -> dict[str, str]:
        """By the name of the lease."""
        held = sa.select(leases).where(leases.c.name.startswith(prefix, autoescape=True), leases.c.until > self._now)
        with self._database.reading() as connection:
            return {row.name: row.holder for row in connection.execute(held)}

    def seconds_left(self, name: str) -> float:
        with self._database.reading() as connection:
            left = connection.scalar(self._left, {"name": name})
        return max(float(left or 0), 0)
