"""Finds node ports outside the usual range. A dry run accepts them, since the range is checked as a port is taken."""

from collections.abc import Iterator

from mergeops.contracts.node import body
from mergeops.contracts.rule import RuleSet, Violation, warning
from mergeops.core.resources import Resource

USUAL_RANGE = range(30000, 32768)


def unusual_node_port(resource: Resource) -> Iterator[Violation]:
    ports = body(resource).at("spec", "ports") if (resource.group, resource.kind) == ("", "Service") else ()
    for port in (each.at("nodePort") for each in ports):
        if type(port.value) is int and port and port.value not in USUAL_RANGE:
            message = (
                f"Node port {port.text} is outside 30000-32767. "
                f"The API server rejects {resource.label}, unless the cluster was given a wider range."
            )
            yield warning("services/node-port-range", port.path, message, "medium")


RULES = RuleSet(
    "kubernetes",
    {"services/node-port-range": "A Service asks for a node port outside the usual range."},
    state=[unusual_node_port],
)
