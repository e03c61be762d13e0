"""Builds as much as it can of a kustomization that lacks a part, such as a remote base that could not be fetched.

Kustomize stops at the first patch, count or replacement whose object is not there. Its message names that object, so
whatever needs it is taken out, and the build is tried again. So that a cluster's worth of them does not cost a build
each, the patches and counts for objects that no file at hand defines go out with the first.
"""

import json
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from mergeops.apps.documents import load
from mergeops.apps.kustomizations import INCLUDES, Closure
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at

ABSENT_OBJECT = re.compile(
    r"no matches for|no resource matches|failed to find unique target|cannot merge or replace|nothing selected"
    r"|does not match a config|cannot be mapped to a field"
)
# For each section of a kustomization: how a message names what is absent, and where an entry has that name.
BY_ID = r"(?:no matches for Id|nothing selected by) (?P<kind>\w*)[^/\s]*/(?P<name>\S+)\.[^.\s]+?[;:]"
GENERATED = r'Name:"(?P<name>[^"]+)".*cannot merge or replace'
SECTIONS = {
    "replicas": (r"resource with name (?P<name>\S+) does not match", ("name",)),
    "configMapGenerator": (GENERATED, ("name",)),
    "secretGenerator": (GENERATED, ("name",)),
    "vars": (r"var '\{(?P<name>\S+)", ("name",)),
    "replacements": (rf"(?=nothing){BY_ID}", ("source", "name")),
}
PATCH_SECTIONS = ("patches", "patchesStrategicMerge")


IsAbsent = Callable[[object, object], bool]
"""Takes a kind, or None for any, and a name."""


def without_unknown_objects(tree: Tree, closure: Closure, inflated: Sequence[Any]) -> Closure:
    """A name may have gained a prefix or a suffix on its way to the patch."""
    known = {(dig(each, "kind"), str(dig(each, "metadata", "name"))) for each in (*_objects(tree, closure), *inflated)}

    def is_absent(kind: object, name: object) -> bool:
        is_generated = kind in ("ConfigMap", "Secret")
        return not is_generated and not any(kind in (None, each) and part in str(name) for each, part in known)

    smaller = {}
    for path, content in closure.kustomizations.items():
        smaller[path] = _without_patches(tree, path, content, is_absent)
        if "replicas" in content:
            counts = (each for _, each in items_at(content, "replicas"))
            smaller[path]["replicas"] = [each for each in counts if not is_absent(None, dig(each, "name"))]
    return replace(closure, kustomizations=smaller)


def _objects(tree: Tree, closure: Closure) -> Iterator[Any]:
    for path, content in closure.kustomizations.items():
        for entry in (each for key in INCLUDES for _, each in items_at(content, key)):
            if file := closure.files.get(posixpath.normpath(posixpath.join(posixpath.dirname(path), str(entry)))):
                with suppress(InputError):
                    for document in load(tree.text(file)):
                        yield from (document, *(each for _, each in items_at(document, "items")))


def without_what_needs_it(tree: Tree, closure: Closure, message: str) -> Closure | None:
    """None if nothing needs the object that the message misses."""
    smaller = {path: _without(tree, path, content, message) for path, content in closure.kustomizations.items()}
    return replace(closure, kustomizations=smaller) if smaller != closure.kustomizations else None


def _without(tree: Tree, path: str, content: dict[str, Any], message: str) -> dict[str, Any]:
    content = dict(content)
    for section, (pattern, field) in SECTIONS.items():
        if section in content and (absent := re.search(pattern, message)):
            entries = (each for _, each in items_at(content, section))
            content[section] = [each for each in entries if str(dig(each, *field)) != absent["name"]]
    if absent := re.search(rf"(?=no matches){BY_ID}", message):
        named = absent.group("kind", "name")
        return _without_patches(tree, path, content, lambda kind, name: (kind, name) == named)
    return content


def _without_patches(tree: Tree, path: str, content: dict[str, Any], is_absent: IsAbsent) -> dict[str, Any]:
    content = dict(content)
    for section in (each for each in PATCH_SECTIONS if each in content):
        entries = (each for _, each in items_at(content, section))
        content[section] = [rest for each in entries for rest in _rest_of_patch(tree, path, each, is_absent)]
    return content


def _rest_of_patch(tree: Tree, path: str, entry: Any, is_absent: IsAbsent) -> Iterator[Any]:
    """One file may patch several objects."""
    written = entry if isinstance(entry, str) else dig(entry, "patch") or dig(entry, "path")
    file, documents = posixpath.normpath(posixpath.join(posixpath.dirname(path), str(written))), tuple[Any, ...]()
    with suppress(InputError):
        documents = () if dig(entry, "target") else load(tree.text(file) if file in tree.files else str(written))
    # What is no object, such as the name of a file that is missing, is left for Kustomize to refuse.
    named = ((each, dig(each, "kind"), dig(each, "metadata", "name")) for each in documents)
    rest = [each for each, kind, name in named if not (kind and name and is_absent(kind, name))]
    if len(rest) == len(documents):
        yield entry
    else:
        texts = (json.dumps(each, ensure_ascii=False) for each in rest)
        yield from (each if isinstance(entry, str) else {"patch": each} for each in texts)
