"""Walks the parts of an object, or of a chart's values, that are switched on."""

from collections.abc import Iterator

from mergeops.contracts.node import Node, body
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.pod_parts import Part

# These hold a schema, a pattern, or values that are judged where a chart takes them.
NOT_SETTINGS = frozenset(
    {"CustomResourceDefinition", "HelmRelease", "Application", "ApplicationSet", "Policy", "ClusterPolicy"}
)


def own_sections(resource: Resource) -> Iterator[Part]:
    """The sections whose settings take effect as they are written."""
    return iter(()) if resource.kind in NOT_SETTINGS else sections(resource)


def sections(values: Resource | None) -> Iterator[Part]:
    """Every mapping that is not under `enabled: false`, named like `server.extraVolumes[data]`."""
    return _walk(body(values), "")


def setting_name(section: Part, key: str) -> str:
    return f"{section.name}.{key}".removeprefix(".")


def _walk(node: Node, name: str) -> Iterator[Part]:
    is_list = isinstance(node.value, list)
    if isinstance(node.value, dict):
        yield Part(name, f"`{name}`" if name else "The release", node)
    for member in node:
        if isinstance(member.value, dict | list) and not member.at("enabled").is_false:
            step = f"[{member.at('name').text}]" if is_list else f".{member.path[-1]}"
            yield from _walk(member, (name + step).removeprefix("."))
