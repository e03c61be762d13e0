"""Walks the parts of an object, or of a chart's values, that are switched on."""

from collections.abc import Iterator, Sequence

from mergeops.contracts.node import Node, body
from mergeops.core.caching import once_per_object
from mergeops.core.resources import Resource, items_at
from mergeops.integrations.kubernetes.rules.pod_parts import Part

# These hold a schema, a pattern, or values that are judged where a chart takes them.
NOT_SETTINGS = frozenset(
    {"CustomResourceDefinition", "HelmRelease", "Application", "ApplicationSet", "Policy", "ClusterPolicy"}
)


def own_sections(resource: Resource) -> Sequence[Part]:
    """The sections whose settings take effect as they are written."""
    return () if resource.kind in NOT_SETTINGS else sections(resource)


def sections(values: Resource | None) -> Sequence[Part]:
    """Every mapping that is not under `enabled: false`, named like `server.extraVolumes[data]`."""
    return _sections(values) if values else ()


@once_per_object
def _sections(resource: Resource) -> Sequence[Part]:
    return tuple(_walk(body(resource), ""))


def setting_name(section: Part, key: str) -> str:
    return f"{section.name}.{key}".removeprefix(".")


def _walk(node: Node, name: str) -> Iterator[Part]:
    is_list = isinstance(node.value, list)
    if isinstance(node.value, dict):
        yield Part(name, f"`{name}`" if name else "The release", node)
    for step, value in items_at(node.value):
        if isinstance(value, dict | list) and not (member := node.at(*step)).at("enabled").is_false:
            suffix = f"[{member.at('name').text}]" if is_list else f".{step[0]}"
            yield from _walk(member, (name + suffix).removeprefix("."))
