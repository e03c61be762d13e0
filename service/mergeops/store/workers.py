"""The workers that are alive, and the one among them that keeps the timers."""

from mergeops.store.database import Database
from mergeops.store.leases import Leases

PREFIX = "worker/"


class Workers:
    def __init__(self, database: Database, lease_seconds: float) -> None:
        self._leases, self._seconds = Leases(database), lease_seconds

    def join(self, worker: str, role: str) -> None:
        self._leases.take(f"{PREFIX}{role}/{worker}", worker, self._seconds)

    def renew(self, worker: str) -> bool:
        """False once it has counted as dead."""
        return self._leases.renew(worker, self._seconds)

    def remove(self, worker: str) -> None:
        """Only for one that is known to have ended."""
        self._leases.release(worker)

    def alive(self) -> dict[str, str]:
        """The role of each."""
        return {worker: name.split("/")[1] for name, worker in self._leases.holders(PREFIX).items()}

    def take_timers(self, worker: str) -> bool:
        """They stay with it for as long as it lives."""
        return self._leases.take("timers", worker, self._seconds)
