"""A probe that fails, with what it asks and what it gets."""

import re
from collections.abc import Iterator

from mergeops.apps.fields import Selector, Steps
from mergeops.core.resources import dig
from mergeops.investigate.cause import INFERRED, SHOWN, SYMPTOM, Cause, blame_container
from mergeops.investigate.clues.exits import complaints, quoted, services_called
from mergeops.investigate.clues.ports import probe_port
from mergeops.investigate.clues.probes import FailingProbe, failing_probes, patience
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import sentence
from mergeops.kube.pod_specs import port_number

TIMED_OUT = re.compile(r"deadline exceeded|timed out|[Tt]imeout")
ON_LOOPBACK = re.compile(r"(?i)(?:listen|serving|running|bind).*?\b((?:127\.0\.0\.1|localhost):\d+)")


def analyse(signals: Signals) -> Iterator[Cause]:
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
