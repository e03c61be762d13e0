"""The parameters that an ApplicationSet's list, git, clusters, matrix and merge generators give."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mergeops.apps.documents import load, overlay
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at
from mergeops.integrations.argocd.render.clusters import Cluster
from mergeops.integrations.argocd.render.git_generator import FilesOf, git_parameters
from mergeops.integrations.argocd.render.parameters import Parameters, cluster_values
from mergeops.integrations.argocd.render.stand_ins import ClusterChoice, mentioned_by
from mergeops.integrations.argocd.render.templates import Templates, flattened, go_text

MAX_APPLICATIONS = 5000
KINDS = ("list", "git", "clusters", "matrix", "merge")
WITH_VALUES = ("git", "clusters")
NEEDS = {
    "clusterDecisionResource": "an object in the cluster",
    "scmProvider": "the API of a git host",
    "pullRequest": "the API of a git host",
    "plugin": "a plugin's service",
}


def kinds_of(generator: Any) -> list[str]:
    """Usually one. Raises InputError for a generator that needs more than the repository."""
    kinds = [str(key) for (key,), value in items_at(generator) if key != "selector" and value is not None]
    if other := next((kind for kind in kinds if kind not in KINDS), None):
        need = f"needs {NEEDS[other]}" if other in NEEDS else "is not known"
        raise InputError(f"its {other} generator {need}. Check the Applications with `argocd appset generate`")
    if not kinds:
        raise InputError("one of its generators is empty")
    return kinds


def has_generator(generator: Any, wanted: str) -> bool:
    """Whether it is of some kind, or holds one that is."""
    nested = (each for kind in ("matrix", "merge") for _, each in items_at(generator, kind, "generators"))
    return dig(generator, wanted) is not None or any(has_generator(each, wanted) for each in nested)


class Generators:
    def __init__(
        self, files_of: FilesOf, templates: Templates, clusters: ClusterChoice, mentioned: Sequence[Cluster] = ()
    ) -> None:
        """`mentioned` are the clusters that the other generators of a merge speak of."""
        self._files_of, self._templates, self._choice, self._mentioned = files_of, templates, clusters, mentioned

    def generate(self, generator: Any, kind: str, outer: dict[str, Any]) -> list[Parameters]:
        """`outer` holds the parameters of the first generator of any matrix that this one is the second of."""
        settings = generator[kind]
        match kind:
            case "list":
                found = self._list(settings)
            case "git":
                found = self._git(settings, outer)
            case "clusters":
                found = self._clusters(settings, outer)
            case "matrix":
                found = self._matrix(settings, outer)
            case _:
                found = self._merge(settings, outer)
        _check_count(found)
        return [each for each in found if each.may_match(generator.get("selector"))]

    def _nested(self, generator: Any, outer: dict[str, Any]) -> list[Parameters]:
        kind, *others = kinds_of(generator)
        if others:
            raise InputError(f"one entry of a matrix or a merge is both a {kind} and a {others[0]} generator")
        return self.generate(generator, kind, outer)

    def _list(self, settings: Any) -> list[Parameters]:
        elements = [each for _, each in items_at(settings, "elements")]
        from_text: Any = next(iter(load(str(dig(settings, "elementsYaml") or ""))), [])
        if not isinstance(from_text, list) or not all(isinstance(each, dict) for each in (*elements, *from_text)):
            raise InputError("each element of its list generator must hold keys and values")
        if not self._templates.are_go:
            elements = [_legacy_element(each) for each in elements]
        return [Parameters(each) for each in (*elements, *from_text)]

    def _git(self, settings: Any, outer: dict[str, Any]) -> list[Parameters]:
        found = git_parameters(self._files_of(settings), settings, for_go=self._templates.are_go)
        return self._with_values(
            [Parameters(values, (file,) if file else ()) for values, file in found], settings, outer
        )

    def _clusters(self, settings: Any, outer: dict[str, Any]) -> list[Parameters]:
        clusters = self._choice.selected(dig(settings, "selector"), self._mentioned)
        found = [Parameters(cluster_values(each, for_go=self._templates.are_go), (), (each,)) for each in clusters]
        found = self._with_values(found, settings, outer)
        if dig(settings, "flatList"):
            return [Parameters({"clusters": [each.values for each in found]}, (), tuple(clusters))]
        return found

    def _with_values(self, found: list[Parameters], settings: Any, outer: dict[str, Any]) -> list[Parameters]:
        """A generator's `values` are templates, which see its other parameters."""
        _check_count(found)
        texts = {str(path[-1]): go_text(text) for path, text in items_at(settings, "values")}
        if not texts:
            return found
        templates = [*texts.values()]
        filled = self._templates.fill([(templates, outer | each.values) for each in found])
        added = ({"values": dict(zip(texts, results, strict=True))} for results in filled)
        return [
            replace(each, values=each.values | (values if self._templates.are_go else flattened(values)))
            for each, values in zip(found, added, strict=True)
        ]

    def _matrix(self, settings: Any, outer: dict[str, Any]) -> list[Parameters]:
        children = [each for _, each in items_at(settings, "generators")]
        if len(children) != 2:
            raise InputError("a matrix takes exactly two generators")
        kinds_of(children[1])
        firsts = self._nested(children[0], outer)
        seconds = self._templates.fill([(_fillable(children[1]), each.values) for each in firsts])
        combined: list[Parameters] = []
        for first, filled in zip(firsts, seconds, strict=True):
            second = _with_unfilled(filled, children[1]) | {"selector": children[1].get("selector")}
            combined += [self._combined(first, each) for each in self._nested(second, outer | first.values)]
            _check_count(combined)
        return combined

    def _combined(self, first: Parameters, second: Parameters) -> Parameters:
        if self._templates.are_go:
            return first.joined(second, overlay(second.values, first.values))
        ours, theirs = ({key: go_text(value) for key, value in each.values.items()} for each in (first, second))
        if clash := next((key for key in ours if theirs.get(key, ours[key]) != ours[key]), None):
            raise InputError(f"both generators of its matrix set `{clash}`. For `path`, set `pathParamPrefix`")
        return first.joined(second, ours | theirs)

    def _merge(self, settings: Any, outer: dict[str, Any]) -> list[Parameters]:
        keys = [str(each) for _, each in items_at(settings, "mergeKeys")]
        children = [each for _, each in items_at(settings, "generators")]
        if len(children) < 2 or not keys:
            raise InputError("a merge takes `mergeKeys`, and two generators or more")
        results = [self._nested(each, outer) for each in children]
        if (
            first := next((at for at, each in enumerate(children) if has_generator(each, "clusters")), None)
        ) is not None:
            others = (each for at, result in enumerate(results) if at != first for each in result)
            mentioned = [each.clusters[0] if each.clusters else mentioned_by(each.values, keys) for each in others]
            if added := [each for each in mentioned if each and each.origin != "registered"]:
                informed = Generators(self._files_of, self._templates, self._choice, [*self._mentioned, *added])
                results[first] = informed._nested(children[first], outer)
        merged, *later = (_by_key(each, keys) for each in results)
        for overrides in later:
            for key in merged.keys() & overrides.keys():
                base, over = merged[key], overrides[key]
                if base.clusters and not over.clusters and dig(base.values, "values") and dig(over.values, "values"):
                    raise InputError("Argo CD fails on a merge into a `clusters` generator's `values`. Use another key")
                values = overlay(base.values, over.values) if self._templates.are_go else base.values | over.values
                merged[key] = base.joined(over, values)
        return list(merged.values())


def _legacy_element(element: dict[str, Any]) -> dict[str, Any]:
    flat = {key: value for key, value in element.items() if key != "values"}
    flat |= {f"values.{path[-1]}": value for path, value in items_at(element, "values")}
    if wrong := next((key for key, value in flat.items() if not isinstance(value, str)), None):
        raise InputError(f"`{wrong}` in its list generator is not text. Put it in quotes, or set `goTemplate: true`")
    return flat


def _fillable(generator: Any) -> Any:
    """Without the `values` that wait for their own generator's parameters."""
    if isinstance(generator, list):
        return [_fillable(each) for each in generator]
    if not isinstance(generator, dict):
        return generator
    fillable = {key: value if key == "list" else _fillable(value) for key, value in generator.items()}
    for kind in WITH_VALUES:
        if isinstance(fillable.get(kind), dict):
            fillable[kind] = {key: value for key, value in fillable[kind].items() if key != "values"}
    return fillable


def _with_unfilled(filled: Any, original: Any) -> Any:
    """Puts back what `_fillable` took out."""
    if isinstance(filled, list):
        return [_with_unfilled(each, dig(original, position)) for position, each in enumerate(filled)]
    if not isinstance(filled, dict):
        return filled
    whole = {
        key: value if key == "list" else _with_unfilled(value, dig(original, key)) for key, value in filled.items()
    }
    for kind in WITH_VALUES:
        if values := dig(original, kind, "values"):
            whole[kind] = {**whole[kind], "values": values}
    return whole


def _by_key(found: list[Parameters], keys: list[str]) -> dict[str, Parameters]:
    by_key = {json.dumps([each.values.get(key) for key in keys], sort_keys=True): each for each in found}
    if keys and len(by_key) < len(found):
        raise InputError(f"a generator of its merge gives the same {', '.join(keys)} twice")
    return by_key


def _check_count(found: list[Any]) -> None:
    if len(found) > MAX_APPLICATIONS:
        raise InputError(f"it gives more than {MAX_APPLICATIONS:,} Applications")
