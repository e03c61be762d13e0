"""Waits out an outage."""

import time
from collections.abc import Callable
from typing import TypeVar

import structlog
from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential

from mergeops.core.errors import TransientError

T = TypeVar("T")

FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 30
PATIENCE_SECONDS = 24 * 3600

log = structlog.get_logger(__name__)


def patiently(
    work: Callable[[], T], sleep: Callable[[float], None] = time.sleep, patience: float = PATIENCE_SECONDS
) -> T:
    """Runs `work` again after each transient failure, until the next wait would bring the total past `patience`."""
    return Retrying(
        retry=retry_if_exception_type(TransientError),
        wait=_pause,
        stop=lambda state: state.idle_for + state.upcoming_sleep > patience,
        before_sleep=lambda state: log.warning("retrying", problem=str(_error(state)), after_seconds=_pause(state)),
        sleep=sleep,
        reraise=True,
    )(work)


def _pause(state: RetryCallState) -> float:
    """It doubles each time, and is never shorter than the failing system asked for."""
    doubling = wait_exponential(FIRST_PAUSE_SECONDS, max=LONGEST_PAUSE_SECONDS)
    return max(doubling(state), getattr(_error(state), "retry_after", 0))


def _error(state: RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None
