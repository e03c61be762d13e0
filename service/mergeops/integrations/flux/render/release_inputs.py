"""Reads from a target's files what its HelmReleases will need from other folders, before anything is rendered.

A rendering may use only what is foreseen here. Whatever this misses is therefore a gap, never a stale result.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from mergeops.apps.documents import load
from mergeops.apps.inputs import inputs_of
from mergeops.apps.targets import HelmSource
from mergeops.apps.tree import Tree, from_root
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at, leaves
from mergeops.integrations.flux.render.artifacts import Repository
from mergeops.integrations.flux.render.referents import DATA_KINDS, SOURCE_KINDS, Referent
from mergeops.integrations.flux.render.source import ReleaseInputs
from mergeops.integrations.flux.render.substitution import Expansion
from mergeops.integrations.flux.render.variables import Variables

RELEASE_KINDS = ("HelmRelease", "HelmChart")
REFERRED_KINDS = SOURCE_KINDS | DATA_KINDS
REFERENCE_KEYS = frozenset({"sourceRef", "chartRef", "valuesFrom", "value"})


class Reference(NamedTuple):
    kind: str
    name: str
    namespace: str | None


def release_documents(tree: Tree, paths: Iterable[str], overrides: str = "{}") -> list[Any]:
    """The HelmReleases and HelmCharts in some files, and the patches that may apply to one."""
    files = sorted(path for path in paths if path in tree.files and path.endswith((".yaml", ".yml", ".json")))
    tree.preload(files)
    documents: list[Any] = [json.loads(overrides)]
    for path in files:
        with suppress(InputError):
            content = tree.content(path)
            if b"HelmRelease" in content or b"HelmChart" in content or b"/spec/" in content:
                documents += load(tree.text(path))
    for patch in [dig(entry, "patch") for each in documents for _, entry in items_at(each, "patches")]:
        with suppress(InputError):
            documents += load(patch) if isinstance(patch, str) else ()
    return [each for each in documents if isinstance(each, list) or dig(each, "kind") in RELEASE_KINDS]


def foresee(
    tree: Tree,
    documents: list[Any],
    variables: Variables | None,
    look_up: Callable[[Reference], list[Referent]],
    repository: Repository,
) -> ReleaseInputs:
    def substituted(text: object) -> str:
        with suppress(InputError):
            return Expansion(str(text), variables).text if variables else str(text)
        return str(text)

    def referents_of(holders: list[Any]) -> list[Referent]:
        references = (
            Reference(each["kind"], substituted(each.get("name")), substituted(each.get("namespace") or "") or None)
            for holder in holders
            for each in _references_in(holder)
        )
        return [referent for reference in dict.fromkeys(references) for referent in look_up(reference)]

    referents = referents_of(documents)
    charts = [{"spec": each.spec} for each in referents if each.kind == "HelmChart"]
    referents += referents_of(charts)
    named = {from_root(substituted(each)) for document in (*documents, *charts) for each in _paths_in(document)}
    paths = {path for path in named if path in tree.files or from_root(f"{path}/Chart.yaml") in tree.files}
    return ReleaseInputs(tuple(dict.fromkeys(referents)), frozenset(paths), repository if documents else Repository())


def chart_inputs(tree: Tree, inputs: ReleaseInputs) -> set[str]:
    files = inputs.chart_paths & tree.files.keys()
    charts = (inputs_of(tree, HelmSource(folder, "")) for folder in inputs.chart_paths - files)
    return set(files).union(*charts)


def _references_in(value: Any, key: str = "") -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for item in value:
            yield from _references_in(item, key)
    elif isinstance(value, dict):
        if key in REFERENCE_KEYS and str(value.get("kind")) in REFERRED_KINDS:
            yield value
        for name in sorted(value.keys() - {"values"}):
            yield from _references_in(value[name], name)


def _paths_in(document: Any) -> Iterator[str]:
    """What may name a chart or a values file. In a JSON patch, the field is named beside the value."""
    if isinstance(document, list):
        operations = (each for each in document if str(dig(each, "path")).startswith("/spec/chart"))
        holders = [dig(each, "value") for each in operations]
    else:
        spec = dig(document, "spec", "chart", "spec") or dig(document, "spec")
        is_in_git = dig(spec, "sourceRef", "kind") != "HelmRepository"
        holders = [dig(spec, "chart"), dig(spec, "valuesFiles")] if is_in_git else []
    return (value for _, value in leaves(holders) if isinstance(value, str))
