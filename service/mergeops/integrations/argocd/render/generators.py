"""The parameters that an ApplicationSet's list, git, matrix and merge generators give."""

import json
import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

from mergeops.apps.documents import load, overlay
from mergeops.apps.globs import Matcher, git_pathspec, go_path_pattern
from mergeops.apps.render.rendered import SHAPE_ERRORS
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at
from mergeops.integrations.argocd.render.templates import Templates, flattened, go_text
from mergeops.kube.selectors import selects

MAX_NAME_CHARS = 253

MAX_APPLICATIONS = 5000
KINDS = ("list", "git", "matrix", "merge")
OPERATORS = ("In", "NotIn", "Exists", "DoesNotExist")
NEEDS = {
    "clusters": "the clusters that Argo CD knows",
    "clusterDecisionResource": "an object in the cluster",
    "scmProvider": "the API of a git host",
    "pullRequest": "the API of a git host",
    "plugin": "a plugin's service",
}


@dataclass(frozen=True)
class Parameters:
    """Those of one Application."""

    values: dict[str, Any]
    files: tuple[str, ...] = ()
    """The files that git generators read them from."""


def kinds_of(generator: Any) -> list[str]:
    """Usually one. Raises InputError for a generator that needs more than the repository."""
    kinds = [str(key) for (key,), value in items_at(generator) if key != "selector" and value is not None]
    if other := next((kind for kind in kinds if kind not in KINDS), None):
        need = f"needs {NEEDS[other]}" if other in NEEDS else "is not known"
        raise InputError(f"its {other} generator {need}. Check the Applications with `argocd appset generate`")
    if not kinds:
        raise InputError("one of its generators is empty")
    return kinds


class Generators:
    def __init__(self, tree: Tree, templates: Templates) -> None:
        self._tree, self._templates = tree, templates

    def generate(self, generator: Any, kind: str, outer: dict[str, Any]) -> list[Parameters]:
        """`outer` holds the parameters of the first generator of any matrix that this one is the second of."""
        settings = generator[kind]
        match kind:
            case "list":
                found = self._list(settings)
            case "git":
                found = self._git(settings, outer)
            case "matrix":
                found = self._matrix(settings, outer)
            case _:
                found = self._merge(settings, outer)
        _check_count(found)
        return [each for each in found if _is_selected(each, generator.get("selector"))]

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
        are_go = self._templates.are_go
        found = list(git_parameters(self._tree, settings, for_go=are_go))
        _check_count(found)
        names = [str(path[-1]) for path, _ in items_at(settings, "values")]
        texts = [go_text(text) for _, text in items_at(settings, "values")]
        filled = self._templates.fill([(texts, outer | values) for values, _ in found])
        parameters = []
        for (values, file), results in zip(found, filled, strict=True):
            added = {"values": dict(zip(names, results, strict=True))} if names else {}
            parameters.append(Parameters(values | (added if are_go else flattened(added)), (file,) if file else ()))
        return parameters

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
        files = (*first.files, *second.files)
        if self._templates.are_go:
            return Parameters(overlay(second.values, first.values), files)
        ours, theirs = ({key: go_text(value) for key, value in each.values.items()} for each in (first, second))
        if clash := next((key for key in ours if theirs.get(key, ours[key]) != ours[key]), None):
            raise InputError(f"both generators of its matrix set `{clash}`. For `path`, set `pathParamPrefix`")
        return Parameters(ours | theirs, files)

    def _merge(self, settings: Any, outer: dict[str, Any]) -> list[Parameters]:
        keys = [str(each) for _, each in items_at(settings, "mergeKeys")]
        children = [_by_key(self._nested(each, outer), keys) for _, each in items_at(settings, "generators")]
        if len(children) < 2 or not keys:
            raise InputError("a merge takes `mergeKeys`, and two generators or more")
        merged, *later = children
        for overrides in later:
            for key in merged.keys() & overrides.keys():
                base, over = merged[key], overrides[key]
                values = overlay(base.values, over.values) if self._templates.are_go else base.values | over.values
                merged[key] = Parameters(values, (*base.files, *over.files))
        return list(merged.values())


def _legacy_element(element: dict[str, Any]) -> dict[str, Any]:
    flat = {key: value for key, value in element.items() if key != "values"}
    flat |= {f"values.{path[-1]}": value for path, value in items_at(element, "values")}
    if wrong := next((key for key, value in flat.items() if not isinstance(value, str)), None):
        raise InputError(f"`{wrong}` in its list generator is not text. Put it in quotes, or set `goTemplate: true`")
    return flat


def _fillable(generator: Any) -> Any:
    """Without a git generator's `values`, which wait for that generator's own parameters."""
    if isinstance(generator, list):
        return [_fillable(each) for each in generator]
    if not isinstance(generator, dict):
        return generator
    fillable = {key: value if key == "list" else _fillable(value) for key, value in generator.items()}
    if isinstance(fillable.get("git"), dict):
        fillable["git"] = {key: value for key, value in fillable["git"].items() if key != "values"}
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
    if values := dig(original, "git", "values"):
        whole["git"] = {**whole["git"], "values": values}
    return whole


def _by_key(found: list[Parameters], keys: list[str]) -> dict[str, Parameters]:
    by_key = {json.dumps([each.values.get(key) for key in keys], sort_keys=True): each for each in found}
    if keys and len(by_key) < len(found):
        raise InputError(f"a generator of its merge gives the same {', '.join(keys)} twice")
    return by_key


def _is_selected(parameters: Parameters, selector: Any) -> bool:
    """Argo CD compares them as text."""
    if not selector:
        return True
    exact = {str(path[-1]): go_text(value) for path, value in items_at(selector, "matchLabels")}
    try:
        if all(each["operator"] in OPERATORS for _, each in items_at(selector, "matchExpressions")):
            return selects(selector | {"matchLabels": exact}, flattened(parameters.values))
    except SHAPE_ERRORS:
        pass
    raise InputError("a generator's selector is not valid")


def _check_count(found: list[Any]) -> None:
    if len(found) > MAX_APPLICATIONS:
        raise InputError(f"it gives more than {MAX_APPLICATIONS:,} Applications")


def git_parameters(tree: Tree, git: Any, *, for_go: bool) -> Iterator[tuple[dict[str, Any], str | None]]:
    """Each set of parameters, with the file that it was read from."""
    prefix = str(dig(git, "pathParamPrefix") or "")
    if dig(git, "directories"):
        visible = [each for each in tree.folders if each and "/." not in f"/{each}"]
        for folder in _selected(tree, git, "directories", visible, go_path_pattern):
            yield _path_parameters(folder, None, prefix, for_go=for_go), None
        return
    if not dig(git, "files"):
        raise InputError("its git generator has neither `directories` nor `files`")
    paths = _selected(tree, git, "files", tree.files, git_pathspec)
    tree.preload(paths)
    for path in paths:
        folder, name = posixpath.split(path)
        place = _path_parameters(folder or ".", name, prefix, for_go=for_go)
        for entry in _entries(tree, path):
            yield (entry if for_go else flattened(entry)) | place, path


def _selected(tree: Tree, git: Any, key: str, paths: Collection[str], dialect: Callable[[str], Matcher]) -> list[str]:
    rules = [(str(dig(each, "path")), bool(dig(each, "exclude"))) for _, each in items_at(git, key)]
    wanted = [pattern for pattern, is_excluded in rules if not is_excluded]
    included = {path for pattern in wanted for path in filter(dialect(pattern), paths)}
    # A repository goes by many addresses, so it is recognised by what it holds.
    if not included and not any(pattern.removeprefix("./").partition("/")[0] in tree.folders for pattern in wanted):
        raise InputError(
            f"its git generator finds nothing here, so {dig(git, 'repoURL')} is taken to be another repository. "
            "Check the Applications with `argocd appset generate`"
        )
    unwanted = [dialect(pattern) for pattern, is_excluded in rules if is_excluded]
    return sorted(path for path in included if not any(matches(path) for matches in unwanted))


def _entries(tree: Tree, path: str) -> list[dict[str, Any]]:
    """Argo CD reads only a file's first document."""
    try:
        document: Any = next(iter(load(tree.text(path))), {})
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    entries = document if isinstance(document, list) else [document]
    if not all(isinstance(each, dict) for each in entries):
        raise InputError(f"{path} must hold keys and values, or a list of them")
    return entries


def _path_parameters(folder: str, file_name: str | None, prefix: str, *, for_go: bool) -> dict[str, Any]:
    segments = folder.split("/")
    names = {"basename": segments[-1], "basenameNormalized": _normalized(segments[-1])}
    if file_name:
        names |= {"filename": file_name, "filenameNormalized": _normalized(file_name)}
    if for_go:
        parameters = {"path": {"path": folder, "segments": segments, **names}}
        return {prefix: parameters} if prefix else parameters
    root = f"{prefix}.path" if prefix else "path"
    numbered = {f"{root}[{position}]": each for position, each in enumerate(segments)}
    return {root: folder, **numbered, **{f"{root}.{key}": value for key, value in names.items()}}


def _normalized(name: str) -> str:
    return re.sub(r"[^a-z0-9.-]", "-", name.lower())[:MAX_NAME_CHARS].strip("-.")
