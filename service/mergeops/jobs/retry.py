"""Waits out an outage."""

import time
from collections.abc import Callable
from typing import TypeVar

import structlog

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
    pause, waited = FIRST_PAUSE_SECONDS, 0.0
    while True:
        try:
            return work()
        except TransientError as error:
            wait = max(pause, error.retry_after)
            if waited + wait > patience:
                raise
            log.warning("retrying", problem=str(error), after_seconds=wait)
            sleep(wait)
            pause, waited = min(2 * pause, LONGEST_PAUSE_SECONDS), waited + wait
