"""A probe that asks a port on which the container does not listen."""

from collections.abc import Iterator

from mergeops.investigate.cause import INFERRED, SHOWN, Cause, blame_container
from mergeops.investigate.clues import ports
from mergeops.investigate.clues.probes import FailingProbe, failing_probes
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import near_miss, some
from mergeops.kube.pod_specs import declared_ports, port_number


def analyse(signals: Signals) -> Iterator[Cause]:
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
