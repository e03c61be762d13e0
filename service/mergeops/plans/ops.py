"""Every action that a plan may hold, and the file that lists some."""

from typing import Annotated

import yaml
from pydantic import ConfigDict, Field, TypeAdapter

from mergeops.actions import alertmanager, argocd, helm, kubernetes, opentelemetry, prometheus, rollouts, tempo, traefik
from mergeops.actions.delete_file import DeleteFile
from mergeops.actions.dry_run import DryRun
from mergeops.actions.plugin_call import PluginCall
from mergeops.actions.promote import Promote
from mergeops.actions.revert import Revert
from mergeops.actions.scale import Scale
from mergeops.actions.set_image import SetImage
from mergeops.actions.set_value import SetValue
from mergeops.actions.write_file import WriteFile
from mergeops.apps import documents
from mergeops.core.errors import InputError
from mergeops.core.typed_yaml import BARE, CURLY_QUOTED, TypedYaml
from mergeops.core.yaml_mistakes import Location

MAX_ACTIONS = 100
MAX_FILE_CHARS = 5_000_000

Edit = Scale | SetImage | SetValue | Promote | WriteFile | DeleteFile | Revert
Action = Annotated[
    Edit
    | alertmanager.Action
    | argocd.Action
    | helm.Action
    | kubernetes.Action
    | prometheus.Action
    | rollouts.Action
    | traefik.Action
    | opentelemetry.Action
    | tempo.Action
    | DryRun
    | PluginCall,
    Field(discriminator="op"),
]
ACTION: TypeAdapter[Action] = TypeAdapter(Action, config=ConfigDict(defer_build=True))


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
    return [file.read(item, Action, ACTION) for item in items]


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
