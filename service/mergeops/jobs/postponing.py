"""Lets a job that must wait give up its slot, so that one repository's trouble holds up no other."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import structlog

from mergeops.core.errors import TransientError
from mergeops.flows.services import Services
from mergeops.jobs.retry import LONGEST_PAUSE_SECONDS, patiently
from mergeops.store.inbox import Standing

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


def run_or_postpone(
    services: Services, standing: Standing, repo: str, place: Place, work: Callable[[], T], patience: float
) -> T:
    """Raises Postponed if the event went back to the inbox, and the failure itself once it has outlasted `patience`.

    A rate limit says when it ends, so it is always waited for.
    """
    limits, event, failing_since = services.rate_limits, standing.event, standing.failing_since
    if due_at := place.keeps_order and patiently(lambda: services.inbox.postponed_ahead(event, place.lane)):
        reason = "an earlier event of its lane was postponed"
    else:
        try:
            return patiently(lambda: limits.obeying(repo, work), patience=SECONDS_IN_PLACE)
        except TransientError as error:
            now = time.time()
            if not (wait := error.retry_after):
                failing_since = failing_since or now
                if now - failing_since > patience:
                    raise
                wait = min((now - failing_since) / 2, LONGEST_PAUSE_SECONDS)
            reason, due_at = str(error), now + wait
    due_at = max(due_at, time.time() + SHORTEST_POSTPONEMENT_SECONDS)
    patiently(lambda: services.inbox.postpone(event.key, place.lane, due_at, failing_since))
    log.warning("postponed", problem=reason, seconds=round(due_at - time.time(), 1))
    raise Postponed
