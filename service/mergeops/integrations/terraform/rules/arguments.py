"""Reads a resource's arguments the way providers do: `"true"` is true, and one item may stand for a list."""

import re
from collections.abc import Iterator
from ipaddress import ip_network
from typing import Any

from mergeops.core.resources import FieldPath, Resource, Sensitive, Unknown, items_at

NOT_ROUTED = ("224.0.0.0/4", "240.0.0.0/4", "fc00::/7")
WELL_KNOWN_MODULE = re.compile(r"terraform-aws-modules/(?:terraform-aws-)?([\w-]+)")
API_VERSION = re.compile(r"_v\d$")


def kind_of(resource: Resource) -> str:
    """The resource's type. For the modules of terraform-aws-modules it is `module/rds`, `module/eks` and so on."""
    if resource.kind == "module" and (known := WELL_KNOWN_MODULE.search(str(resource.body.get("source")))):
        submodule = str(resource.body["source"]).partition("//modules/")[2].partition("?")[0]
        return f"module/{known[1]}/{submodule}".removesuffix("/")
    return API_VERSION.sub("", resource.kind) if resource.kind.startswith("kubernetes_") else resource.kind


def find(value: Any, dotted: str, at: FieldPath = ()) -> Iterator[tuple[FieldPath, Any]]:
    """Everything at a path such as `ingress.cidr_blocks`, through any lists. `*` is every member of a map.

    An unknown on the way is yielded as it is: what lies behind it is not known to be missing.
    """
    step, _, rest = dotted.partition(".")
    if isinstance(value, list):
        for index, member in enumerate(value):
            yield from find(member, dotted, (*at, index))
    elif not dotted or isinstance(value, Unknown):
        yield at, value
    elif isinstance(value, dict):
        for key in value if step == "*" else [step]:
            if value.get(key) is not None:
                yield from find(value[key], rest, (*at, key))


def values(value: Any, dotted: str) -> list[Any]:
    return [found for _, found in find(value, dotted)]


def first(value: Any, dotted: str) -> Any:
    return next(iter(values(value, dotted)), None)


def field_of(dotted: str, *bodies: Any) -> FieldPath:
    """Where the first body that has an argument has it. That of a whole list is the list's, not an item's."""
    for body in bodies:
        for path, _ in find(body, dotted):
            return path[:-1] if isinstance(path[-1], int) else path
    return (dotted.partition(".")[0],)


def blocks(value: Any, dotted: str, at: FieldPath = ()) -> Iterator[tuple[FieldPath, dict[str, Any]]]:
    return ((path, found) for path, found in find(value, dotted, at) if isinstance(found, dict))


def mappings(value: Any, at: FieldPath = ()) -> Iterator[tuple[FieldPath, dict[str, Any]]]:
    """Every map and block, at any depth."""
    if isinstance(value, dict):
        yield at, value
    for (step,), member in items_at(value):
        yield from mappings(member, (*at, step))


def is_true(value: Any) -> bool:
    return value is True or value == "true"


def is_false(value: Any) -> bool:
    return value is False or value == "false"


def integer(value: Any) -> int | None:
    is_numeral = isinstance(value, int | str) and re.fullmatch(r"-?[0-9]{1,18}", str(value))
    return int(value) if is_numeral else None


def is_worldwide(network: Any) -> bool:
    """Whether an address range is wider than any one organisation's, as the two halves of the internet are."""
    try:
        parsed = ip_network(network, strict=False) if isinstance(network, str) else None
    except ValueError:
        return False
    return parsed is not None and parsed.prefixlen < 8 and str(parsed) not in NOT_ROUTED


def known_text(value: Any) -> str | None:
    """A text as far as it is known, with UNKNOWN_PART for the rest. None if it is no text, or nothing is known."""
    text = value.known_parts if isinstance(value, Unknown) else value
    return text if isinstance(text, str) else None


def shown(value: Any) -> str:
    return "a sensitive value" if isinstance(value, Sensitive) else f"`{value}`"


def name_of(field: FieldPath) -> str:
    """A field's path without its list indexes."""
    return ".".join(step for step in field if isinstance(step, str))
