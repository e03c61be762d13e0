"""The repositories about which GitHub has told us to wait. What one replica was told, all obey."""

from collections.abc import Callable
from typing import TypeVar

from mergeops.core.errors import RateLimitError
from mergeops.store.database import Database
from mergeops.store.leases import Leases

T = TypeVar("T")

PREFIX = "rate-limit/"


class RateLimits:
    def __init__(self, database: Database) -> None:
        self._leases = Leases(database)

    def impose(self, repo: str, seconds: float) -> None:
        if seconds > self.seconds_left(repo):
            self._leases.take(PREFIX + repo, "github", seconds)

    def seconds_left(self, repo: str) -> float:
        return self._leases.seconds_left(PREFIX + repo)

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
        return len(self._leases.holders(PREFIX))
