"""What a check found, and the verdict on them all."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Status = Literal["ok", "warning", "failed", "unknown", "skipped"]
Verdict = Literal["ok", "failed", "incomplete"]


@dataclass(frozen=True)
class Result:
    name: str
    status: Status
    detail: str
    fix: str | None = None
    by_hand: bool = False
    """For one that is unknown: running doctor again would not help, and the fix says what a person can do."""


def ok(name: str, detail: str) -> Result:
    return Result(name, "ok", detail)


def skipped(name: str, reason: str) -> Result:
    return Result(name, "skipped", reason)


def warning(name: str, detail: str, fix: str) -> Result:
    return Result(name, "warning", detail, fix)


def failed(name: str, detail: str, fix: str) -> Result:
    return Result(name, "failed", detail, fix)


def unknown(name: str, detail: str, fix: str, *, by_hand: bool = False) -> Result:
    return Result(name, "unknown", detail, fix, by_hand)


def verdict(results: Sequence[Result]) -> Verdict:
    if any(each.status == "failed" for each in results):
        return "failed"
    return "incomplete" if any(each.status == "unknown" and not each.by_hand for each in results) else "ok"
