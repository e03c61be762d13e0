"""A rendered value as it may be shown: the key stays, and a secret's value never does."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from typing import Any

from mergeops.apps.documents import load_mapping
from mergeops.apps.fields import Selector, Steps, steps_to
from mergeops.apps.render.unstable import GENERATED
from mergeops.apps.resources import Resource, Unknown, dig, leaves
from mergeops.apps.secret_data import decoded
from mergeops.apps.terraform.values import Sensitive
from mergeops.core.errors import InputError
from mergeops.secrets.literals import is_literal
from mergeops.secrets.marker import REDACTED
from mergeops.secrets.names import is_secret_name
from mergeops.secrets.redactor import Redactor

# Shorter values are too often ordinary words to be hidden wherever else they occur.
MIN_SPREADING_CHARS = 8
SECRET_DATA = frozenset({"data", "stringData", "binary_data"})
SECRET_KINDS = frozenset({"Secret", "kubernetes_secret", "kubernetes_secret_v1"})
# In a Secret that was exported from a cluster, this repeats the data.
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
ARGO_CD_KINDS = frozenset({"Application", "ApplicationSet", "AppProject"})
# A token often stands alone before the `@`, where it looks like a user's name.
USER_INFO = re.compile(r"(?<=://)(?!git@)[^\s/@]+(?=@)")


def is_secret_field(resource: Resource, steps: Steps) -> bool:
    if resource.kind in SECRET_KINDS and steps and (steps[0] in SECRET_DATA or steps[-1] == LAST_APPLIED):
        return True
    keys = [step for step in steps if not isinstance(step, int)]
    match keys:
        case ["spec", "storage", "traces", _, "secret"] if resource.kind == "TempoMonolithic":
            return False
        case ["spec", "config", *rest] if resource.kind == "OpenTelemetryCollector" and _is_collector_credential(rest):
            return True
        case [*_, Selector(_, str(name)), "value"] if name.startswith("OTEL_") and name.endswith("_HEADERS"):
            return True
        case [*_, Selector(_, name), "value"] | [*_, str(name), "value"] if is_secret_name(str(name)):
            return True
        case [*_, "stringData" | "secrets" | "secretEnv" | "extraSecretEnv", str(name)] if resource.family == "values":
            return name not in ("name", "enabled", "create", "type")
        case [*_, str(name)]:
            return is_secret_name(name)
    return False


def secrets_in(resources: Iterable[Resource]) -> Iterator[str]:
    """Values to hide wherever else they turn up, such as inside a connection string or an error."""
    for resource in resources:
        for path, value in leaves(resource.body) if resource.kind != "CustomResourceDefinition" else ():
            if isinstance(value, str) and _is_secret_leaf(resource, path, value) and _is_spreadable(value):
                # `echo` adds a line break, which the same password has nowhere else.
                yield from filter(_is_spreadable, (value, b64encode(value.encode()).decode(), decoded(value).strip()))
        if resource.kind in ARGO_CD_KINDS:
            yield from filter(_is_spreadable, _argo_cd_secrets(resource.body))


def guarding(redactor: Redactor, *bodies: dict[str, Any]) -> Redactor:
    """Also hides the secrets that these Kubernetes objects spell out, wherever else they turn up."""
    return redactor.also(set(secrets_in(Resource("kubernetes", each.get("kind", ""), "", each) for each in bodies)))


def source_secrets(source: dict[str, Any]) -> list[str]:
    """Of an Application's source. Argo CD quotes Helm's command line and its output in conditions and messages."""
    visible, written = shown_source(source), leaves(_with_parsed_values(source))
    return [value for path, value in written if isinstance(value, str) and dig(visible, *path) == REDACTED]


def shown_source(source: dict[str, Any]) -> dict[str, Any]:
    source = _with_parsed_values(source)
    return dict(shown(Resource("values", "HelmValues", "", source), (), source, Redactor()))


def shown(resource: Resource, steps: Steps, value: Any, redactor: Redactor) -> Any:
    if isinstance(value, dict):
        # Variables that repeat a name are reached by index.
        if steps and isinstance(steps[-1], int) and is_secret_name(str(value.get("name"))):
            steps = (*steps, Selector("name", value["name"]))
        return {key: shown(resource, (*steps, key), each, redactor) for key, each in value.items()}
    if isinstance(value, list):
        return [
            REDACTED
            if _follows_secret_flag(value, index)
            else shown(resource, (*steps, *steps_to(value, (index,))), each, redactor)
            for index, each in enumerate(value)
        ]
    if isinstance(value, Unknown):
        return f"(unknown: {redactor.text(value.expression)[:300]})"
    if value is None or isinstance(value, bool) or value in ("", GENERATED):
        return value
    if isinstance(value, Sensitive) or is_secret_field(resource, steps):
        return REDACTED
    return redactor.text(value) if isinstance(value, str) else value


def shown_object(body: dict[str, Any], redactor: Redactor) -> dict[str, Any]:
    """A Kubernetes object, without the bookkeeping that is most of its size."""
    metadata = {key: each for key, each in body.get("metadata", {}).items() if key != "managedFields"}
    if annotations := metadata.get("annotations"):
        metadata["annotations"] = {key: each for key, each in annotations.items() if key != LAST_APPLIED}
    lean = {"apiVersion": body.get("apiVersion"), "kind": body.get("kind"), **body, "metadata": metadata}
    resource = Resource("kubernetes", str(lean["kind"]), metadata.get("name", ""), lean)
    return dict(shown(resource, (), lean, redactor))


def shown_data(data: Any, redactor: Redactor) -> Any:
    """Any JSON value."""
    return shown(Resource("kubernetes", str(dig(data, "kind")), "", {}), (), data, redactor)


def _is_collector_credential(keys: list[Any]) -> bool:
    """A header can go by any name."""
    return "headers" in keys or keys[-2:] == ["api", "key"]


def _argo_cd_secrets(body: dict[str, Any]) -> Iterator[str]:
    """Sources stand in its spec, and again in its history and its last operation."""
    for path, value in leaves(body):
        if path[-1:] == ("repoURL",):
            yield from source_secrets(dig(body, *path[:-1]))
        if isinstance(value, str) and ("repoURL" in path or "sourceRepos" in path):
            yield from USER_INFO.findall(value)


def _with_parsed_values(source: dict[str, Any]) -> dict[str, Any]:
    """Only as data do inline values show which of their keys hold secrets."""
    if not isinstance(text := dig(source, "helm", "values"), str) or not text:
        return source
    try:
        return source | {"helm": source["helm"] | {"values": load_mapping(text)}}
    except InputError:
        return source | {"helm": source["helm"] | {"values": "(not shown: they are not valid YAML)"}}


def _is_secret_leaf(resource: Resource, path: tuple[str | int, ...], value: str) -> bool:
    if isinstance(path[-1], int) and _follows_secret_flag(dig(resource.body, *path[:-1]), path[-1]):
        return True
    return _may_be_secret(resource, path) and (
        isinstance(value, Sensitive) or is_secret_field(resource, steps_to(resource.body, path))
    )


def _follows_secret_flag(items: list[Any], index: int) -> bool:
    """As in `args: [--password, hunter2]`."""
    flag, value = items[index - 1] if index else None, items[index]
    if not isinstance(flag, str) or not flag.startswith("-") or "=" in flag or not isinstance(value, str | int):
        return False
    return is_secret_name(flag.lstrip("-")) and not str(value).startswith("--") and is_literal(str(value))


def _may_be_secret(resource: Resource, path: tuple[str | int, ...]) -> bool:
    return (
        resource.kind in SECRET_KINDS
        or resource.family == "terraform"
        or path[-1] == "value"
        or is_secret_name(str(path[-1]))
    )


def _is_spreadable(value: str) -> bool:
    # A name such as `orders-db` may stand in a Secret, and must still show elsewhere.
    is_name = value.replace("-", "").replace(".", "").isalpha() and value.islower()
    return len(value) >= MIN_SPREADING_CHARS and not is_name and is_literal(value) and value != GENERATED
