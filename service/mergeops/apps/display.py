"""Shows a resource's values as `secrets` allows: the key stays, and a secret's value never does."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from mergeops.apps.documents import load_mapping
from mergeops.apps.fields import Selector, Steps, value_at
from mergeops.apps.render.unstable import GENERATED
from mergeops.apps.targets import HelmSource, Target
from mergeops.apps.tree import Tree
from mergeops.core.caching import once_per_object
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, Sensitive, Unknown, Withheld, dig, leaves
from mergeops.core.text import REDACTED
from mergeops.secrets.in_data import as_text, place_within
from mergeops.secrets.in_value import secret_sign
from mergeops.secrets.known import is_distinctive, known_in_data
from mergeops.secrets.places import LAST_APPLIED, Place, Storage
from mergeops.secrets.redactor import Redactor

ARGO_CD_KINDS = frozenset({"Application", "ApplicationSet", "AppProject"})
# A token often stands alone before the `@`, where it looks like a user's name.
USER_INFO = re.compile(r"(?<=://)(?!git@)[^\s/@]+(?=@)")


def place_of(resource: Resource, steps: Steps) -> Place:
    """The steps need not exist in the body, which may be the other side of a change."""
    place, holder = Place(kind=resource.kind), resource.body
    for step in steps:
        if isinstance(step, Selector):
            place = place.item(None)
            holder = value_at(holder, (step,)) or {step.key: step.value}
        else:
            place, holder = place_within(place, holder, step), dig(holder, step)
    return place


def is_secret_field(resource: Resource, steps: Steps, value: object) -> bool:
    place = place_of(resource, steps)
    return place.storage is Storage.STORED or bool(secret_sign(place, as_text(value)))


def secrets_in(resources: Iterable[Resource]) -> Iterator[str]:
    """Values to hide wherever else they turn up, such as inside a connection string or an error."""
    return (secret for resource in resources for secret in secrets_of(resource))


@once_per_object
def secrets_of(resource: Resource) -> Sequence[str]:
    found: list[str] = []
    if resource.kind != "CustomResourceDefinition":
        found += known_in_data(resource.body, Place(kind=resource.kind))
    if resource.family == "terraform":
        sensitive = (value for _, value in leaves(resource.body) if isinstance(value, Sensitive))
        found += filter(is_distinctive, sensitive)
    if resource.kind in ARGO_CD_KINDS:
        found += filter(is_distinctive, _argo_cd_secrets(resource.body))
    return found


def secrets_in_values(tree: Tree, targets: Iterable[Target]) -> Iterator[str]:
    """Those in the values files of charts. A template may move one to where nothing else gives it away."""
    return secrets_in_files(tree, set().union(*map(values_files, targets)))


def secrets_in_files(tree: Tree, paths: Iterable[str]) -> Iterator[str]:
    for path in paths:
        with suppress(InputError):  # Rendering reports a file that is missing or broken.
            yield from known_in_data(load_mapping(tree.text(path)))


def values_files(target: Target) -> set[str]:
    return set().union(*(values_files_of(each) for each in target.sources if isinstance(each, HelmSource)))


def values_files_of(release: HelmSource) -> set[str]:
    defaults = [posixpath.join(release.chart, "values.yaml")] if isinstance(release.chart, str) else []
    return {*defaults, *release.value_files}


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
    return _shown(place_of(resource, steps), value, redactor)


def shown_object(body: dict[str, Any], redactor: Redactor) -> dict[str, Any]:
    """A Kubernetes object, without the bookkeeping that is most of its size."""
    metadata = {key: each for key, each in body.get("metadata", {}).items() if key != "managedFields"}
    if annotations := metadata.get("annotations"):
        metadata["annotations"] = {key: each for key, each in annotations.items() if key != LAST_APPLIED}
    lean = {"apiVersion": body.get("apiVersion"), "kind": body.get("kind"), **body, "metadata": metadata}
    return dict(shown_data(lean, redactor))


def shown_data(data: Any, redactor: Redactor) -> Any:
    """Any JSON value."""
    return _shown(Place(), data, redactor)


def _shown(place: Place, value: Any, redactor: Redactor) -> Any:
    if isinstance(value, dict):
        return {key: _shown(place_within(place, value, key), each, redactor) for key, each in value.items()}
    if isinstance(value, list):
        return [_shown(place_within(place, value, index), each, redactor) for index, each in enumerate(value)]
    if isinstance(value, Withheld):
        return REDACTED
    if isinstance(value, Unknown):
        return f"(unknown: {redactor.text(value.expression)[:300]})"
    if value in ("", GENERATED):
        return value
    if isinstance(value, Sensitive) and secret_sign(Place(storage=Storage.FEEDS), value):
        return REDACTED
    return redactor.scalar(value, place)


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
