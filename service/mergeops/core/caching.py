"""Keeps what was worked out from an object with that object, and lets threads run side by side.

Before Python 3.12, the standard cached property holds a single lock for all instances of a class, so one slow
render would hold up every other job's.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, Generic, TypeVar

T = TypeVar("T")
Owner = TypeVar("Owner")


class cached_property(Generic[T]):  # noqa: N801
    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        # Two threads may both compute it, and then both get the first result.
        value: T = vars(instance).setdefault(self._compute.__name__, self._compute(instance))
        return value


def once_per_object(compute: Callable[[Owner], T]) -> Callable[[Owner], T]:
    """A cached property for a function outside the class. The object must not change, and neither may the result."""
    name = f"{compute.__module__}.{compute.__qualname__}"

    @wraps(compute)
    def cached(instance: Owner) -> T:
        known: dict[str, T] = vars(instance)
        return known[name] if name in known else known.setdefault(name, compute(instance))

    return cached
