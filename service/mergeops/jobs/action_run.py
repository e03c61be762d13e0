"""Runs a workflow's event, and the jobs that it starts, one after another in this process."""

import json
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import structlog

from mergeops.core import results
from mergeops.core.caching import cached_property
from mergeops.core.errors import TransientError, in_words
from mergeops.core.settings import Settings
from mergeops.flows import restore_state, warm_up
from mergeops.flows.parsing import find_request
from mergeops.flows.review_pull import UnpostedReview, review_fork
from mergeops.flows.services import Services
from mergeops.github.app import GitHubApp, WorkflowToken
from mergeops.github.jobs import JOB, Job, Message, PlanCheck, PullClosed, PullUpdate, Push, Rerun
from mergeops.github.repository import GitHubPull, GitHubRepo
from mergeops.github.runner import WorkflowEvent
from mergeops.jobs import steps
from mergeops.jobs.retry import patiently
from mergeops.jobs.steps import report_failure
from mergeops.store.effects import RepeatableEffects

REPORTING_SECONDS = 30
HEAD_LAG_SECONDS = 20
REPEAT_ALARM_SECONDS = 2

log = structlog.get_logger(__name__)


@dataclass
class ActionOutcome:
    skipped: str = ""
    """Why there was nothing to do."""
    problems: list[str] = field(default_factory=list)
    review: UnpostedReview | None = None


class _TimeIsUp(SystemExit):
    """No retry loop catches it, and asyncio lets it through."""


class ActionRun:
    def __init__(self, services: Services, event: WorkflowEvent) -> None:
        self._services, self._event, self._current = services, event, event.job
        self._outcome = ActionOutcome()

    def run(self, seconds: float) -> ActionOutcome:
        problem = self._attempt(self._handle, seconds)
        if problem and self._current:
            self._outcome.problems.append(problem)
            if not self._event.is_read_only:
                report = partial(report_failure, self._services, self._current, problem)
                self._attempt(lambda: patiently(report), REPORTING_SECONDS)
        return self._outcome

    def _attempt(self, work: Callable[[], object], seconds: float) -> str | None:
        """Gives the problem, if there was one."""
        problem = None
        try:
            with _time_limit(seconds):
                work()
        except* _TimeIsUp:
            problem = f"It was not finished within the limit of {seconds / 60:g} minutes."
        except* Exception as failed:
            log.exception("failed")
            error = failed.exceptions[0]
            problem = self._services.redactor.text(in_words(error))
        return problem

    def _handle(self) -> None:
        services, job = self._services, self._event.job
        self._outcome.skipped = patiently(self._reason_to_skip)
        if self._outcome.skipped or not job:
            return
        if isinstance(job, Push):
            patiently(lambda: warm_up.after_push(services, GitHubRepo(services.github, job.repo)))
            return
        if self._event.is_read_only and isinstance(job, PullUpdate):
            self._outcome.review = patiently(lambda: review_fork(services, job))
            return
        due = patiently(lambda: restore_state.jobs_due(services, job))
        self._outcome.skipped = "" if due else "An earlier run has replied to this."
        for each in due:
            services.submit(each)
        while waiting := services.inbox.received(limit=1):
            self._run_job(JOB.validate_json(waiting[0].job))

    def _reason_to_skip(self) -> str:
        services, event = self._services, self._event
        match event.job:
            case None | Rerun():
                return f"This {event.name} event asks nothing of mergeops."
            case Push() if not results.is_on_disk():
                return "A push only fills the cache, and the cache is off."
            case Message(body=body) if not find_request(body, services.github.slug):
                return "The message does not address mergeops."
            case PullClosed() if event.is_read_only:
                return "The pull request is from a fork, so this run may post nothing."
            case PullClosed(is_merged=False) if event.sender == services.github.login:
                return "mergeops closed this pull request itself."
        return ""

    def _run_job(self, job: Job) -> None:
        services, self._current = self._services, job
        failed_before = services.inbox.counts().get("failed", 0)
        services.inbox.mark([job.key], "queued")
        if steps.take_in(services, job.key):
            patiently(lambda: restore_state.restore_state(services, job))
            if steps.carry_out(services, job.key):
                steps.follow_up(services, job.key)
        if services.inbox.counts().get("failed", 0) > failed_before:
            self._outcome.problems.append(self._last_problem())
        # What a workflow's token opens or pushes starts no workflow, so its review is due here too.
        if isinstance(job, PlanCheck) and isinstance(services.github, WorkflowToken) and self._has_proposed(job):
            self._submit_review(job)

    def _submit_review(self, check: PlanCheck) -> None:
        pull = GitHubPull(GitHubRepo(self._services.github, check.repo), check.number)

        def has_followed_the_push() -> None:
            if pull.read().head.sha != check.head:
                raise TransientError("The pull request does not show the pushed commit yet.")

        # It never will if someone has pushed since. Then their commit is the one to review.
        with suppress(TransientError):
            patiently(has_followed_the_push, patience=HEAD_LAG_SECONDS)
        author = self._services.github.login
        self._services.submit(PullUpdate(**check.repo_fields(), number=check.number, author=author, head=check.head))

    def _last_problem(self) -> str:
        problems = [json.loads(each.data)["problem"] for each in self._services.audit.entries() if each.kind == "error"]
        return problems[-1] if problems else "A job failed. The log says why."

    def _has_proposed(self, check: PlanCheck) -> bool:
        cause = self._event.job
        if check.asked_in:
            return False
        return isinstance(cause, Message) or (isinstance(cause, PullClosed) and cause.number != check.number)


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    def interrupt(*_: object) -> None:
        raise _TimeIsUp

    previous = signal.signal(signal.SIGALRM, interrupt)
    # It repeats, since cleaning up can block too.
    signal.setitimer(signal.ITIMER_REAL, seconds, REPEAT_ALARM_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


class ActionServices(Services):
    is_action = True

    def __init__(self, settings: Settings, repo: str, data_dir: Path, token: str | None) -> None:
        """With no token, it acts as the App of the settings."""
        own = {"repos": frozenset([repo]), "data_dir": data_dir, "database_url": None, "role": "all"}
        super().__init__(settings.without_appliers().model_copy(update=own), secrets=[token] if token else [])
        self.effects = RepeatableEffects(self.database)
        self._token = token

    @cached_property
    def github(self) -> GitHubApp:
        return WorkflowToken(self.settings.github_api_url, self._token) if self._token else GitHubApp(self.settings)
