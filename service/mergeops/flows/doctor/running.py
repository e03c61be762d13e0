"""Runs checks side by side, so that none can hide another by failing or by hanging."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from mergeops.core.errors import MergeopsError
from mergeops.flows.doctor.results import Result, unknown

AT_ONCE = 8


class Check(NamedTuple):
    name: str
    run: Callable[[], Iterable[Result]]


def contained(check: Check) -> Iterator[Result]:
    """Its results, up to an error that it did not foresee."""
    try:
        yield from check.run()
    except Exception as error:
        reason = str(error) if isinstance(error, MergeopsError) else f"{type(error).__name__}: {error}"
        yield unknown(
            check.name, f"The check could not be finished. {reason}", "Remove the cause, and run doctor again."
        )


def run_checks(checks: Iterable[Check], seconds: float) -> Iterator[Result]:
    """In their order. Each has that long."""
    running = deque[_Running]()
    for check in checks:
        running.append(_Running(check, seconds))
        if len(running) == AT_ONCE:
            yield from running.popleft().results()
    for each in running:
        yield from each.results()


class _Running:
    def __init__(self, check: Check, seconds: float) -> None:
        self._check, self._seconds, self._deadline = check, seconds, time.monotonic() + seconds
        self._found: list[Result] = []
        # A pool's thread would keep the process from ending.
        self._thread = threading.Thread(target=self._collect, daemon=True)
        self._thread.start()

    def results(self) -> list[Result]:
        self._thread.join(self._deadline - time.monotonic())
        if not self._thread.is_alive():
            return self._found
        detail = f"The check had not finished after {self._seconds:g} s."
        fix = "See whether a firewall drops the connection. If it is only slow, raise --timeout."
        return [*self._found, unknown(self._check.name, detail, fix)]

    def _collect(self) -> None:
        for result in contained(self._check):
            self._found.append(result)
