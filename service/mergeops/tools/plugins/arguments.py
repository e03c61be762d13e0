"""Checks a planned call against the schema that the running server gives for its tool."""

from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable

from mergeops.core.errors import InputError, UnreachableError
from mergeops.tools.mcp_client import McpConnection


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
