"""Lays a section of a unit over the same section of a file that it includes."""

from mergeops.integrations.terraform.render import functions
from mergeops.integrations.terraform.render.merging import known_keys, merged_member
from mergeops.integrations.terraform.render.values import Value, make

# Of these, each block of the unit replaces the included one of the same name. Any other section is replaced whole.
NAMED_BLOCKS = ("dependency", "feature", "generate")
IN_TERRAFORM = ("extra_arguments", "before_hook", "after_hook", "error_hook")


def merged_section(name: str, included: Value, own: Value, *, is_deep: bool) -> Value:
    if is_deep and name in ("inputs", "dependency"):
        return _deep_layers(included, own)
    if name == "inputs" or name in NAMED_BLOCKS:
        return _shallow(included, own)
    if name == "terraform" and isinstance(included.data, dict) and isinstance(own.data, dict):
        shared = (key for key in IN_TERRAFORM if key in included.data and key in own.data)
        return _shallow(included, own, make({key: _shallow(included.data[key], own.data[key]) for key in shared}))
    return own


def deep_merge(under: Value | None, over: Value) -> Value:
    """Maps are merged and lists are joined, at any depth."""
    if under is None or not (over.is_opaque or isinstance(over.data, dict | list)):
        return over
    if isinstance(under.data, dict) and isinstance(over.data, dict):
        members = {key: deep_merge(under.data.get(key), member) for key, member in over.data.items()}
        return make(under.data | members, under.trace, over.trace)
    if isinstance(under.data, list) and isinstance(over.data, list):
        return make([*under.data, *over.data], under.trace, over.trace)
    if under.is_opaque or (over.is_opaque and isinstance(under.data, dict | list)):
        return functions.call("deep_merge", [under, over])
    return over


def _shallow(*maps: Value) -> Value:
    return functions.call("merge", list(maps))


def _deep_layers(included: Value, own: Value) -> Value:
    """Key by key, so that an unknown map on either side leaves the other keys known."""
    members = {key: deep_merge(merged_member(included, key), _member(own, key)) for key in known_keys(own)}
    return _shallow(included, own, make(members))


def _member(section: Value, key: str) -> Value:
    return merged_member(section, key) or make(None)
