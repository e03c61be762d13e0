"""What a diagnostic is, what it reports, and how several run side by side so that none hides another by hanging."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from mergeops.core.errors import MergeopsError

DiagnosticStatus = Literal["ok", "warning", "failed", "unknown", "skipped"]
OverallStatus = Literal["ok", "failed", "incomplete"]
AT_ONCE = 8


@dataclass(frozen=True)
class DiagnosticResult:
    name: str
    status: DiagnosticStatus
    detail: str
    fix: str | None = None
    by_hand: bool = False
    """For one that is unknown: running doctor again would not help, and the fix says what a person can do."""


def ok(name: str, detail: str) -> DiagnosticResult:
    return DiagnosticResult(name, "ok", detail)


def skipped(name: str, reason: str) -> DiagnosticResult:
    return DiagnosticResult(name, "skipped", reason)


def warning(name: str, detail: str, fix: str) -> DiagnosticResult:
    return DiagnosticResult(name, "warning", detail, fix)


def failed(name: str, detail: str, fix: str) -> DiagnosticResult:
    return DiagnosticResult(name, "failed", detail, fix)


def unknown(name: str, detail: str, fix: str, *, by_hand: bool = False) -> DiagnosticResult:
    return DiagnosticResult(name, "unknown", detail, fix, by_hand)


def verdict(results: Sequence[DiagnosticResult]) -> OverallStatus:
    if any(each.status == "failed" for each in results):
        return "failed"
    return "incomplete" if any(each.status == "unknown" and not each.by_hand for each in results) else "ok"


class Diagnostic(NamedTuple):
    name: str
    run: Callable[[], Iterable[DiagnosticResult]]


def contained(check: Diagnostic) -> Iterator[DiagnosticResult]:
    """Its results, up to an error that it did not foresee."""
    try:
        yield from check.run()
    except Exception as error:
        reason = str(error) if isinstance(error, MergeopsError) else f"{type(error).__name__}: {error}"
        yield unknown(
            check.name, f"The check could not be finished. {reason}", "Remove the cause, and run doctor again."
        )


def run_checks(checks: Iterable[Diagnostic], seconds: float) -> Iterator[DiagnosticResult]:
    """In their order. Each has that long."""
    running = deque[_Running]()
    for check in checks:
        running.append(_Running(check, seconds))
        if len(running) == AT_ONCE:
            yield from running.popleft().results()
    for each in running:
        yield from each.results()


class _Running:
    def __init__(self, check: Diagnostic, seconds: float) -> None:
        self._check, self._seconds, self._deadline = check, seconds, time.monotonic() + seconds
        self._found: list[DiagnosticResult] = []
        # A pool's thread would keep the process from ending.
        self._thread = threading.Thread(target=self._collect, daemon=True)
        self._thread.start()

    def results(self) -> list[DiagnosticResult]:
        self._thread.join(self._deadline - time.monotonic())
        if not self._thread.is_alive():
            return self._found
        detail = f"The check had not finished after {self._seconds:g} s."
        fix = "See whether a firewall drops the connection. If it is only slow, raise --timeout."
        return [*self._found, unknown(self._check.name, detail, fix)]

    def _collect(self) -> None:
        for result in contained(self._check):
            self._found.append(result)
