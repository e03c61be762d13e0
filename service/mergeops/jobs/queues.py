"""The DBOS queues and their workflows: what goes on them, and what becomes of a dead worker's share.

Queued jobs outlive a release, so the workflows' names, arguments and order of steps must not change.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NotRequired, TypedDict

import sqlalchemy as sa
import structlog
from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID, WorkflowStatus, error

from mergeops.flows.services import Services
from mergeops.github.jobs import (
    JOB,
    AlertPlaybook,
    DriftCheck,
    DryRunResult,
    Installed,
    Job,
    Message,
    ObservedFix,
    PullDryRun,
    PullMerged,
    PullUpdate,
    Push,
    Rerun,
)
from mergeops.jobs import steps
from mergeops.jobs.steps import QueuePosition
from mergeops.store.database import database_url
from mergeops.store.inbox import StoredEvent
from mergeops.store.leases import Workers

POLL_SECONDS = 0.05
SLOW_POLL_SECONDS = 0.25
# Enqueuing wakes these queues, so only a job that waits behind another of its lane waits for a poll.
RARE_POLL_SECONDS = 1
REFRESH_CONCURRENCY = 2
APPLIER_CONCURRENCY = 4
VERIFIER_CONCURRENCY = 16
PRUNED_AT_ONCE = 500
QUEUES_OF_ROLE = {"reader": ["questions", "refresh"], "applier": ["applier", "verifier"]}


MAX_INTERRUPTIONS = 25
# A job that ends its worker interrupts all that run beside it, and a plan must outlast it.
MAX_INTERRUPTIONS_OF_PLANS = 100

log = structlog.get_logger(__name__)


class Queues:
    """DBOS is a singleton, so a process makes one of these."""

    def __init__(self, services: Services, worker: str = "local") -> None:
        DBOS(
            config={
                "name": "mergeops",
                # By default DBOS hashes the code, and strands the jobs of every other release.
                "application_version": "1",
                "executor_id": worker,
                "system_database_url": _jobs_url(services).render_as_string(hide_password=False),
                "sys_db_pool_size": 10,
                # Nothing here waits for a message or a result.
                "use_listen_notify": False,
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "WARNING",
            }
        )

        self._workflows = Workflows(services)
        if own := QUEUES_OF_ROLE.get(services.settings.role):
            DBOS.listen_queues(own)
        DBOS.launch()
        for name, at_once, poll_seconds in (
            ("questions", services.settings.max_concurrent_questions, POLL_SECONDS),
            ("applier", APPLIER_CONCURRENCY, SLOW_POLL_SECONDS),
            ("verifier", VERIFIER_CONCURRENCY, RARE_POLL_SECONDS),
            ("refresh", REFRESH_CONCURRENCY, RARE_POLL_SECONDS),
        ):
            # With no limit across workers, DBOS takes the heads of many lanes in one step.
            DBOS.register_queue(
                name, worker_concurrency=at_once, partition_concurrency=1, polling_interval_sec=poll_seconds
            )

    def submit(self, event: StoredEvent, due_at: float = 0) -> None:
        """Submitting an event twice runs it once."""
        queue, lane = _route(JOB.validate_json(event.job))
        ticket = Ticket(version=1, key=event.key, queue=queue, lane=lane, position=event.id, due_at=due_at)
        self._workflows.start(ticket)

    def take_over(self, workers: Workers) -> None:
        """Puts the jobs of dead workers back at the head of their lanes."""
        # In this order, as a worker joins before it takes a job.
        running = _with_status(["PENDING"])
        if dead := sorted({each.executor_id for each in running if each.executor_id} - workers.alive().keys()):
            log.warning("taking over", workers=dead, jobs=len(DBOS.recover_workflows(dead)))
        for broken in _with_status(["ERROR", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"], load_input=True):
            assert broken.input
            self._workflows.give_up(broken.input["args"][0])
            DBOS.delete_workflow(broken.workflow_id)

    def prune(self, before: float) -> None:
        """The inbox remembers what has run, so the queues need not."""
        moment = datetime.fromtimestamp(before, UTC).isoformat()
        while old := DBOS.list_workflows(
            status="SUCCESS", end_time=moment, limit=PRUNED_AT_ONCE, load_input=False, load_output=False
        ):
            DBOS.delete_workflows([each.workflow_id for each in old])

    def finish(self, seconds: float) -> None:
        """Takes no more jobs, and waits that long for those that run."""
        DBOS.destroy(workflow_completion_timeout_sec=math.ceil(seconds))


def _with_status(statuses: list[str], *, load_input: bool = False) -> list[WorkflowStatus]:
    return DBOS.list_workflows(status=statuses, load_input=load_input, load_output=False)


def _route(job: Job) -> tuple[str, str]:
    """The queue and the lane. Only `questions` calls a model, and only `applier` writes to a cluster."""
    if isinstance(job, PullUpdate) and job.cause == "installation":
        # One at a time, so that hundreds of old pull requests hold up no question.
        return "questions", f"{job.repo}/open-pulls"
    if isinstance(job, Message | PullUpdate | DryRunResult | AlertPlaybook | ObservedFix):
        return "questions", job.thread
    if isinstance(job, DriftCheck):
        return "refresh", f"{job.repo}/drift"
    if isinstance(job, PullMerged):
        return "refresh", f"{job.repo}/merges"
    if isinstance(job, PullDryRun):
        # A lane of their own, so that a slow admission webhook holds up no merge.
        return "applier", f"{job.repo}/dry-runs"
    # One lane for a repository's checks and applies: a check ends before its merge is judged, and applies keep order.
    return "refresh" if isinstance(job, Push | Rerun | Installed) else "applier", job.repo


def _jobs_url(services: Services) -> sa.URL:
    url = database_url(services.settings)
    if not services.database.is_sqlite:
        return url
    # SQLite has one writer per file, and the web server must not wait for the queues' bookkeeping.
    main = Path(url.database or "")
    url = url.set(database=str(main.with_stem(f"{main.stem}-jobs")))
    with sa.create_engine(url, poolclass=sa.NullPool).connect() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    return url


class Ticket(TypedDict):
    """A workflow's argument. The event itself stays in the inbox."""

    version: int
    key: str
    queue: str
    lane: str
    """Jobs in one lane run one at a time, in the order of their `position`."""
    position: int
    due_at: NotRequired[float]
    """Of an event that was postponed. It tells this run from the earlier ones."""


class Workflows:
    """The durable functions that the queues run. Making this object registers them with DBOS."""

    def __init__(self, services: Services) -> None:
        @DBOS.step(name="carry_out")
        def carry_out(ticket: Ticket) -> bool:
            return steps.carry_out(services, ticket["key"], _place(ticket, keeps_order=True))

        @DBOS.step(name="follow_up")
        def follow_up(ticket: Ticket) -> None:
            steps.follow_up(services, ticket["key"], _place(ticket))

        @DBOS.workflow(name="wait", max_recovery_attempts=MAX_INTERRUPTIONS_OF_PLANS)
        def wait(ticket: Ticket) -> None:
            follow_up(ticket)

        @DBOS.workflow(name="work", max_recovery_attempts=MAX_INTERRUPTIONS)
        def work(ticket: Ticket) -> None:
            _then_wait(carry_out(ticket), wait, ticket)

        @DBOS.workflow(name="work_on_plan", max_recovery_attempts=MAX_INTERRUPTIONS_OF_PLANS)
        def work_on_plan(ticket: Ticket) -> None:
            _then_wait(carry_out(ticket), wait, ticket)

        @DBOS.workflow(name="give_up")
        def give_up(ticket: Ticket) -> None:
            steps.give_up(services, ticket["key"])

        self._work, self._work_on_plan, self._give_up = work, work_on_plan, give_up

    def start(self, ticket: Ticket) -> None:
        _enqueue("work", self._work_on_plan if ticket["queue"] == "applier" else self._work, ticket)

    def give_up(self, ticket: Ticket) -> None:
        _enqueue("give_up", self._give_up, ticket)


def _then_wait(is_left: bool, wait: Callable[[Ticket], None], ticket: Ticket) -> None:
    if is_left:
        _enqueue("wait", wait, ticket, queue="verifier", lane=ticket["key"])


def _enqueue(stage: str, workflow: Callable[[Ticket], None], ticket: Ticket, queue: str = "", lane: str = "") -> None:
    """Each stage of a ticket runs once, however often it is enqueued."""
    queue, again = queue or ticket["queue"], f"@{due_at}" if (due_at := ticket.get("due_at")) else ""
    # Without a priority, DBOS orders by the millisecond, which two events can share.
    in_order = SetEnqueueOptions(queue_partition_key=lane or ticket["lane"], priority=ticket["position"])
    with SetWorkflowID(f"{stage}:{ticket['key']}{again}"), in_order:
        DBOS.enqueue_workflow(queue, workflow, ticket)
    # That one is polled often, and waking it for each event of a burst would only cost time.
    if queue != "questions":
        # DBOS refuses to wake a queue of the other role. Its workers find the job when they poll.
        with suppress(error.DBOSException):
            DBOS.wake_queue(queue)


def _place(ticket: Ticket, *, keeps_order: bool = False) -> QueuePosition:
    return QueuePosition(f"{ticket['queue']}/{ticket['lane']}", ticket.get("due_at", 0), keeps_order)
