"""Turns a resource into the values that CEL sees, and tells when an expression may read one that is not known yet.

CEL's library has no value for "unknown", such as the id of a key that Terraform is yet to create. So such a value is
given as text, and an expression that names its field is evaluated a second time without that field. If it still
gives the same answer, and not an error, it did not need the value.
"""

import re
from collections.abc import Iterator, Set
from decimal import Decimal
from typing import Any

from mergeops.contracts.node import Node
from mergeops.core.resources import FieldPath, Resource, Unknown, leaves

# The library cuts text at a NUL, and fails on half a surrogate pair.
UNREPRESENTABLE = re.compile("[\x00\ud800-\udfff]")
INTEGERS = range(-(2**63), 2**63)
# A shell's own `${VAR}` is deployed as it stands.
COMMAND_KEYS = frozenset({"command", "args"})


def cel_value(resource: Resource | None, without: Set[FieldPath] = frozenset()) -> Any:
    """The body, with the namespace that it is deployed to."""
    if resource is None:
        return None
    body = _plain(resource.body, (), without)
    if resource.family == "kubernetes" and resource.namespace and isinstance(body.get("metadata"), dict):
        body["metadata"].setdefault("namespace", resource.namespace)
    return body


def unknown_values(resource: Resource | None) -> dict[FieldPath, object]:
    return dict(_unknown_leaves(resource)) if resource else {}


def fields_read(expression: str, unknown: Set[FieldPath]) -> set[FieldPath]:
    """Of these unknown values, the fields that the expression may read. A list stands for its items."""
    # `has(object.kms_key_id)` asks for the key, and that is known.
    reading = re.sub(r"(\bhas\s*\([^()]*)\.\s*\w+\s*\)", r"\1)", expression)
    found = set()
    for path in unknown:
        keys = [(at, step) for at, step in enumerate(path) if isinstance(step, str)] or [(0, str(path[0]))]
        at, key = keys[-1]
        is_named = re.search(rf"""[.?'"]{re.escape(key)}(?![\w-])""", reading)
        is_looked_up = keys[:-1] and re.search(rf"""\.{re.escape(keys[-2][1])}\[\s*[A-Za-z_]""", reading)
        if is_named:
            found.add(path[: at + 1])
        elif is_looked_up:
            found.add(path[: keys[-2][0] + 1])
    return found


def tests_presence(expression: str, fields: Set[FieldPath]) -> bool:
    """Whether the expression allows for one of these fields being absent, so that leaving it out shows nothing."""
    keys = "|".join(re.escape(str(path[-1])) for path in fields)
    return bool(re.search(rf"""\bhas\s*\([^()]*\.({keys})\s*\)|\?\s*['"]?({keys})\b|({keys})['"]\s+in\b""", expression))


def _unknown_leaves(resource: Resource) -> Iterator[tuple[FieldPath, object]]:
    for path, value in leaves(resource.body):
        is_filled_in = resource.family == "kubernetes" and Node(value).is_placeholder
        if isinstance(value, Unknown) or (is_filled_in and "\n" not in value and COMMAND_KEYS.isdisjoint(path)):
            yield tuple(step if isinstance(step, int) else str(step) for step in path), value


def _plain(value: Any, path: FieldPath, without: Set[FieldPath]) -> Any:
    if isinstance(value, dict):
        kept = (key for key in value if (*path, key) not in without)
        return {_text(key): _plain(value[key], (*path, key), without) for key in kept}
    if isinstance(value, list):
        return [_plain(item, (*path, index), without) for index, item in enumerate(value)]
    if isinstance(value, Unknown):
        return _text(f"${{{value.expression}}}")
    if value is None or isinstance(value, bool | float):
        return value
    if isinstance(value, int):
        return value if value in INTEGERS else float(Decimal(value))
    return _text(value)


def _text(value: object) -> str:
    """Exactly a `str`: the library takes no subclass."""
    return UNREPRESENTABLE.sub("\ufffd", str(value))
