"""Finds a container whose port and whose setting for that port agreed, and no longer do."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from mergeops.contracts.node import Node, body
from mergeops.contracts.references import without_hash
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.pod_parts import pod_of

MOVED_PORT = "harm/moved-port"
PORT_SETTING = re.compile(r"(?i)(^|[_.-])(port|listen|bind|listen[_.-]?addr(ess)?|bind[_.-]?addr(ess)?)$")
NUMBER = re.compile(r"(?:[\d.]*:)?(\d{2,5})")
# A file also holds the ports of the servers that its program calls, so only these lines of one count.
LISTENING_LINES = (
    re.compile(r"""^[ \t]*"?([\w.-]+)"?[ \t:=]+["']?(?:0\.0\.0\.0|\[::\])?:(\d{2,5})["',;]*\r?$""", re.M),
    re.compile(r"""^[ \t]*"?([\w.-]*listen(?:[_.-]?port)?)"?[ \t:=]+["']?(\d{2,5})["',;]*\r?$""", re.M | re.I),
)
PROBES = ("livenessProbe", "readinessProbe", "startupProbe")


def moved_ports(step: Transition) -> Iterator[Violation]:
    """Either the workload changes, or a ConfigMap from which it takes its variables or its files."""
    if not step.before or not step.after:
        return
    pairs = [(step.before, step.after)]
    if step.after.kind == "ConfigMap":
        earlier = {each.identity: each for each in step.all_before}
        pairs = [(earlier[each.identity], each) for each in step.all_after if each.identity in earlier]
    for before, after in pairs:
        for name, holder, node, message in _disagreements(before, after, step):
            if holder is step.after:
                yield Violation(MOVED_PORT, "medium", node.path, message, name, in_plan="warning")


def _disagreements(before: Resource, after: Resource, step: Transition) -> Iterator[tuple[str, Resource, Node, str]]:
    """Each with the object and the field that changed."""
    old_pod, new_pod = pod_of(before), pod_of(after)
    earlier = {each.name: each.node for each in old_pod.containers} if old_pod else {}
    for container in (each for each in new_pod.containers if each.name in earlier) if new_pod else ():
        old_ports, new_ports = _declared(earlier[container.name]), _declared(container.node)
        old = _settings(before, earlier[container.name], step.all_before)
        old |= _settings_in_files(before, earlier[container.name], step.all_before)
        new = _settings(after, container.node, step.all_after) | _settings_in_files(
            after, container.node, step.all_after
        )
        for name, (holder, node, number) in new.items():
            was = old[name][2] if name in old else None
            if was not in old_ports or number in new_ports or not new_ports:
                continue
            message = (
                f"`{name}` has container `{container.name}` of {after.label} listen on {number}, but its manifest has "
                f"{', '.join(new_ports)}. Requests to that port are likely to be refused."
            )
            if number != was and was in new_ports:
                yield name, holder, node, message
            elif number == was and (added := new_ports.keys() - old_ports.keys()):
                yield name, after, new_ports[min(added)], message


def _declared(container: Node) -> dict[str, Node]:
    """Its ports, or for a container that lists none, those that its probes ask."""
    listed = [each.at("containerPort") for each in container.at("ports")]
    probed = [container.at(probe, way, "port") for probe in PROBES for way in ("httpGet", "tcpSocket", "grpc")]
    return {each.text: each for each in listed or probed if each.text.isdecimal()}


def _settings(workload: Resource, container: Node, beside: Sequence[Resource]) -> dict[str, tuple[Resource, Node, str]]:
    """The variables and flags that name a port: the object that holds each, its field, and the number."""
    sources = {without_hash("ConfigMap", each.at("configMapRef", "name").text) for each in container.at("envFrom")}
    maps = [each for each in beside if each.kind == "ConfigMap" and without_hash("ConfigMap", each.name) in sources]
    written = [(node.key, holder, node, node.text) for holder in maps for node in body(holder).at("data")]
    written += [
        (each.at("name").text, workload, each.at("value"), each.at("value").text) for each in container.at("env")
    ]
    for flag in container.at("args"):
        name, _, value = flag.text.partition("=")
        written.append((name, workload, flag, value))
    numbers = ((name, holder, node, NUMBER.fullmatch(text)) for name, holder, node, text in written)
    return {
        name: (holder, node, found[1]) for name, holder, node, found in numbers if found and PORT_SETTING.search(name)
    }


def _settings_in_files(
    workload: Resource, container: Node, beside: Sequence[Resource]
) -> dict[str, tuple[Resource, Node, str]]:
    """The same for the files that it mounts from ConfigMaps. A key that stands twice cannot be followed."""
    mounted = {each.at("name").text for each in container.at("volumeMounts")}
    volumes = body(workload).at(*container.path[:-2], "volumes")
    sources = {each.at("configMap", "name").text for each in volumes if each.at("name").text in mounted}
    maps = [each for each in beside if each.kind == "ConfigMap" and body(each).at("metadata", "name").text in sources]
    found = [
        (name, (holder, file, number))
        for holder in maps
        for file in body(holder).at("data")
        for pattern in LISTENING_LINES
        for name, number in pattern.findall(file.text)
    ]
    counts = Counter(name for name, _ in found)
    return {name: setting for name, setting in found if counts[name] == 1}


RULES = RuleSet(
    "kubernetes",
    {MOVED_PORT: "A container's port and its setting for that port no longer agree."},
    change=[moved_ports],
)
