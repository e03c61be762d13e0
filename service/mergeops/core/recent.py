"""Keeps the latest results of a costly step. Their size is limited as well as their number, since a PR chooses it."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Recent(Generic[T]):
    def __init__(self, max_entries: int, max_size: int) -> None:
        self._max_entries, self._max_size = max_entries, max_size
        self._entries: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], T], size_of: Callable[[T], int]) -> T:
        """Two threads may both compute it. An error is not kept."""
        if kept := self._entry(key):
            return kept[0]
        value = compute()
        self.keep(key, value, size_of(value))
        return value

    def find(self, key: Hashable) -> T | None:
        return kept[0] if (kept := self._entry(key)) else None

    def keep(self, key: Hashable, value: T, size: int) -> None:
        """But not what would push all else out."""
        with self._lock:
            if key not in self._entries and size <= self._max_size:
                self._entries[key] = value, size
                self._size += size
            while len(self._entries) > self._max_entries or self._size > self._max_size:
                _, (_, freed) = self._entries.popitem(last=False)
                self._size -= freed

    def _entry(self, key: Hashable) -> tuple[T, int] | None:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
            return self._entries.get(key)
