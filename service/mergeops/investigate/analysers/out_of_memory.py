"""A container that is killed for using more memory than it may."""

from collections.abc import Iterator
from math import ceil

from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.cause import SHOWN, SYMPTOM, Cause, blame_container
from mergeops.investigate.clues.exits import keeps_crashing
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import who
from mergeops.kube.quantities import quantity

MEBIBYTE = 2**20
SMALLEST_USEFUL_MEBIBYTES = 64


def analyse(signals: Signals) -> Iterator[Cause]:
    for workload, container in signals.failing_containers():
        limit = dig(container.spec, "resources", "limits", "memory")
        is_certain = _is_reported(container)
        # The runtime can miss the kernel's notice. With no probe to send SIGKILL, the limit is what is left.
        is_likely = limit and _was_killed(container) and not {"livenessProbe", "startupProbe"} & container.spec.keys()
        if not (is_certain or is_likely) or not (
            container.is_crashing(signals.now) or container.waiting_reason == "CreateContainerError"
        ):
            continue
        if not limit:
            message = "is OOMKilled. It has no memory limit, so the node itself ran out."
        elif is_certain:
            message = f"runs out of memory: it is OOMKilled at its memory limit of {limit}."
        else:
            message = f"is killed (exit code 137), probably out of memory at its memory limit of {limit}."
        better = limit and f"{max(ceil(2 * (quantity(limit) or 0) / MEBIBYTE), SMALLEST_USEFUL_MEBIBYTES)}Mi"
        killed = facts.of_container(container, "was killed", lambda fresh: _was_killed(fresh) or _is_reported(fresh))
        yield Cause(
            "out-of-memory",
            workload.title,
            f"{who(workload, container)} {message}",
            [killed, *([keeps_crashing(container, signals.now)] if container.last_exit else [])],
            blame_container(workload, container, "resources", "limits", "memory", better=better),
            log=signals.log(container),
            confidence=SHOWN if is_certain else SYMPTOM,
            part=container.name,
        )


def _is_reported(container: Container) -> bool:
    """A limit may be too small even for the runtime to start it."""
    said = f"{container.last_exit.get('reason')} {container.last_exit.get('message')} {container.waiting_message}"
    return "OOMKilled" in said or "OOM-killed" in said


def _was_killed(container: Container) -> bool:
    return container.last_exit.get("exitCode") == 137 and container.last_exit.get("reason") != "ContainerStatusUnknown"
