"""A pod taken apart into what the Pod Security Standards judge."""

from typing import NamedTuple

from mergeops.contracts.node import Node, body
from mergeops.core.caching import once_per_object
from mergeops.core.resources import Resource
from mergeops.kube.pod_specs import containers, pod_spec_path


class Part(NamedTuple):
    name: str
    """Tells it from the resource's other parts, in any order."""
    label: str
    """Opens a sentence about it."""
    node: Node

    @property
    def security_context(self) -> "Part":
        return self._replace(node=self.node.at("securityContext"))


class Pod(NamedTuple):
    spec: Part
    containers: list[Part]
    annotations: Node

    @property
    def security_contexts(self) -> list[Part]:
        return [part.security_context for part in (self.spec, *self.containers)]

    @property
    def is_windows(self) -> bool:
        return self.spec.node.at("os", "name").text == "windows"


@once_per_object
def pod_of(resource: Resource) -> Pod | None:
    path = pod_spec_path(resource)
    if path is None:
        return None
    return Pod(
        Part("", "The pod", body(resource).at(*path)),
        [_container(Node(container, where)) for where, container in containers(resource)],
        body(resource).at(*path[:-1], "metadata", "annotations"),
    )


def settings_of(container: Node) -> list[Node]:
    """The words of its command, and the values of its variables."""
    values = (each.at("value") for each in container.at("env"))
    return [*container.at("command"), *container.at("args"), *values]


def _container(node: Node) -> Part:
    name = node.at("name").text
    return Part(name, f"Container `{name}`", node)
