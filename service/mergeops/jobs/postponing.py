"""Lets a job that must wait give up its slot, so that one repository's trouble holds up no other."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import structlog

from mergeops.core.errors import RateLimitError, TransientError
from mergeops.flows.services import Services
from mergeops.jobs.retry import LONGEST_PAUSE_SECONDS, PATIENCE_SECONDS, patiently
from mergeops.store.inbox import StoredEvent
from mergeops.store.rate_limits import RateLimits

T = TypeVar("T")

SECONDS_IN_PLACE = 2
SHORTEST_POSTPONEMENT_SECONDS = 1

log = structlog.get_logger(__name__)


@dataclass(frozen=True)
class Place:
    """Where on the queues a job runs."""

    lane: str
    due_at: float
    """The event's, when it was put there. If that has changed, a later run has taken the place of this one."""
    keeps_order: bool = False


class Postponed(BaseException):
    """No failure, so nothing that handles failures may catch it."""


def run_or_postpone(services: Services, event: StoredEvent, repo: str, place: Place, work: Callable[[], T]) -> T:
    """Raises Postponed if the event went back to the inbox, and the failure itself after a day of that."""
    limits = RateLimits(services.database)

    def obeying_limits() -> T:
        if wait := limits.seconds_left(repo):
            raise TransientError(f"GitHub limits the rate of requests about {repo}.", wait)
        try:
            return work()
        except RateLimitError as error:
            limits.impose(repo, error.retry_after)
            raise

    if due_at := place.keeps_order and patiently(lambda: services.inbox.postponed_ahead(event, place.lane)):
        reason = "an earlier event of its lane was postponed"
    else:
        try:
            return patiently(obeying_limits, patience=SECONDS_IN_PLACE)
        except TransientError as error:
            age = time.time() - event.received_at
            # An event that waited a day for a stopped server still gets a second try.
            if age > PATIENCE_SECONDS and place.due_at:
                raise
            reason, due_at = str(error), time.time() + (error.retry_after or min(age / 4, LONGEST_PAUSE_SECONDS))
    due_at = max(due_at, time.time() + SHORTEST_POSTPONEMENT_SECONDS)
    patiently(lambda: services.inbox.postpone(event.key, place.lane, due_at))
    log.warning("postponed", problem=reason, seconds=round(due_at - time.time(), 1))
    raise Postponed
