"""Compares an object with its schema, the way the API server reads it.

That differs from JSON Schema: a null is as good as a missing field, a field that the schema does not list is unknown,
and `status` is not the applier's to set. `Walk` has what the two sorts of schema share, which is types and field names.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from mergeops.contracts.node import Node
from mergeops.core.resources import FieldPath
from mergeops.integrations.kubernetes.schemas.built_in import Schema
from mergeops.integrations.kubernetes.schemas.near_names import is_slip, nearest
from mergeops.integrations.kubernetes.schemas.problems import Problem, is_placeholder

TYPE_NAMES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "keys and values",
}
INTEGER_BITS = {"int32": 31, "int64": 63}
# SOPS' own key is gone by the time the object is applied.
NOT_JUDGED = (("status",), ("sops",))
# How far below a mapping a misplaced field's home is looked for.
MAX_HOME_DEPTH = 3


class Level(NamedTuple):
    """A mapping in the object, and its schema."""

    node: Node
    schema: Schema


class Walk:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.is_well_formed = True
        """False once a value has the wrong type, or a placeholder stands for a whole list or mapping."""

    def visit(self, node: Node, schema: Schema, above: Sequence[Level] = ()) -> None:
        """`above` has the mappings around the value, the nearest first."""
        schema = self.resolved(schema)
        if not self._has_right_type(node, schema):
            return
        if isinstance(node.value, dict):
            self._visit_fields(Level(node, schema), above)
        elif isinstance(node.value, list) and isinstance(schema.get("items"), dict):
            for item in node:
                self.visit_item(item, schema["items"], above)
        self.check(node, schema)

    def resolved(self, schema: Schema) -> Schema:
        return schema

    def visit_item(self, item: Node, schema: Schema, above: Sequence[Level]) -> None:
        self.visit(item, schema, above)

    def check(self, node: Node, schema: Schema) -> None:
        """Judges what the schema says of a value beyond its type."""

    def unknown_field(self, field: Node, level: Level, above: Sequence[Level]) -> Problem | None:
        name, known = str(field.path[-1]), level.schema["properties"]
        meant = nearest(name, known)
        home = None if meant and is_slip(name, meant) else self._home_of(name, [level, *above])
        if home is not None:
            place = f"under `{'.'.join(step for step in home[-2:] if isinstance(step, str))}`" if home else "at the top"
            return Problem("unknown-field", field, "is not a known field", hint=f"It belongs {place}.")
        hint = f"Did you mean `{meant}`?" if meant else ""
        fix = None if meant in level.node.value else meant
        return Problem("unknown-field", field, "is not a known field", hint=hint, fix=fix)

    def _visit_fields(self, level: Level, above: Sequence[Level]) -> None:
        known, others = level.schema.get("properties"), level.schema.get("additionalProperties")
        is_closed = isinstance(known, dict) and others in (None, False)
        for field in level.node:
            schema = known.get(field.path[-1], others) if isinstance(known, dict) else others
            if field.path in NOT_JUDGED:
                continue
            if isinstance(schema, dict):
                if field.value is not None:
                    self.visit(field, schema, [level, *above])
            elif is_closed and schema is not True and (problem := self.unknown_field(field, level, above)):
                self.problems.append(problem)

    def _has_right_type(self, node: Node, schema: Schema) -> bool:
        wanted = types_in(schema)
        if is_placeholder(node.value):
            self.is_well_formed &= not {"array", "object"}.intersection(wanted)
            return False
        if wanted and not _types_of(node.value).intersection(wanted):
            self.problems.append(_wrong_type(node, wanted))
        elif type(node.value) in (int, float) and "number" not in wanted and _overflows(node.value, schema):
            self.problems.append(Problem("type", node, "must be a smaller number", shows_value=True))
        else:
            return True
        self.is_well_formed = False
        return False

    def _home_of(self, name: str, levels: Sequence[Level]) -> FieldPath | None:
        """The nearest mapping that has a field of this name, as happens when a line is indented wrongly."""
        homes = [
            # A mapping that the object has is likelier than one that it might have.
            (up + depth + 2 * (home.node.value is None), home.node.path)
            for up, level in enumerate(levels)
            for depth, home in self._levels_below(level, MAX_HOME_DEPTH)
            if name in home.schema["properties"] and home.node.at(name).value is None
        ]
        return min(homes, key=lambda each: each[0])[1] if homes else None

    def _levels_below(self, level: Level, depth: int) -> Iterator[tuple[int, Level]]:
        """The mapping and those inside it, each with its distance. Of those that are absent, only the outermost."""
        if not isinstance(level.schema.get("properties"), dict):
            return
        yield 0, level
        if not depth or not isinstance(level.node.value, dict):
            return
        for name, schema in level.schema["properties"].items():
            if name != "status" and isinstance(schema, dict):
                is_list = isinstance(schema.get("items"), dict)
                node = level.node.at(name, 0) if is_list else level.node.at(name)
                inner = Level(node, self.resolved(schema["items"] if is_list else schema))
                yield from ((distance + 1, each) for distance, each in self._levels_below(inner, depth - 1))


def types_in(schema: Schema) -> list[str]:
    """The types that a schema allows. Empty if it allows any."""
    if schema.get("x-kubernetes-int-or-string"):
        return ["integer", "string"]
    choices = [schema] if "type" in schema else schema.get("oneOf") or schema.get("anyOf")
    if not isinstance(choices, list):
        return []
    named = [choice.get("type") if isinstance(choice, dict) else None for choice in choices]
    flat = [each for types in named for each in (types if isinstance(types, list) else [types])]
    return [] if None in flat else [each for each in TYPE_NAMES if each in flat]


def _types_of(value: Any) -> set[str]:
    if isinstance(value, bool):
        return {"boolean"}
    if isinstance(value, int | float):
        return {"number", "integer"} if isinstance(value, int) or value.is_integer() else {"number"}
    names = {"string": str, "array": list, "object": dict}
    return {name for name, python_type in names.items() if isinstance(value, python_type)}


def _overflows(value: float, schema: Schema) -> bool:
    bits = INTEGER_BITS.get(str(schema.get("format")))
    return bits is not None and not -(2**bits) <= value < 2**bits


def _wrong_type(node: Node, wanted: list[str]) -> Problem:
    text, value = f"must be {' or '.join(TYPE_NAMES[each] for each in wanted)}", node.value
    if wanted == ["string"] and isinstance(value, int | float):
        # It may be a password, so it is not shown. YAML has lost how a float was written, as in `1.10`.
        fix = None if isinstance(value, float) else json.dumps(node.text)
        found = "true or false" if isinstance(value, bool) else "a number"
        return Problem("type", node, f"{text}, and YAML reads it as {found}", hint="Put it in quotes.", fix=fix)
    if isinstance(value, dict | list):
        return Problem("type", node, f"{text}, not {TYPE_NAMES['array' if isinstance(value, list) else 'object']}")
    is_quoted = isinstance(value, str) and (
        ("integer" in wanted and re.fullmatch(r"-?[0-9]+", value))
        or ("boolean" in wanted and value in ("true", "false"))
    )
    is_for_scalar = not {"array", "object"}.intersection(wanted)
    return Problem("type", node, text, shows_value=is_for_scalar, hint="Remove the quotes." if is_quoted else "")
