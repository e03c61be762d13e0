"""The DBOS queues: what goes on them, and what becomes of a dead worker's share."""

import math
from datetime import UTC, datetime
from pathlib import Path

import sqlalchemy as sa
import structlog
from dbos import DBOS, DBOSPortableJSONSerializer, WorkflowStatus

from mergeops.flows.services import Services
from mergeops.github.jobs import JOB, AlertPlaybook, Job, Message, ObservedFix, PullUpdate, Push
from mergeops.jobs.workflows import Ticket, Workflows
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
    if isinstance(job, Message | PullUpdate | AlertPlaybook | ObservedFix):
        return "questions", job.thread
    # One lane for a repository's checks and applies: a check ends before its merge is judged, and applies keep order.
    return "refresh" if isinstance(job, Push) else "applier", job.repo


def _jobs_url(services: Services) -> sa.URL:
    url = database_url(services.settings)
    if not services.database.is_sqlite:
        return url
    # SQLite has one writer per file, and the door must not wait for the queues' bookkeeping.
    main = Path(url.database or "")
    url = url.set(database=str(main.with_stem(f"{main.stem}-jobs")))
    with sa.create_engine(url, poolclass=sa.NullPool).connect() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    return url
