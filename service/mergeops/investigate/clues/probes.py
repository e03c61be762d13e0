"""Which probe, if any, keeps a container from being ready or gets it killed."""

from collections.abc import Iterator
from dataclasses import dataclass

from mergeops.investigate import facts
from mergeops.investigate.clues.exits import keeps_crashing
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.signals.workload import Workload
from mergeops.investigate.wording import who
from mergeops.kube.objects import Object, last_seen, moment

# How a process ends when the kubelet stops it: obligingly, by SIGKILL, or by SIGTERM.
STOPPED = (0, 137, 143)


@dataclass(frozen=True)
class FailingProbe:
    workload: Workload
    container: Container
    kind: str
    """`startup`, `liveness` or `readiness`."""
    kills: bool
    is_overdue: bool
    """Until then, the container may only be slow to start."""
    events: list[Object]
    fact: facts.Fact

    @property
    def field(self) -> str:
        return f"{self.kind}Probe"

    @property
    def answer(self) -> str:
        return str(self.events[0].get("message", "")).partition(": ")[2] if self.events else ""

    @property
    def opening(self) -> str:
        outcome = "keeps being restarted" if self.kills else "is not ready"
        return f"{who(self.workload, self.container)} {outcome}: its {self.kind} probe"


def patience(probe: Object) -> int:
    """In seconds."""
    return int(probe.get("initialDelaySeconds", 0) + probe.get("periodSeconds", 10) * probe.get("failureThreshold", 3))


def failing_probes(signals: Signals) -> Iterator[FailingProbe]:
    for workload, container in signals.failing_containers():
        if kind := _killer(signals, container):
            fact, kills, is_overdue = keeps_crashing(container, signals.now), True, True
        elif container.is_running and not container.is_crashing(signals.now):
            kind = "startup" if container.status.get("started") is False else "readiness"
            fact, kills = facts.of_container(container, "is not ready", lambda fresh: not fresh.is_ready), False
            is_overdue = container.running_for(signals.now).total_seconds() > patience(
                container.spec.get(f"{kind}Probe", {})
            )
        else:
            continue
        if f"{kind}Probe" in container.spec:
            events = signals.events(container.pod, "Unhealthy", container=container.name)
            events = [each for each in events if each.get("message", "").lower().startswith(kind)]
            # The answers of a container that is being stopped come last, and say nothing of why it was.
            events.sort(key=lambda each: each.get("count", 1) if kills else 0, reverse=True)
            yield FailingProbe(workload, container, kind, kills, is_overdue, events[:1], fact)


def _killer(signals: Signals, container: Container) -> str | None:
    if not container.is_crashing(signals.now):
        return None
    for event in signals.events(container.pod, "Killing", container=container.name):
        # The kubelet holds back repeated events, so the one for the last run may be missing.
        is_of_last_run = last_seen(event) >= moment(container.last_exit.get("startedAt"))
        for kind in ("liveness", "startup"):
            if f"failed {kind} probe" in event.get("message", "") and (
                is_of_last_run or container.last_exit.get("exitCode") in STOPPED
            ):
                return kind
    return None
