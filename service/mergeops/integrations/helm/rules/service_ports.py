"""Finds a route that keeps a port which the values of a chart that was not rendered no longer give its Service."""

from collections.abc import Iterator

from mergeops.contracts.node import Node, body
from mergeops.contracts.references import UNRESOLVED
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource, leaves

BACKEND_KEYS = ("backendRefs", "service", "services")


def stranded_routes(step: Transition) -> Iterator[Violation]:
    if not step.before or not step.after:
        return
    old, new = _service_ports(step.before), _service_ports(step.after)
    kept = {each.text for each in new}
    for port in old:
        successor = body(step.after).at(*port.path)
        if port.text in kept or not successor.text.isdecimal():
            continue
        for route in (each for each in step.all_after if each.family == "kubernetes" and each.kind != "HelmRelease"):
            if name := _backend_on(route, step.after.name, port.text):
                message = (
                    f"{route.label} still sends requests to Service/{name} on the port {port.text}, which these values "
                    f"change to {successor.text}. The chart was not rendered, but those requests are likely to fail."
                )
                yield Violation(UNRESOLVED, "high", successor.path, message, message)


def _service_ports(values: Resource) -> list[Node]:
    paths = (path for path, _ in leaves(values.body) if "service" in path and "backend" not in path)
    return [body(values).at(*path) for path in paths if path[-1] == "port" or path[-2] == "ports"]


def _backend_on(route: Resource, release: str, port: str) -> str | None:
    """A chart names its Services after the release."""
    for path, name in leaves(route.body):
        backend = body(route).at(*path[:-1])
        is_of_release = path[-1:] == ("name",) and backend.key in BACKEND_KEYS and f"{name}-".startswith(f"{release}-")
        if is_of_release and port in (backend.at("port").text, backend.at("port", "number").text):
            return str(name)
    return None


RULES = RuleSet("values", change=[stranded_routes])
