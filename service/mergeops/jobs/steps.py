"""Runs a stored event's flows.

No exception escapes: DBOS would store it unredacted, and nobody would be told. A job that must wait out an outage is
postponed and gives up its slot, so that one repository's trouble holds up no other.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, TypeVar

import structlog

from mergeops.core.errors import MergeopsError, TransientError, in_words
from mergeops.flows import check_plan, drift_issues, dry_run_pull, open_pulls, respond, review_pull, warm_up
from mergeops.flows.alerts import follow_ups
from mergeops.flows.services import Services
from mergeops.flows.thread import Thread, post_check_run
from mergeops.github.checks import PLAN_CHECK, REVIEW_CHECK, CheckRun
from mergeops.github.jobs import (
    JOB,
    AlertPlaybook,
    DriftCheck,
    DryRunResult,
    Installed,
    Job,
    MergeGroup,
    Message,
    ObservedFix,
    PlanCheck,
    PullClosed,
    PullDryRun,
    PullMerged,
    PullUpdate,
    Push,
    Rerun,
)
from mergeops.github.repository import GitHubRepo
from mergeops.jobs.retry import LONGEST_PAUSE_SECONDS, PATIENCE_SECONDS, patiently
from mergeops.report.comments import render
from mergeops.store.counters import Counters
from mergeops.store.inbox import EventStatus, State, StoredEvent

if TYPE_CHECKING:
    from mergeops.flows.apply_merged import ClosedPull

T = TypeVar("T")

SECONDS_IN_PLACE = 2
SHORTEST_POSTPONEMENT_SECONDS = 1

log = structlog.get_logger(__name__)


@dataclass(frozen=True)
class QueuePosition:
    """Where on the queues a job runs."""

    lane: str
    due_at: float
    """The event's, when it was put there. If that has changed, a later run has taken the place of this one."""
    keeps_order: bool = False


class Postponed(BaseException):
    """No failure, so nothing that handles failures may catch it."""


def run_or_postpone(
    services: Services, standing: EventStatus, repo: str, place: QueuePosition, work: Callable[[], T], patience: float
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


def see(services: Services, key: str, job: Job) -> bool:
    """Acknowledges an event. False if it asks for nothing."""
    if isinstance(job, Installed):
        is_wanted = not services.settings.repos.isdisjoint(job.repos)
    elif not isinstance(job, Message):
        is_wanted = job.repo in (
            services.settings.repos_and_their_links() if isinstance(job, Push) else services.settings.repos
        )
    elif not (is_wanted := respond.acknowledge(services, job)):
        services.inbox.forget(key)
    if is_wanted:
        services.inbox.mark_seen(key)
    return is_wanted


def take_in(services: Services, key: str) -> bool:
    """The quick part of an event, on its own. True if there is more to do."""
    return _run(services, key, None, lambda job, _standing: see(services, key, job))


def carry_out(services: Services, key: str, place: QueuePosition | None = None) -> bool:
    """The main part, after the quick one if that is still to do. True if something is left to wait for."""

    def work(job: Job, standing: EventStatus) -> bool:
        if not standing.is_seen and not see(services, key, job):
            return False
        if isinstance(job, PullMerged):
            _begin_receipt(services, job)
            return False
        if not isinstance(job, PullClosed):
            _run_flow(services, job, standing.event)
            return False
        if is_left := _closed(services, job).execute():
            services.inbox.mark_verifying(key)
        return is_left

    return _run(services, key, place, work)


def _run_flow(services: Services, job: Job, event: StoredEvent) -> None:
    """For a job that leaves nothing to wait for."""
    match job:
        case Message():
            respond.respond(services, job, event.received_at)
        case PullUpdate():
            review_pull.review_update(services, job)
        case PullDryRun():
            dry_run_pull.try_pull(services, job)
        case DryRunResult():
            review_pull.review_after_dry_run(services, job)
        case PlanCheck():
            check_plan.check_pull(services, job)
        case MergeGroup():
            check_plan.check_merge_group(services, job)
        case AlertPlaybook():
            follow_ups.follow_playbook(services, job)
        case ObservedFix():
            follow_ups.plan_fix(services, job)
        case Rerun() | Installed():
            open_pulls.start_checks(services, job)
        case DriftCheck():
            drift_issues.check_drift(services, job)
        case Push():
            warm_up.after_push(services, GitHubRepo(services.github, job.repo, job.installation_id))


def follow_up(services: Services, key: str, place: QueuePosition | None = None) -> None:
    """The part that waits, and so must not hold up a lane."""

    def work(job: Job, _standing: EventStatus) -> bool:
        assert isinstance(job, PullClosed)
        _closed(services, job).finish()
        return False

    _run(services, key, place, work)


def give_up(services: Services, key: str) -> None:
    """For a job that has ended its worker again and again."""

    def work(_job: Job, _standing: EventStatus) -> bool:
        raise MergeopsError("The worker ended each time that it ran this. It may have run out of memory.")

    if patiently(lambda: services.inbox.standing(key)).is_open:
        _run(services, key, None, work)


def _closed(services: Services, job: PullClosed) -> "ClosedPull":
    # It brings in verification and the analysers, which a reader may never need.
    from mergeops.flows.apply_merged import ClosedPull

    return ClosedPull(services, job)


def _begin_receipt(services: Services, job: PullMerged) -> None:
    """The job ends here. What is left to wait for is stored, and a timer looks after it."""
    from mergeops.flows.merges.begin import begin_receipt

    begin_receipt(services, job)


def _run(services: Services, key: str, place: QueuePosition | None, work: Callable[[Job, EventStatus], bool]) -> bool:
    """With no place on the queues, the job waits out an outage where it is."""
    event = (standing := patiently(lambda: services.inbox.standing(key))).event
    if not event.job or (place and (not standing.is_open or place.due_at != standing.due_at)):
        return False
    job = JOB.validate_json(event.job)

    def persist(attempt: Callable[[], bool | None], patience: float = PATIENCE_SECONDS) -> bool | None:
        return run_or_postpone(services, standing, job.repo, place, attempt, patience) if place else patiently(attempt)

    with structlog.contextvars.bound_contextvars(delivery=job.delivery, job=key), suppress(Postponed):
        try:
            if persist(lambda: work(job, standing)):
                return True
        except Exception as error:
            log.exception("failed")
            # The outage that the job gave up on may keep that from being said, too.
            _report(services, job, error, partial(persist, patience=3 * PATIENCE_SECONDS))
            _end(services, event, job, "failed")
        else:
            _end(services, event, job, "done")
    return False


def _end(services: Services, event: StoredEvent, job: Job, state: State) -> None:
    seconds = time.time() - event.received_at
    if patiently(lambda: services.inbox.mark([event.key], state)):
        patiently(lambda: Counters(services.database).add_latency(job.kind, seconds))
    if state == "done":
        log.info("done", seconds=round(seconds, 3))


def _report(services: Services, job: Job, error: Exception, persist: Callable[[Callable[[], None]], object]) -> None:
    problem = services.redactor.text(in_words(error))
    try:
        persist(lambda: report_failure(services, job, problem))
    except Exception:
        log.exception("could not report the failure")


def report_failure(services: Services, job: Job, problem: str) -> None:
    """The last resort, so that nothing ends in silence and no required check hangs."""
    body, key = render("failed", problem=problem, delivery=job.delivery), f"{job.key}/failure"
    services.audit.append(getattr(job, "thread", job.repo), job.key, "error", problem=problem)
    if isinstance(job, Message | PullClosed | PullMerged | AlertPlaybook | ObservedFix):
        Thread(services, job).reply(body, key)
    elif isinstance(job, PullUpdate | PullDryRun | DryRunResult | PlanCheck | MergeGroup):
        repo = GitHubRepo(services.github, job.repo, job.installation_id)
        names = {"plan_check": [PLAN_CHECK], "merge_group": [REVIEW_CHECK, PLAN_CHECK]}.get(job.kind, [REVIEW_CHECK])
        for name in names:
            post_check_run(services, repo, CheckRun(name, job.head, "failure", "It could not be finished", body), key)
