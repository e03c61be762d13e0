"""Probes that keep a container from being ready, or get it killed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mergeops.apps.fields import Selector, Steps
from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, SHOWN, SYMPTOM, Cause, blame_container
from mergeops.investigate.clues.exits import complaints, keeps_crashing, quoted, services_called
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.signals.workload import Workload
from mergeops.investigate.wording import near_miss, sentence, some, who
from mergeops.kube import ports
from mergeops.kube.objects import Object, last_seen, moment
from mergeops.kube.pod_specs import declared_ports, patience, port_number
from mergeops.kube.ports import probe_port

# How a process ends when the kubelet stops it: obligingly, by SIGKILL, or by SIGTERM.
STOPPED = (0, 137, 143)
TIMED_OUT = re.compile(r"deadline exceeded|timed out|[Tt]imeout")
ON_LOOPBACK = re.compile(r"(?i)(?:listen|serving|running|bind).*?\b((?:127\.0\.0\.1|localhost):\d+)")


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


def wrong_probe_port(signals: Signals) -> Iterator[Cause]:
    """A probe that asks a port on which the container does not listen."""
    for probe in failing_probes(signals):
        container = probe.container
        if not (asked := ports.probe_port(container.spec, probe.field)):
            continue
        handler, port = asked
        log, number = signals.log(container), port_number(port, [container.spec])
        better: object
        if number is None:
            names = [each["name"] for each in declared_ports(container.spec).values() if "name" in each]
            problem = f"asks the port named {port}, but the container's named ports are {some(names)}"
            better, confidence = near_miss(str(port), names) or (names[0] if len(names) == 1 else None), SHOWN
        else:
            stated = ports.announced_ports(log.text if log else "") or ports.configured_ports(container.spec)
            if not (real := _other_ports(probe, number, stated)):
                continue
            problem = f"asks port {number}, but the container {'listens on' if stated else 'declares'} {some(real)}"
            better, confidence = min(real) if len(real) == 1 else None, SHOWN if stated and probe.answer else INFERRED
        yield Cause(
            "probe-port",
            probe.workload.title,
            f"{probe.opening} {problem}.",
            [probe.fact],
            [
                *blame_container(probe.workload, container, probe.field, handler, "port", better=better),
                *blame_container(probe.workload, container, "ports"),
            ],
            events=probe.events,
            log=log,
            confidence=confidence,
            part=container.name,
        )


def _other_ports(probe: FailingProbe, asked: int, stated: set[int]) -> set[int]:
    """Empty unless the port is the likely fault."""
    is_refused = "refused" in probe.answer or (probe.is_overdue and not probe.answer)
    if not is_refused or (probe.kind == "startup" and not probe.is_overdue):
        return set()
    declared = set(declared_ports(probe.container.spec))
    # A second port that it declares or is told of may only be slower to open than the first.
    if (
        asked in stated
        or ports.is_mentioned(asked, probe.container.spec)
        or (asked in declared and (stated <= declared or not probe.is_overdue))
    ):
        return set()
    return stated or declared


def probe_failure(signals: Signals) -> Iterator[Cause]:
    """A probe that fails, with what it asks and what it gets."""
    for probe in failing_probes(signals):
        # Waiting does not make a path appear.
        if not probe.is_overdue and "statuscode: 404" not in probe.answer:
            continue
        log = signals.log(probe.container)
        problem, steps, confidence = _problem(probe, log.text if log else "")
        lines = complaints(log.text) if log else []
        yield Cause(
            "probe-failure",
            probe.workload.title,
            f"{probe.opening} {problem}{quoted(lines)}",
            [probe.fact],
            [
                each
                for at in _suspect_fields(probe, steps)
                for each in blame_container(probe.workload, probe.container, *at)
            ],
            events=probe.events,
            log=log,
            confidence=confidence,
            part=probe.container.name,
            follows=services_called(signals, " ".join([*lines, probe.answer])),
            effect=f"{probe.workload.title} fails its {probe.kind} probe",
        )


def _problem(probe: FailingProbe, log: str) -> tuple[str, tuple[str, ...], float]:
    """With the part of the probe that is to blame."""
    spec, answer = probe.container.spec[probe.field], probe.answer
    handler, port = probe_port(probe.container.spec, probe.field) or ("", "")
    port = port_number(port, [probe.container.spec]) or port
    path = dig(spec, "httpGet", "path")
    if status := re.search(r"statuscode: (\d+)", answer):
        is_no_such_path = status[1] == "404"
        problem = f"asks for the path {path} on port {port}, and gets HTTP {status[1]}."
        return problem, ("httpGet", "path") if is_no_such_path else (), SHOWN if is_no_such_path else INFERRED
    if "HTTP response to HTTPS" in answer:
        return f"uses the scheme HTTPS, but port {port} speaks plain HTTP.", ("httpGet", "scheme"), SHOWN
    if TIMED_OUT.search(answer):
        return (
            f"gets no answer within its timeoutSeconds of {spec.get('timeoutSeconds', 1)}.",
            ("timeoutSeconds",),
            INFERRED,
        )
    if "refused" in answer and port:
        if local := ON_LOOPBACK.search(log):
            return f"asks the pod's address, but the container listens only on {local[1]}.", (), INFERRED
        problem = f"finds nothing listening on port {port}."
        if probe.kills:
            problem += f" Either that is the wrong port, or it needs more than the probe's {patience(spec)} s to start."
        return problem, (handler, "port"), SYMPTOM
    asks = f"asks for {path} on port {port}" if path else f"asks port {port}"
    if "exec" in spec:
        asks = f"runs “{' '.join(spec['exec'].get('command', ()))}”"
    if answer.strip():
        return f"{asks}, which fails: {sentence(answer)}", (), INFERRED
    return f"{asks}, which fails.", (), SYMPTOM


def _suspect_fields(probe: FailingProbe, steps: tuple[str, ...]) -> Iterator[Steps]:
    """The part, and then the whole probe."""
    port = dig(probe.container.spec, probe.field, *steps) if steps[-1:] == ("port",) else None
    if isinstance(port, str) and (number := port_number(port, [probe.container.spec])):
        yield "ports", Selector("containerPort", number), "containerPort"
    if steps:
        yield probe.field, *steps
    yield (probe.field,)
