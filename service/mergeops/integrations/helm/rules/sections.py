"""Walks the parts of a chart's values that are switched on."""

from collections.abc import Iterator

from mergeops.contracts.node import Node, body
from mergeops.core.resources import FieldPath, Resource
from mergeops.integrations.kubernetes.rules.pod_parts import Part


def sections(values: Resource | None) -> Iterator[Part]:
    """Every mapping that is not under `enabled: false`, named like `server.extraVolumes[data]`."""
    return _walk(body(values), "")


def sections_by_name(values: Resource | None) -> dict[str, Part]:
    return {section.name: section for section in sections(values)}


def off_switch(values: Resource | None, path: FieldPath) -> Node | None:
    """The outermost `enabled: false` that puts a path out of use."""
    switches = (body(values).at(*path[:depth], "enabled") for depth in range(1, len(path) + 1))
    return next((switch for switch in switches if switch.is_false), None)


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
