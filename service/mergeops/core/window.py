"""The stretch of time that a query of logs or traces covers, and how a duration in them is written."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from math import ceil
from typing import Self

from mergeops.core.errors import InputError

MAX_LENGTH = timedelta(hours=24)
MAX_AGO = timedelta(days=30)
POINTS = 60


@dataclass(frozen=True)
class Window:
    start: datetime
    end: datetime

    @classmethod
    def last(cls, length: timedelta, ago: timedelta = timedelta()) -> Self:
        if not timedelta(seconds=1) <= length <= MAX_LENGTH:
            raise InputError("A query of logs or traces covers between 1s and 24h.")
        if not timedelta() <= ago <= MAX_AGO:
            raise InputError(f"A query of logs or traces ends at most {MAX_AGO.days} days ago.")
        # Rounded up, so that what happened in this very second is in it.
        end = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=1) - ago
        return cls(end - length, end)

    @property
    def seconds(self) -> float:
        return (self.end - self.start).total_seconds()

    @property
    def step(self) -> timedelta:
        return timedelta(seconds=ceil(self.seconds / POINTS))


def spell_time(nanoseconds: float) -> str:
    if nanoseconds >= 1e11:
        return f"{nanoseconds / 1e9:.0f} s"
    return f"{nanoseconds / 1e9:.3g} s" if nanoseconds >= 999.5e6 else f"{nanoseconds / 1e6:.3g} ms"
