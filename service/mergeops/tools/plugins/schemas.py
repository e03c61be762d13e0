"""The schemas of an outside server's tools: describes them to the model, and checks a planned call against them.

One name or schema that the model's API rejects would fail the whole request, so each is made acceptable first.
"""

import hashlib
import json
import re
from collections.abc import Collection, Iterable
from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for
from mcp import types
from referencing import Registry
from referencing.exceptions import Unresolvable

from mergeops.core.errors import InputError, UnreachableError
from mergeops.secrets.redactor import Redactor
from mergeops.tools.mcp_connections import McpConnection

MAX_NAME_CHARS = 64
MAX_DESCRIPTION_CHARS = 2000
MAX_SCHEMA_CHARS = 10_000
MAX_LISTING_CHARS = 30_000
PROPERTY_NAME = re.compile(r"[A-Za-z0-9_.-]{1,64}")


def offered_name(server: str, tool: str, taken: Collection[str]) -> str:
    wanted = f"{server}__{tool}"
    name = re.sub(r"[^A-Za-z0-9_-]", "_", wanted)
    if len(name) <= MAX_NAME_CHARS and name not in taken:
        return name
    return f"{name[: MAX_NAME_CHARS - 9]}_{hashlib.sha256(ascii((server, tool)).encode()).hexdigest()[:8]}"


def definition(name: str, tool: types.Tool, redactor: Redactor) -> dict[str, Any]:
    """A schema that the API would not take is given as text. The server checks the arguments either way."""
    schema = {key: redactor.json(each) for key, each in tool.input_schema.items() if key != "$schema"}
    if _is_acceptable(schema):
        return {"name": name, "description": _description(tool, redactor), "input_schema": schema}
    return {"name": name, "description": _with_arguments(tool, redactor), "input_schema": {"type": "object"}}


def plan_only_listing(tools: Iterable[tuple[str, str, types.Tool]], redactor: Redactor) -> str:
    """Of each tool's plugin, its server and itself."""
    lines = [
        f"- plugin {plugin}, server {server}, tool {each.name}: {_with_arguments(each, redactor)}"
        for plugin, server, each in tools
    ]
    listing = _cut("\n".join(lines), MAX_LISTING_CHARS)
    return (
        listing and f"\n\nYou cannot call these tools. Each runs only as a `plugin.call`, after the merge:\n{listing}"
    )


def _is_acceptable(schema: dict[str, Any]) -> bool:
    try:
        is_small = len(json.dumps(schema, allow_nan=False)) <= MAX_SCHEMA_CHARS
        if is_small:
            Draft202012Validator.check_schema(schema)
    except (SchemaError, ValueError, RecursionError):
        return False
    is_plain_object = schema.get("type") == "object" and schema.keys().isdisjoint(("oneOf", "anyOf", "allOf"))
    return is_small and is_plain_object and all(map(PROPERTY_NAME.fullmatch, schema.get("properties", ())))


def _description(tool: types.Tool, redactor: Redactor) -> str:
    return _cut(redactor.text(tool.description or "").strip() or tool.name, MAX_DESCRIPTION_CHARS)


def _with_arguments(tool: types.Tool, redactor: Redactor) -> str:
    schema = json.dumps(redactor.json(tool.input_schema))
    return f"{_description(tool, redactor)} Its arguments: {_cut(schema, MAX_SCHEMA_CHARS)}"


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… (cut off)"


def check_call(connection: McpConnection, tool: str, arguments: dict[str, Any]) -> None:
    if connection.problem:
        raise UnreachableError(connection.problem)
    schemas = {each.name: each.input_schema for each in connection.tools}
    if (schema := schemas.get(tool)) is None:
        raise InputError(f"The MCP server {connection.name} has no tool {tool}. It has: {', '.join(schemas)}")
    try:
        dialect = validator_for(schema, default=Draft202012Validator)
        dialect.check_schema(schema)
        # With an empty registry, a `$ref` is never fetched.
        error = best_match(dialect(schema, registry=Registry()).iter_errors(arguments))
    except (SchemaError, Unresolvable, RecursionError, TypeError) as unusable:
        raise InputError(f"The schema of {tool} is unusable, so no arguments can be checked against it.") from unusable
    if error:
        place = "".join(f"{each}: " for each in error.absolute_path)
        raise InputError(f"The arguments do not fit {tool}: {place}{error.message}")
