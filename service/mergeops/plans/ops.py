"""Finds the class for each `op`, and reads a file that lists actions."""

from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import Annotated, Any

import yaml
from pydantic import BeforeValidator, Field, SerializeAsAny, TypeAdapter

from mergeops.apps import documents
from mergeops.contracts.action import Action
from mergeops.core.errors import InputError
from mergeops.core.typed_yaml import BARE, CURLY_QUOTED, TypedYaml
from mergeops.core.yaml_mistakes import Location
from mergeops.plans.adopt import Adopt
from mergeops.plans.edits import (
    AppendValue,
    DeleteFile,
    Promote,
    RemoveValue,
    Revert,
    Scale,
    SetImage,
    SetValue,
    WriteFile,
)
from mergeops.plans.plugin_call import PluginCall
from mergeops.registry import integrations

MAX_ACTIONS = 100
MAX_FILE_CHARS = 5_000_000

EDITS: tuple[type[Action], ...] = (
    Scale,
    SetImage,
    SetValue,
    AppendValue,
    RemoveValue,
    Promote,
    WriteFile,
    DeleteFile,
    Revert,
)
"""The ops that edit git, whoever deploys it. Everyone may propose them."""
_BUILT_IN: dict[str, type[Action]] = {each.model_fields["op"].default: each for each in EDITS} | {
    "adopt": Adopt,
    "plugin.call": PluginCall,
}


def every_op() -> list[str]:
    return [*_BUILT_IN, *(op for each in integrations() for op in each.actions)]


def action_class(op: str) -> type[Action]:
    """Imports only this op's module."""
    integration = next((each for each in integrations() if op in each.actions), None)
    return integration.load(integration.actions[op]) if integration else _BUILT_IN[op]


def one_of(classes: Iterable[type[Action]]) -> Any:
    """A type for pydantic that takes any of these actions, told apart by `op`."""
    return Annotated[reduce(or_, classes), Field(discriminator="op")]


def parse_action(data: Any) -> Action:
    """Raises pydantic's ValidationError."""
    if isinstance(data, Action):
        return data
    op = data.get("op") if isinstance(data, dict) else None
    if op in every_op():
        return action_class(str(op)).model_validate(data)
    every_action: TypeAdapter[Action] = TypeAdapter(one_of(map(action_class, every_op())))
    return every_action.validate_python(data)


AnyAction = Annotated[SerializeAsAny[Action], BeforeValidator(parse_action)]
"""A field that holds an action of any op."""


def parse_actions(text: str | bytes, name: str) -> list[Action]:
    if len(text) > MAX_FILE_CHARS:
        raise InputError(f"{name} is larger than {MAX_FILE_CHARS // 1_000_000} MB.")
    file = _ActionsFile(text.encode(errors="replace") if isinstance(text, str) else text, name)
    listed = (root.value if isinstance(root, yaml.SequenceNode) else [root] for root in file.documents())
    items = [item for each in listed for item in each if item.value != ""]
    if not 1 <= len(items) <= MAX_ACTIONS:
        raise InputError(f"{name} must list between 1 and {MAX_ACTIONS} actions.")
    for item in items:
        if not isinstance(item, yaml.MappingNode):
            raise file.error(item, "expected an action, such as {op: scale, app: api, replicas: 3}")
    return [_read_action(file, item) for item in items]


def _read_action(file: TypedYaml, node: yaml.Node) -> Action:
    # Unless the op is plainly written, every op is a candidate, so that the error can suggest the nearest.
    written = [value.value for key, value in node.value if key.value == "op" and value.value in every_op()]
    wanted = action_class(written[0]) if written else one_of(map(action_class, every_op()))
    adapter: TypeAdapter[Action] = TypeAdapter(wanted)
    return file.read(node, wanted, adapter)


class _ActionsFile(TypedYaml):
    """Manifests, patches and values in it mean what they would to Helm."""

    MAX_DEPTH = documents.MAX_DEPTH
    MAX_VALUES = documents.MAX_VALUES

    def text(self, node: yaml.ScalarNode, location: Location) -> str:
        if location in (("value",), ("content",)):
            self._refuse_curly_quotes(node)
        is_quoted = node.style in ("'", '"')
        if location == ("value",) and is_quoted and not isinstance(documents.plain_scalar(node.value), str):
            return f'"{node.value}"'  # The quotes say that it is a string.
        return super().text(node, location)

    def untyped(self, node: yaml.ScalarNode, location: Location) -> object:
        self._refuse_curly_quotes(node)
        is_text = node.tag == "tag:yaml.org,2002:str" or (node.style and not node.tag)
        return node.value if is_text else documents.plain_scalar(node.value)

    def _refuse_curly_quotes(self, node: yaml.ScalarNode) -> None:
        """This is written somewhere as it is, so the quotes may or may not be meant."""
        if node.tag == BARE and CURLY_QUOTED.fullmatch(node.value):
            fix = 'use " in their place, or put " around them to keep them'
            raise self.error(node, f"the value {node.value} is in curly quotes; {fix}")
