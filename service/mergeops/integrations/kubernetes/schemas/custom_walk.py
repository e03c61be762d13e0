"""Compares an object with the schema of a CustomResourceDefinition. Its CEL rules and formats are not evaluated."""

import json
import operator
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import re2

from mergeops.contracts.node import Node
from mergeops.integrations.kubernetes.schemas.built_in import Schema
from mergeops.integrations.kubernetes.schemas.problems import Problem, not_among
from mergeops.integrations.kubernetes.schemas.walk import Level, Walk

# Every object has these, whatever its schema says of them.
COMMON_FIELDS = ("apiVersion", "kind", "metadata")
SIZE_LIMITS = {
    "minLength": (str, operator.ge, "must have at least {} characters"),
    "maxLength": (str, operator.le, "must have at most {} characters"),
    "minItems": (list, operator.ge, "must have at least {} items"),
    "maxItems": (list, operator.le, "must have at most {} items"),
    "minProperties": (dict, operator.ge, "must have at least {} keys"),
    "maxProperties": (dict, operator.le, "must have at most {} keys"),
}
NUMBER_LIMITS = {
    "minimum": ((operator.ge, "at least"), (operator.gt, "above")),
    "maximum": ((operator.le, "at most"), (operator.lt, "below")),
}
MAX_SHOWN_PATTERN_CHARS = 80


class CustomWalk(Walk):
    def visit_object(self, node: Node, schema: Schema) -> None:
        self.visit(node, {**schema, "x-kubernetes-embedded-resource": True})

    def resolved(self, schema: Schema) -> Schema:
        if schema.get("x-kubernetes-embedded-resource") and isinstance(schema.get("properties"), dict):
            return {**schema, "properties": {**schema["properties"], **{name: {} for name in COMMON_FIELDS}}}
        return schema

    def visit_item(self, item: Node, schema: Schema, above: Sequence[Level]) -> None:
        if item.value is not None or not (schema.get("nullable") or "default" in schema):
            self.visit(item, schema, above)

    def unknown_field(self, field: Node, level: Level, above: Sequence[Level]) -> Problem | None:
        is_kept = level.schema.get("x-kubernetes-preserve-unknown-fields")
        return None if is_kept else super().unknown_field(field, level, above)

    def check(self, node: Node, schema: Schema) -> None:
        for check in (_required, _choices, _limits, _pattern, _repeats):
            self.problems += check(node, schema)


def _required(node: Node, schema: Schema) -> Iterator[Problem]:
    for name in Node(schema).at("required").texts if isinstance(node.value, dict) else ():
        declared = Node(schema).at("properties", name)
        is_null_kept = name in node.value and declared.at("nullable")
        is_supplied = declared.at("default").value is not None or (*node.path, name) == ("status",)
        if node.value.get(name) is None and not is_null_kept and not is_supplied:
            yield Problem("required", node.at(name), "is required")


def _choices(node: Node, schema: Schema) -> Iterator[Problem]:
    choices = Node(schema).at("enum")
    if isinstance(choices.value, list) and choices and node.value not in choices.value:
        yield not_among(node, choices.texts)


def _limits(node: Node, schema: Schema) -> Iterator[Problem]:
    for key, (python_type, holds, text) in SIZE_LIMITS.items():
        limit = schema.get(key)
        # Defaults may add keys to a mapping, and nulls are taken out of it.
        is_size_known = python_type is not dict or "properties" not in schema
        if isinstance(node.value, python_type) and isinstance(limit, int) and is_size_known:
            yield from () if holds(len(node.value), limit) else [Problem("value", node, text.format(limit))]
    for key, comparisons in NUMBER_LIMITS.items():
        holds, words = comparisons[schema.get(f"exclusive{key.capitalize()}") is True]
        limit = schema.get(key)
        if type(node.value) in (int, float) and isinstance(limit, int | float) and not holds(node.value, limit):
            yield Problem("value", node, f"must be {words} {limit}", shows_value=True)


def _pattern(node: Node, schema: Schema) -> Iterator[Problem]:
    """RE2 is the server's own dialect, and no pattern can make it slow."""
    pattern = schema.get("pattern")
    if isinstance(node.value, str) and isinstance(pattern, str):
        options = re2.Options()
        options.log_errors = False
        with suppress(re2.error, UnicodeError):
            if not re2.search(pattern, node.value, options):
                is_short = len(pattern) <= MAX_SHOWN_PATTERN_CHARS and "`" not in pattern
                yield Problem("value", node, f"must match `{pattern}`" if is_short else "must match its CRD's pattern")


def _repeats(node: Node, schema: Schema) -> Iterator[Problem]:
    list_type, keys = schema.get("x-kubernetes-list-type"), Node(schema).at("x-kubernetes-list-map-keys").texts
    if not isinstance(node.value, list) or not (list_type == "set" or (list_type == "map" and keys)):
        return
    seen = set()
    for item in node:
        identity: Any = [item.at(key).value for key in keys] if list_type == "map" else item.value
        if (written := json.dumps(identity, default=str)) in seen:
            yield Problem("value", item.at(*keys[:1]), "must not be repeated in its list", shows_value=bool(keys))
        seen.add(written)
