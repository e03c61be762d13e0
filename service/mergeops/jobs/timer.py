"""The work that no webhook starts. Each loop has a thread of the worker's."""

import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import structlog

from mergeops.core.errors import MergeopsError, TransientError
from mergeops.flows import sources
from mergeops.flows.drift_schedule import submit_due_check
from mergeops.flows.missed_events import Redeliveries, submit_unanswered_merges
from mergeops.flows.open_pulls import check_unseen_pulls
from mergeops.flows.services import Services
from mergeops.github.jobs import JOB
from mergeops.github.repository import GitHubRepo
from mergeops.jobs import steps
from mergeops.jobs.retry import patiently
from mergeops.repo.clones import tidy_clones
from mergeops.store.inbox import StoredEvent
from mergeops.store.leases import Workers
from mergeops.store.retention import prune

if TYPE_CHECKING:
    from mergeops.jobs.queues import Queues

ACKNOWLEDGE_SECONDS = 0.25
PUBLISH_SECONDS = 1
WATCH_SECONDS = 1
TAKEOVER_SECONDS = 2
DRIFT_SCHEDULE_SECONDS = 30
HOUR, DAY = 3600, 24 * 3600


WAITED_SECONDS = 0.5
AT_ONCE = 4

log = structlog.get_logger(__name__)


def start_timers(services: Services, queues: "Queues", workers: Workers, name: str) -> None:
    """Every worker looks after the queues and its own clones. The rest is for one worker in all."""
    settings = services.settings

    def lead() -> None:
        while not patiently(lambda: workers.take_timers(name)):
            time.sleep(TAKEOVER_SECONDS)
        log.info("this worker keeps the timers")
        _start(_repeat, "acknowledge requests", Acknowledgements(services).send, ACKNOWLEDGE_SECONDS)
        _start(publish_alerts_forever, services)
        _start(watch_merges_forever, services)
        _start(observe_forever, services)
        _start(_repeat, "recover deliveries", Redeliveries(services).request, settings.recovery_minutes * 60)
        _start(_repeat, "look for merged plans", partial(_find_merges, services), settings.recovery_minutes * 60)
        _start(check_open_pulls, services)
        _start(_repeat, "schedule drift checks", partial(_schedule_drift_checks, services), DRIFT_SCHEDULE_SECONDS)
        _start(_repeat, "prune", partial(_prune, services, queues), HOUR)

    _start(_repeat, "take over jobs", partial(queues.take_over, workers), TAKEOVER_SECONDS)
    _start(
        _repeat,
        "tidy the clones",
        partial(tidy_clones, settings.data_dir, services.settings.repos_and_their_links()),
        HOUR,
    )
    if settings.role != "applier":
        _start(refresh_forever, services)
        _start(lead)


def refresh_forever(services: Services) -> None:
    """In case a push was never delivered."""

    def refresh(name: str) -> None:
        sources.refresh(services, GitHubRepo(services.github, name))

    repos = services.settings.repos_and_their_links()
    _repeat("refresh", partial(_for_each, services, repos, "refresh", refresh), services.settings.refresh_minutes * 60)


def publish_alerts_forever(services: Services) -> None:
    def publish() -> None:
        # A server that gets no alerts does not load the analysers.
        if services.alerts.waiting():
            from mergeops.flows.alerts.publish import PublishingRound

            PublishingRound(services, time.time).run()

    _repeat("publish alerts", partial(patiently, publish), PUBLISH_SECONDS)


def watch_merges_forever(services: Services) -> None:
    def look() -> None:
        # A server with no open receipt does not load verification.
        if services.watches.is_any_due(time.time()):
            from mergeops.flows.merges.rounds import look_at_due_receipts

            look_at_due_receipts(services, time.time)

    _repeat("watch merges", look, WATCH_SECONDS)


def observe_forever(services: Services) -> None:
    def observe(name: str) -> None:
        from mergeops.flows.alerts.observe import observe_repository

        observe_repository(services, name, time.time)

    settings = services.settings
    while True:
        time.sleep(settings.alerts.observe_minutes * 60)
        _for_each(services, settings.repos & settings.bindings.keys(), "observe", observe)


def check_open_pulls(services: Services) -> None:
    """Once for each repository, as soon as the App can read it. The App is mostly installed before the server runs."""
    left = set(services.settings.repos)

    def check(name: str) -> None:
        check_unseen_pulls(services, name)
        left.remove(name)

    while left:
        _for_each(services, left, "check the open pull requests", check)
        time.sleep(services.settings.recovery_minutes * 60)


def _find_merges(services: Services) -> None:
    _for_each(services, services.settings.repos, "look for merged plans", partial(submit_unanswered_merges, services))


def _schedule_drift_checks(services: Services) -> None:
    bound = services.settings.repos & services.settings.bindings.keys()
    _for_each(services, bound, "schedule a drift check", partial(submit_due_check, services, now=time.time()))


def _prune(services: Services, queues: "Queues") -> None:
    prune(services.database, time.time() - services.settings.retention_days * DAY)
    queues.prune(time.time() - DAY)


def _start(loop: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=loop, args=arguments, daemon=True).start()


def _repeat(what: str, work: Callable[[], object], seconds: float) -> None:
    while True:
        _attempt(what, work)
        time.sleep(seconds)


def _for_each(services: Services, repos: Iterable[str], what: str, work: Callable[[str], object]) -> None:
    for name in sorted(repos):
        _attempt(what, partial(services.rate_limits.obeying, name, partial(work, name)), repo=name)


def _attempt(what: str, work: Callable[[], object], **context: str) -> None:
    try:
        work()
    except Exception as error:
        log.warning(f"could not {what}", problem=str(error), exc_info=not isinstance(error, MergeopsError), **context)


class Acknowledgements:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._pool = ThreadPoolExecutor(AT_ONCE)

    def send(self) -> None:
        list(self._pool.map(self._send, self._services.inbox.unseen(before=time.time() - WAITED_SECONDS)))

    def _send(self, event: StoredEvent) -> None:
        job = JOB.validate_json(event.job)
        # If this fails, the job does it when its turn comes.
        with suppress(TransientError):
            if not self._services.rate_limits.obeying(job.repo, lambda: steps.see(self._services, event.key, job)):
                self._services.inbox.mark([event.key], "done")
