"""The repositories about which GitHub has told us to wait. What one replica was told, all obey."""

from mergeops.store.database import Database
from mergeops.store.leases import Leases

PREFIX = "rate-limit/"


class RateLimits:
    def __init__(self, database: Database) -> None:
        self._leases = Leases(database)

    def impose(self, repo: str, seconds: float) -> None:
        if seconds > self.seconds_left(repo):
            self._leases.take(PREFIX + repo, "github", seconds)

    def seconds_left(self, repo: str) -> float:
        return self._leases.seconds_left(PREFIX + repo)

    def count(self) -> int:
        return len(self._leases.holders(PREFIX))
