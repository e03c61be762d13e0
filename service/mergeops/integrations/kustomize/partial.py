"""Builds as much as it can of a kustomization that lacks a part, such as a remote base that could not be fetched.

Kustomize stops at a patch, a count or a replacement whose object is not there. Its message names that object, so
whatever needs it is taken out, and the build is tried again.
"""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from mergeops.apps.documents import load
from mergeops.apps.kustomizations import Closure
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
        for section in (each for each in PATCH_SECTIONS if each in content):
            entries = (each for _, each in items_at(content, section))
            content[section] = [rest for each in entries for rest in _rest_of_patch(tree, path, each, absent)]
    return content


def _rest_of_patch(tree: Tree, path: str, entry: Any, absent: re.Match[str]) -> Iterator[Any]:
    """One file may patch several objects."""
    written = entry if isinstance(entry, str) else dig(entry, "patch") or dig(entry, "path")
    file, documents = posixpath.normpath(posixpath.join(posixpath.dirname(path), str(written))), tuple[Any, ...]()
    with suppress(InputError):
        documents = () if dig(entry, "target") else load(tree.text(file) if file in tree.files else str(written))
    rest = [
        each for each in documents if (dig(each, "kind"), dig(each, "metadata", "name")) != absent.group("kind", "name")
    ]
    if len(rest) == len(documents):
        yield entry
    else:
        texts = (json.dumps(each, ensure_ascii=False) for each in rest)
        yield from (each if isinstance(entry, str) else {"patch": each} for each in texts)
