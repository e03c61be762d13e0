"""Finds values that expose a release, or that take TLS or a network policy away from it."""

import re
from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource
from mergeops.core.severity import Severity
from mergeops.integrations.helm.rules.sections import sections_by_name
from mergeops.integrations.kubernetes.rules import services
from mergeops.integrations.kubernetes.rules.pod_parts import Part
from mergeops.integrations.kubernetes.rules.routes import ANY_HOST, exposed_host
from mergeops.integrations.kubernetes.rules.sections import sections, setting_name

ROUTE = re.compile(r"(?:ingress|route)(?:e?s)?$", re.IGNORECASE)
TLS = re.compile(r"(?:enable|use)?(?:tls|ssl|https)(?:enabled)?", re.IGNORECASE)
NETWORK_POLICY = re.compile(r"(?:enable|cilium)?networkpolic(?:y|ies)(?:enabled)?", re.IGNORECASE)


def exposed_services(values: Resource) -> Iterator[Violation]:
    for section in sections(values):
        node = section.node
        # Ports are a number, a list or a mapping by name, depending on the chart.
        listed = [port for entry in node.at("ports") for port in (entry, entry.at("port"), entry.at("targetPort"))]
        ports = [node.at("port"), node.at("targetPort"), *listed]
        yield from services.exposure(
            node, node.at("annotations"), ports, section.label, "serviceType" if node.at("serviceType") else "type"
        )


def exposed_hosts(values: Resource) -> Iterator[Violation]:
    for section in filter(_is_route, sections(values)):
        for host in _hosts(section.node) or [Node(ANY_HOST, section.node.at("enabled").path)]:
            yield exposed_host(section.label, host.text, host)


def _is_route(section: Part) -> bool:
    node = section.node
    if "polic" in section.name.lower() or not node.path:
        return False
    if ROUTE.search(str(node.path[-1])):
        return node.at("enabled").is_true
    # Charts that take several routes name each, and need no switch.
    return len(node.path) > 1 and bool(ROUTE.search(str(node.path[-2]))) and node.key != "tls" and bool(_hosts(node))


def _hosts(route: Node) -> list[Node]:
    entries = [entry for key in ("hosts", "hostnames", "extraHosts") for entry in route.at(key)]
    listed = [host for entry in entries for host in (entry, entry.at("host"), entry.at("name"))]
    return [host for host in (route.at("host"), route.at("hostname"), *listed) if host.text]


def lost_protection(step: Transition) -> Iterator[Violation]:
    old_sections = sections_by_name(step.before)
    for name, section in sections_by_name(step.after).items():
        if name not in old_sections:
            continue
        old, new = old_sections[name].node, section.node
        if _is_route(section) or "LoadBalancer" in (new.at("type").text, new.at("serviceType").text):
            yield from services.widened(*(services.allow_list(side, side.at("annotations")) for side in (old, new)))
        for key in dict.fromkeys(setting.key for setting in (*new, *old)):
            yield from _switched_off(section, key, _switch(old.at(key)), _switch(new.at(key)))


def _switch(setting: Node) -> Node:
    """`tls: true`, `tls: {enabled: true}` and `tls: [...]` all turn it on."""
    return next((switch for key in ("enabled", "create") if (switch := setting.at(key)).text), setting)


def _switched_off(section: Part, key: str, old: Node, new: Node) -> Iterator[Violation]:
    was_on, is_on = (bool(switch) and not switch.is_false for switch in (old, new))
    if is_on or old.is_false or not (was_on or new.is_false):
        return
    name, fix = setting_name(section, key), "true" if new.value is False else None
    if TLS.fullmatch(key):
        # Where either side leaves the switch out, the chart's default decides, and that is not known.
        severity: Severity = "high" if was_on and (new.is_false or _is_route(section)) else "medium"
        message = f"`{name}` is turned off, so traffic can be read and changed on the way."
        yield Violation("exposure/tls", severity, new.path, message, name, fix if was_on else None)
    elif NETWORK_POLICY.fullmatch(key):
        message = f"`{name}` is turned off, so the chart no longer restricts its pods' traffic."
        yield Violation("exposure/network-policy", "medium", new.path, message, name, fix if was_on else None)


RULES = RuleSet(
    "values",
    state=[exposed_services, exposed_hosts],
    change=[lost_protection],
)
