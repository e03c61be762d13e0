"""Claims that end by themselves unless they are renewed: a worker's claim to be alive, and GitHub's demand to wait.

They go by the database's clock, which all replicas share.
"""

from collections.abc import Callable
from typing import TypeVar

import sqlalchemy as sa

from mergeops.core.errors import RateLimitError
from mergeops.store.database import Database
from mergeops.store.schema import leases

WORKER_PREFIX = "worker/"
T = TypeVar("T")

RATE_LIMIT_PREFIX = "rate-limit/"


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
        return {row.name: row.holder for row in self._database.rows(held)}

    def seconds_left(self, name: str) -> float:
        left = self._database.scalar(self._left, {"name": name})
        return max(float(left or 0), 0)


class Workers:
    """The workers that are alive, and the one among them that keeps the timers."""

    def __init__(self, database: Database, lease_seconds: float) -> None:
        self._leases, self._seconds = Leases(database), lease_seconds

    def join(self, worker: str, role: str) -> None:
        self._leases.take(f"{WORKER_PREFIX}{role}/{worker}", worker, self._seconds)

    def renew(self, worker: str) -> bool:
        """False once it has counted as dead."""
        return self._leases.renew(worker, self._seconds)

    def remove(self, worker: str) -> None:
        """Only for one that is known to have ended."""
        self._leases.release(worker)

    def alive(self) -> dict[str, str]:
        """The role of each."""
        return {worker: name.split("/")[1] for name, worker in self._leases.holders(WORKER_PREFIX).items()}

    def take_timers(self, worker: str) -> bool:
        """They stay with it for as long as it lives."""
        return self._leases.take("timers", worker, self._seconds)


class RateLimits:
    """The repositories about which GitHub has told us to wait. What one replica was told, all obey."""

    def __init__(self, database: Database) -> None:
        self._leases = Leases(database)

    def impose(self, repo: str, seconds: float) -> None:
        if seconds > self.seconds_left(repo):
            self._leases.take(RATE_LIMIT_PREFIX + repo, "github", seconds)

    def seconds_left(self, repo: str) -> float:
        return self._leases.seconds_left(RATE_LIMIT_PREFIX + repo)

    def obeying(self, repo: str, work: Callable[[], T]) -> T:
        """Raises RateLimitError in place of asking too soon, and remembers one that GitHub causes."""
        if wait := self.seconds_left(repo):
            raise RateLimitError(f"GitHub limits the rate of requests about {repo}.", wait)
        try:
            return work()
        except RateLimitError as error:
            self.impose(repo, error.retry_after)
            raise

    def count(self) -> int:
        return len(self._leases.holders(RATE_LIMIT_PREFIX))
