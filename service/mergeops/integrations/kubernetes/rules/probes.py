"""Finds probes that knock on a port where the container does not listen."""

import re
from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource
from mergeops.core.severity import Severity
from mergeops.core.spelling import similar
from mergeops.integrations.kubernetes.rules.pod_parts import Part, Pod, pod_of

PROBE_PORT = "harm/probe-port"
EFFECTS = {
    "readinessProbe": "the pod never becomes ready",
    "startupProbe": "the container never counts as started",
    "livenessProbe": "the container is restarted again and again",
}


def unknown_port_names(resource: Resource) -> Iterator[Violation]:
    """The kubelet looks a name up among the ports of that one container."""
    pod = pod_of(resource)
    for container, probe, port in _probed_ports(pod):
        names = [name.text for each in container.node.at("ports") if (name := each.at("name"))]
        is_unknown = port.is_placeholder or any(each.at("name").is_placeholder for each in container.node.at("ports"))
        if port.text.isdecimal() or port.text in names or is_unknown:
            continue
        meant = names[0] if len(names) == 1 else similar(port.text, names)
        # A probe that cannot be run counts as neither passed nor failed.
        is_harmless = probe == "livenessProbe"
        effect = "the probe never runs" if is_harmless else EFFECTS[probe]
        message = f"{container.label} has no port named `{port.text}` for its `{probe}`, so {effect}."
        message += f" Did you mean `{meant}`?" if meant else ""
        subject = f"{container.name}:{probe}:{port.text}"
        yield Violation(PROBE_PORT, "high", port.path, message, subject, meant, "warning" if is_harmless else "failure")


def undeclared_port_numbers(step: Transition) -> Iterator[Violation]:
    """A program may listen on a port that is not declared. So this is serious only where the two used to agree."""
    old, new = (pod_of(side) if side else None for side in (step.before, step.after))
    if not new:
        return
    earlier = {(container.name, probe): port.text for container, probe, port in _probed_ports(old)}
    for container, probe, port in _probed_ports(new):
        own = list(container.node.at("ports"))
        ports = [each.at("containerPort") for each in own]
        is_resolved = port.text.isdecimal() or any(each.at("name").text == port.text for each in own)
        if not is_resolved or not ports or port.text in _declared(new) or _is_configured(new, port.text):
            continue
        was = earlier.get((container.name, probe))
        used_to_agree = old is not None and was in _declared(old)
        if (was == port.text and not used_to_agree) or any(each.is_placeholder for each in ports):
            continue
        message = (
            f"The `{probe}` of container `{container.name}` goes to port {port.text}, but the container declares "
            f"{', '.join(map(_spelt, own))}. Unless it also listens there, {EFFECTS[probe]}."
        )
        severity: Severity = "medium" if used_to_agree else "low"
        field = ports[0].path if was == port.text else port.path
        yield Violation(PROBE_PORT, severity, field, message, f"{container.name}:{probe}", in_plan="warning")


def _probed_ports(pod: Pod | None) -> Iterator[tuple[Part, str, Node]]:
    for container in pod.containers if pod else ():
        for probe in EFFECTS:
            handlers = (container.node.at(probe, kind) for kind in ("httpGet", "tcpSocket", "grpc"))
            yield from ((container, probe, each.at("port")) for each in handlers if each.at("port").text)


def _declared(pod: Pod) -> set[str]:
    """The numbers and names of all TCP ports. The containers of a pod share one network."""
    ports = (port for container in pod.containers for port in container.node.at("ports"))
    return {port.at(key).text for port in ports if _is_tcp(port) for key in ("containerPort", "name")}


def _is_tcp(port: Node) -> bool:
    return port.at("protocol").text not in ("UDP", "SCTP")


def _spelt(port: Node) -> str:
    return port.at("containerPort").text + ("" if _is_tcp(port) else f"/{port.at('protocol').text}")


def _is_configured(pod: Pod, number: str) -> bool:
    """Whether a flag or a variable names the port, as `--health-address=:8081` does."""
    settings = [container.node.at(key).value for container in pod.containers for key in ("command", "args", "env")]
    return bool(re.search(rf"(?<![\d.]){number}(?![\d.])", str(settings)))


RULES = RuleSet(
    "kubernetes",
    {PROBE_PORT: "A probe goes to a port that its container does not have."},
    state=[unknown_port_names],
    change=[undeclared_port_numbers],
)
