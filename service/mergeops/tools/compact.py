"""Shortens the list of tools for an editor, which sends all of it to its model with every message.

Only what is advertised shrinks. Each call is still validated against the tool's whole schema.
"""

import json
from typing import Any

from mergeops.contracts.output import Output
from mergeops.contracts.tool import Tool
from mergeops.contracts.tool_schema import LeanSchema
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError
from mergeops.plans.ops import action_class, every_op
from mergeops.tools.propose import Propose

Schema = dict[str, Any]
# Limits that a sensible call never meets. The error names the one that it does.
UNSAID = frozenset(
    {"additionalProperties", "maxLength", "maxItems", "minimum", "exclusiveMinimum", "pattern", "propertyNames"}
)


class DescribeOp(Tool):
    """What an op of `propose` does, and the JSON Schema of its arguments."""

    name = "describe_op"
    op: str

    def run(self, workspace: Workspace, output: Output) -> None:
        if self.op not in every_op():
            raise InputError(f"There is no such op. There are: {', '.join(every_op())}")
        output.procedure(json.dumps(action_class(self.op).model_json_schema(schema_generator=LeanSchema)))


def compact(definition: Schema) -> Schema:
    schema = definition["input_schema"]
    if definition["name"] == Propose.name:
        return definition | {"input_schema": _ops_by_name(schema)}
    # An editor has one cluster, which is the default.
    arguments = {name: each for name, each in schema["properties"].items() if name != "cluster"}
    return definition | {"input_schema": _shortened(schema | {"properties": arguments})}


def _ops_by_name(schema: Schema) -> Schema:
    actions = (
        schema["$defs"][each["$ref"].rpartition("/")[2]] for each in schema["properties"]["actions"]["items"]["oneOf"]
    )
    op = {"type": "string", "enum": [each["properties"]["op"]["const"] for each in actions]}
    action = {"type": "object", "properties": {"op": op}, "required": ["op"], "additionalProperties": True}
    return {"type": "object", "properties": {"actions": {"type": "array", "items": action}}, "required": ["actions"]}


def _shortened(schema: Schema) -> Schema:
    """An optional argument loses its `null`, since leaving it out means the same."""
    options = [each for each in schema.get("anyOf", ()) if each != {"type": "null"}]
    if len(options) == 1:
        schema = options[0] | {key: each for key, each in schema.items() if key != "anyOf"}
    kept = {key: each for key, each in schema.items() if key not in UNSAID and each not in (None, False, "", [])}
    if "items" in kept:
        kept["items"] = _shortened(kept["items"])
    if "properties" in kept:
        kept["properties"] = {name: _shortened(each) for name, each in kept["properties"].items()}
    return kept
