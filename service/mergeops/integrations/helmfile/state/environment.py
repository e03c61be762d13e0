"""An environment's values, as a helmfile's templates see them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from mergeops.apps.documents import overlay
from mergeops.core.errors import InputError
from mergeops.core.resources import dig
from mergeops.integrations.helmfile.state.files import Files
from mergeops.integrations.helmfile.state.merging import as_values, merge_values, read_fields
from mergeops.integrations.helmfile.templates.evaluator import each_of
from mergeops.integrations.helmfile.templates.stand_ins import with_secrets_as_stand_ins
from mergeops.integrations.helmfile.templates.unknowns import UnknownError

DEFAULT = "default"


@dataclass(frozen=True)
class Environment:
    name: str
    kube_context: str = ""
    defaults: dict[str, Any] = field(default_factory=dict)
    """From the `values` at the top of a helmfile."""
    values: dict[str, Any] = field(default_factory=dict)

    @property
    def merged_values(self) -> dict[str, Any]:
        return dict(merge_values(self.defaults, self.values))

    def overridden(self, values: dict[str, Any]) -> "Environment":
        return replace(self, values=merge_values(self.values, values))

    def template_data(self, **more: Any) -> dict[str, Any]:
        own = {"Name": self.name, "KubeContext": self.kube_context, "Values": self.values}
        return {"Environment": own, "Values": self.merged_values, "Namespace": "", **more}


def extended(environment: Environment, fields: dict[str, Any], files: Files) -> Environment:
    """With what one part of a helmfile says about it."""
    own = dig(fields, "environments", environment.name) or {}
    handler = own.get("missingFileHandler")
    values = values_from(own.get("values") or [], environment, files, handler, own.get("mergeStrategy") == "fallback")
    for pattern in own.get("secrets") or ():
        values = reduce(overlay, files.secrets(pattern, handler or fields.get("missingFileHandler")), values)
    files.trail.note_values(values)
    defaults = values_from(fields.get("values") or [], environment, files)
    return Environment(
        environment.name,
        environment.kube_context or str(own.get("kubeContext") or ""),
        overlay(environment.defaults, defaults),
        merge_values(environment.values, values),
    )


def values_from(
    entries: Sequence[Any], environment: Environment, files: Files, handler: Any = None, is_fallback: bool = False
) -> dict[str, Any]:
    """Each entry is a mapping, a file or a glob. The last one wins, or with `is_fallback` the first."""
    layers = list(_layers(entries, files, handler))
    values: dict[str, Any] = {}
    if is_fallback:
        for layer in layers:
            seen = replace(environment, defaults=overlay(values, environment.defaults))
            values = merge_values(_read(layer, seen, files), values)
    else:
        values = reduce(overlay, each_of(layers, lambda layer: _read(layer, environment, files)), values)
    files.trail.note_values(with_secret_references_replaced(values))
    return values


def with_secret_references_replaced(values: Any) -> Any:
    if isinstance(values, dict):
        return {key: with_secret_references_replaced(each) for key, each in values.items()}
    if isinstance(values, list):
        return list(map(with_secret_references_replaced, values))
    return with_secrets_as_stand_ins(values) if isinstance(values, str) and "ref+" in values else values


def _layers(entries: Sequence[Any], files: Files, handler: Any) -> Iterator[Any]:
    for entry in entries:
        yield from files.matching(entry, handler) if isinstance(entry, str) else [entry]


def _read(layer: Any, environment: Environment, files: Files) -> dict[str, Any]:
    if not isinstance(layer, str):
        return dict(as_values(layer))
    if layer.endswith(".hcl"):
        raise UnknownError(f"{layer} holds an environment's values in HCL, which mergeops does not evaluate.")
    text = files.evaluated(layer, environment.template_data())
    try:
        values: Any = next(iter(read_fields(text)), {})
    except InputError as error:
        raise files.trail.error(f"{layer}: {error}") from error
    if not isinstance(values, dict):
        raise files.trail.error(f"{layer} does not hold keys and values.")
    return dict(as_values(values))
