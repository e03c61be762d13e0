"""A step's or a check's result, as a receipt may show it."""

from typing import Literal

from mergeops.contracts.results import CheckResult, Status
from mergeops.contracts.run import Run

MAX_DETAIL_CHARS = 1500

Outcome = Status | Literal["skipped"]


def reported(name: str, status: Outcome, detail: str, run: Run) -> CheckResult:
    shown = " ".join(run.catalog.tree.snapshot.redactor.text(detail).split())
    return CheckResult(
        name=name, status=status, detail=shown if len(shown) <= MAX_DETAIL_CHARS else f"{shown[:MAX_DETAIL_CHARS]}…"
    )
