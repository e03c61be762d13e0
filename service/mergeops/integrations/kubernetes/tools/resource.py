"""Shows one object, or one field of it."""

from typing import Any

import yaml

from mergeops.apps.display import guarding, shown_object
from mergeops.contracts.output import Output
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.integrations.kubernetes.tools.objects import built_in_name, find, label_of, parse_path, pick
from mergeops.kube.objects import Object

BOOKKEEPING = ("uid", "resourceVersion")


class GetResource(ClusterTool):
    """One live object of any kind as YAML, or one field of it. Of a Secret, only the keys."""

    name = "get_resource"
    narrow_hint = "Give a `field`, such as `status`."
    kind: str
    """As kubectl takes it: `pod`, `deploy`, `certificates.cert-manager.io`."""
    named: str
    namespace: str | None = None
    """By default, it is looked for in all that are in scope."""
    field: str = ""
    """Such as `status.conditions` or `spec.template.spec.containers[name=api].env`."""

    def run(self, workspace: Workspace, output: Output) -> None:
        reader, steps = workspace.live.reader(self.cluster), parse_path(self.field) if self.field else ()
        if not (body := find(reader, reader.kind(self.kind), self.named, self.namespace, output)):
            return
        # Redacted whole, since only its neighbours tell that a value is a secret.
        value = pick(shown_object(_lean(body), guarding(workspace.main.redactor, body)), steps)
        text = "It is not set." if value is None else _as_yaml(value)
        output.evidence("object", f"{reader.name}: {label_of(body)}{f', {self.field}' if steps else ''}", text)


def _lean(body: Object) -> Object:
    lean = body | {"metadata": {key: each for key, each in body["metadata"].items() if key not in BOOKKEEPING}}
    if built_in_name(body) == "Node":
        # Its cache of images is long, and tells what other namespaces run.
        lean["status"] = {key: each for key, each in body["status"].items() if key != "images"}
    return lean


class _Dumper(yaml.CSafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def _as_yaml(value: Any) -> str:
    if isinstance(value, str) and value:
        return value
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=500).removesuffix("...\n")
