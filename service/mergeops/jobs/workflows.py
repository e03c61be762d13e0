"""The DBOS workflows.

Queued jobs outlive a release, so the workflows' names, arguments and order of steps must not change.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import NotRequired, TypedDict

from dbos import DBOS, SetEnqueueOptions, SetWorkflowID, error

from mergeops.flows.services import Services
from mergeops.jobs import steps
from mergeops.jobs.steps import Place

MAX_INTERRUPTIONS = 25
# A job that ends its worker interrupts all that run beside it, and a plan must outlast it.
MAX_INTERRUPTIONS_OF_PLANS = 100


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
    """Making one registers them with DBOS."""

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


def _place(ticket: Ticket, *, keeps_order: bool = False) -> Place:
    return Place(f"{ticket['queue']}/{ticket['lane']}", ticket.get("due_at", 0), keeps_order)
