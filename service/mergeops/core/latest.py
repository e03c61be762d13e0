"""Lets a burst of requests share a read, without any of them seeing what is older than itself."""

import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")

# A request's time may be from another replica's clock, or from long ago.
MAX_SHARED_SECONDS = 2


class Latest(Generic[T]):
    def __init__(self) -> None:
        self._kept: tuple[float, T] | None = None
        self._lock = threading.Lock()

    def since(self, moment: float | None, read: Callable[[], T]) -> T:
        """The result of a read that began after that moment, which by default is now."""
        now = time.time()
        moment = max(moment or now, now - MAX_SHARED_SECONDS)
        if (kept := self._kept) and kept[0] > moment:
            return kept[1]
        with self._lock:
            if not self._kept or self._kept[0] <= moment:
                self._kept = time.time(), read()
            return self._kept[1]
