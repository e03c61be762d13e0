"""Expands an ApplicationSet into the Applications that its list, git and matrix generators give."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from mergeops.apps.catalog.globs import glob
from mergeops.apps.documents import load, overlay
from mergeops.apps.label_selectors import selects
from mergeops.apps.render.rendered import SHAPE_ERRORS
from mergeops.apps.resources import dig, items_at, leaves
from mergeops.apps.source_lines import as_written
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError

MAX_APPLICATIONS = 5000
PLACEHOLDER = re.compile(r"\{\{-?\s*(.*?)\s*-?\}\}")
INDEXED = re.compile(r"index \.([\w.]+) \"?([\w./-]+)\"?")

Parameters = dict[str, Any]
"""Flat, under the names of both template styles. `FILE` holds the file that a git generator read."""
FILE = "\0file"


class NotExpandedError(InputError):
    pass


def expand(tree: Tree, application_set: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str | None]]:
    """Each Application, with the file that its parameters came from."""
    spec = application_set.get("spec")
    if dig(spec, "templatePatch"):
        raise NotExpandedError("it uses a templatePatch")
    for _, generator in items_at(spec, "generators"):
        own: Any = next((each["template"] for _, each in items_at(generator) if dig(each, "template")), {})
        template = dig(spec, "template")
        if not isinstance(template, dict) or not isinstance(own, dict):
            raise NotExpandedError("it has no template")
        for parameters in _generate(tree, generator):
            filled = _filled(overlay(template, own), parameters, strict=True)
            if not isinstance(filled.get("metadata"), dict):
                raise NotExpandedError("its template has no metadata")
            metadata = {"namespace": dig(application_set, "metadata", "namespace"), **filled["metadata"]}
            application = {"apiVersion": application_set["apiVersion"], "kind": "Application"}
            yield {**filled, **application, "metadata": metadata}, parameters.get(FILE)


def _generate(tree: Tree, generator: Any) -> list[Parameters]:
    if dig(generator, "list"):
        found = [_flat(each) for _, each in items_at(generator, "list", "elements")]
    elif git := dig(generator, "git"):
        found = [each | _flat({"values": _filled(dig(git, "values"), each)}) for each in _from_git(tree, git)]
    elif dig(generator, "matrix"):
        found = _matrix(tree, [each for _, each in items_at(generator, "matrix", "generators")])
    else:
        kind = next((path[0] for path, _ in items_at(generator)), "empty")
        raise NotExpandedError(f"its {kind} generator needs more than this repository")
    return [each for each in found if _is_selected(each, dig(generator, "selector") or {})]


def _is_selected(parameters: Parameters, selector: Any) -> bool:
    """Argo CD compares them as text."""
    exact = {str(path[-1]): as_written(value) for path, value in items_at(selector, "matchLabels")}
    try:
        return selects(selector | {"matchLabels": exact}, {key: as_written(each) for key, each in parameters.items()})
    except SHAPE_ERRORS:
        raise NotExpandedError("a generator's selector is not valid") from None


def _matrix(tree: Tree, generators: list[Any]) -> list[Parameters]:
    combinations: list[Parameters] = [{}]
    for generator in generators:
        grown: list[Parameters] = []
        for outer in combinations:
            grown += [inner | outer for inner in _generate(tree, _filled(generator, outer))]
            if len(grown) > MAX_APPLICATIONS:
                raise NotExpandedError(f"it gives more than {MAX_APPLICATIONS:,} Applications")
        combinations = grown
    return combinations


def _from_git(tree: Tree, git: Any) -> Iterator[Parameters]:
    prefix = f"{dig(git, 'pathParamPrefix')}." if dig(git, "pathParamPrefix") else ""
    for folder in _selected(git, "directories", [each for each in tree.folders if each]):
        if not posixpath.basename(folder).startswith("."):
            yield _path_parameters(folder, prefix)
    for path in _selected(git, "files", list(tree.files)):
        place = _path_parameters(posixpath.dirname(path), prefix)
        place |= {FILE: path, f"{prefix}path.filename": posixpath.basename(path)}
        for document in load(tree.text(path)) or (None,):
            yield from (_flat(each) | place for each in (document if isinstance(document, list) else [document]))


def _selected(git: Any, key: str, paths: list[str]) -> list[str]:
    rules = [(glob(str(dig(each, "path"))), bool(dig(each, "exclude"))) for _, each in items_at(git, key)]
    verdicts = ((path, {excludes for matches, excludes in rules if matches(path)}) for path in paths if rules)
    return sorted(path for path, excluded in verdicts if excluded == {False})


def _path_parameters(folder: str, prefix: str) -> Parameters:
    parts = folder.split("/")
    named = {"path": folder, "path.path": folder, "path.basename": parts[-1]}
    named |= {"path.basenameNormalized": _normalised(parts[-1])}
    named |= {name: part for n, part in enumerate(parts) for name in (f"path[{n}]", f"path.segments.{n}")}
    return {prefix + name: value for name, value in named.items()}


def _flat(value: Any) -> Parameters:
    return {".".join(map(str, path)): leaf for path, leaf in leaves(value) if path}


def _filled(template: Any, parameters: Parameters, *, strict: bool = False) -> Any:
    def value(placeholder: re.Match[str]) -> str:
        found = _evaluate(placeholder[1], parameters)
        if found is None and strict and not re.match(r"[$.]*(Values|Release)\b", placeholder[1]):
            raise NotExpandedError(f"its template uses {placeholder[0]}, which cannot be worked out")
        return placeholder[0] if found is None else found

    if isinstance(template, dict):
        return {key: _filled(each, parameters, strict=strict) for key, each in template.items()}
    if isinstance(template, list):
        return [_filled(each, parameters, strict=strict) for each in template]
    return PLACEHOLDER.sub(value, template) if isinstance(template, str) else template


def _evaluate(expression: str, parameters: Parameters) -> str | None:
    """A parameter, perhaps piped through a few common functions."""
    head, *pipes = (part.strip() for part in expression.split("|"))
    if prefixed := re.fullmatch(r"(default \S+|normalize|lower) (\.\S+)", head):
        head, pipes = prefixed[2], [prefixed[1], *pipes]
    name = f"{indexed[1]}.{indexed[2]}" if (indexed := INDEXED.fullmatch(head)) else head.removeprefix(".")
    found = parameters.get(name)
    text = None if found is None else as_written(found)
    for pipe in pipes:
        match [word.strip('"') for word in pipe.split()]:
            case ["default", fallback]:
                text = text or (_evaluate(fallback, parameters) if fallback.startswith(".") else fallback)
            case ["lower" | "normalize" as function] if text:
                text = text.lower() if function == "lower" else _normalised(text)
            case ["replace", old, new] if text:
                text = text.replace(old, new)
            case ["quote"] if text is not None:
                text = f'"{text}"'
            case _:
                return None
    return text


def _normalised(name: str) -> str:
    return re.sub(r"[^a-z0-9.-]", "-", name.lower()).strip("-.")
