"""What was used of a limited resource, and when. It is stored so that a restart renews no allowance."""

import secrets

import sqlalchemy as sa

from mergeops.store.database import Store
from mergeops.store.schema import usage

LONGEST_WINDOW_SECONDS = 24 * 3600


class Usage(Store):
    def within(self, resource: str, seconds: float, now: float) -> float:
        total = sa.select(sa.func.sum(usage.c.amount)).where(usage.c.resource == resource, usage.c.at > now - seconds)
        return float(self._database.scalar(total) or 0)

    def add(self, resource: str, now: float, amount: float = 1, key: str | None = None) -> None:
        """A key is counted once."""
        row = {"resource": resource, "key": key or secrets.token_hex(8), "at": now, "amount": amount}
        self._database.write(self._database.insert_new(usage).values(row))
        self._database.write(usage.delete().where(usage.c.at < now - LONGEST_WINDOW_SECONDS))

    def correct(self, resource: str, key: str, amount: float) -> None:
        self._database.write(usage.update().filter_by(resource=resource, key=key).values(amount=amount))
