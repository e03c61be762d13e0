"""Finds the parts of a chart's values by name, and the switches that turn them off."""

from mergeops.contracts.node import Node, body
from mergeops.core.resources import FieldPath, Resource
from mergeops.integrations.kubernetes.rules.pod_parts import Part
from mergeops.integrations.kubernetes.rules.sections import sections


def sections_by_name(values: Resource | None) -> dict[str, Part]:
    return {section.name: section for section in sections(values)}


def off_switch(values: Resource | None, path: FieldPath) -> Node | None:
    """The outermost `enabled: false` that puts a path out of use."""
    switches = (body(values).at(*path[:depth], "enabled") for depth in range(1, len(path) + 1))
    return next((switch for switch in switches if switch.is_false), None)
