"""Catches up with what happened while the server could not be reached. GitHub resends nothing by itself."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import takewhile

import structlog

from mergeops.core.errors import RateLimitError
from mergeops.flows.services import Services
from mergeops.flows.sources import RepoSources
from mergeops.flows.thread import Thread
from mergeops.github import profile
from mergeops.github.api import GitHubError
from mergeops.github.jobs import PullClosed
from mergeops.github.profile import DeliveryAttempt
from mergeops.github.repository import GitHubPull, GitHubRepo
from mergeops.plans.plan import FOLDER, PLAN_PATH
from mergeops.repo import history
from mergeops.repo.snapshot import Snapshot

# A push needs none, as every request fetches first.
WORTH_REDELIVERING = ("issue_comment", "issues", "pull_request", "pull_request_review_comment", "merge_group")
# What the webhook handler answers to a body that it will never take.
FINAL_STATUSES = (400, 413, 422)
MAX_ATTEMPTS = 10
MAX_PER_ROUND = 200
# GitHub lists a delivery a while after it was made, and its clock is not ours.
OVERLAP_SECONDS = 15 * 60
UNKNOWN_PLANS_AGE = timedelta(days=7)

log = structlog.get_logger(__name__)


class Redeliveries:
    """The first round reads all that GitHub has kept; later ones go back only as far as the oldest open failure."""

    def __init__(self, services: Services, clock: Callable[[], float] = time.time) -> None:
        self._services, self._clock = services, clock
        self._since = self._not_before = 0.0
        self._settled = set[str]()

    def request(self) -> None:
        if self._clock() >= self._not_before:
            try:
                self._round(self._clock())
            except RateLimitError as error:
                self._not_before = self._clock() + error.retry_after
                raise

    def _round(self, now: float) -> None:
        app, by_event = self._services.github, defaultdict[str, list[DeliveryAttempt]](list)
        for attempt in takewhile(lambda each: each.delivered_at.timestamp() >= self._since, profile.attempts(app)):
            by_event[attempt.guid].append(attempt)
        # The next round may not go back far enough to see what settled them.
        self._settled = {guid for guid, each in by_event.items() if guid in self._settled or not _is_missed(each)}
        # Oldest first, so that a thread's requests keep their order.
        missed = [each for guid, each in by_event.items() if guid not in self._settled]
        missed.sort(key=lambda attempts: attempts[-1].id)
        pause = self._services.settings.recovery_minutes * 60
        for latest, *earlier in [each for each in missed if now >= _next_try(each, pause)][:MAX_PER_ROUND]:
            log.info("asking for a redelivery", delivery=latest.guid, status=latest.status, tries=len(earlier) + 1)
            try:
                profile.redeliver(app, latest)
            except GitHubError as error:
                log.warning("could not get a redelivery", delivery=latest.guid, problem=str(error))
                self._settled.add(latest.guid)
        self._since = min([now, *(each[-1].delivered_at.timestamp() for each in missed)]) - OVERLAP_SECONDS


def submit_unanswered_merges(services: Services, name: str) -> None:
    """Finds the plans on the default branch whose merge was never heard of, however that came about."""
    repo = GitHubRepo(services.github, name)
    for number in _pulls_of_unfinished_plans(services, repo, RepoSources(services, repo).default_branch()):
        job = PullClosed(delivery="recovery", repo=name, installation_id=None, number=number, author="", is_merged=True)
        if services.inbox.holds(job.key):
            continue
        pull = GitHubPull(repo, number).read()
        if pull.merged and not _has_receipt(Thread(services, job)):
            log.info("found a merged plan with no receipt", job=job.key)
            services.submit(job.model_copy(update={"author": pull.author}))


def _is_missed(attempts: Sequence[DeliveryAttempt]) -> bool:
    is_settled = any(each.succeeded or each.status_code in FINAL_STATUSES for each in attempts)
    return not is_settled and attempts[0].event in WORTH_REDELIVERING and len(attempts) < MAX_ATTEMPTS


def _next_try(attempts: Sequence[DeliveryAttempt], pause: float) -> float:
    """At once the first time, and then after ever longer pauses."""
    return attempts[0].delivered_at.timestamp() + pause * 2.0 ** (len(attempts) - 3) if attempts[1:] else 0


def _pulls_of_unfinished_plans(services: Services, repo: GitHubRepo, main: Snapshot) -> Iterator[int]:
    """In the order in which they landed."""
    records = {each.plan_id: each for each in services.plans.of(repo.name)}
    # Older plans that this database knows nothing of were dealt with before it existed.
    recently = datetime.now(UTC) - UNKNOWN_PLANS_AGE
    for commit in reversed(history.log(main, FOLDER, limit=MAX_PER_ROUND)):
        for named in filter(None, map(PLAN_PATH.fullmatch, commit.paths)):
            record = records.get(named[1])
            if record and record.state == "merged":
                continue
            if number := (record and record.pull) or (commit.date > recently and repo.pull_of(commit.sha)):
                yield number


def _has_receipt(thread: Thread) -> bool:
    """A database that was restored from a backup has forgotten the latest applies, but GitHub has not."""
    return any(f" (#{thread.job.number})." in (each.body or "").partition("\n")[0] for each in thread.own_comments())
