"""Works out which repository is under review, and what it tells source-controller to leave out."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from mergeops.apps.own_repository import origin_name, repository_name
from mergeops.apps.tree import Tree, from_root
from mergeops.core.errors import InputError
from mergeops.core.resources import dig
from mergeops.integrations.flux.render.artifacts import BOOTSTRAP_SOURCE, Repository
from mergeops.integrations.flux.render.written import WrittenObjects
from mergeops.repo.snapshot import is_within

IGNORE_FILE = ".sourceignore"
SUBMODULE_PATH = re.compile(r"^\s*path\s*=\s*(.+?)\s*$", re.MULTILINE)


def describe_repository(tree: Tree, written: WrittenObjects) -> Repository:
    paths = sorted((path for path in tree.files if posixpath.basename(path) == IGNORE_FILE), key=posixpath.dirname)
    return Repository(
        names=frozenset(filter(None, (origin_name(tree), *map(repository_name, _synced_addresses(written))))),
        ignore_files=tuple((posixpath.dirname(path), _text(tree, path)) for path in paths),
        submodules=tuple(SUBMODULE_PATH.findall(_text(tree, ".gitmodules"))),
    )


def _synced_addresses(written: WrittenObjects) -> Iterator[str]:
    """Of the bootstrap source, and of any source from which a Kustomization deploys its own file."""
    names = {BOOTSTRAP_SOURCE}
    for each in written.kustomizations:
        path = from_root(dig(each.body, "spec", "path"))
        if path and is_within(each.home, path):
            names.add(str(dig(each.body, "spec", "sourceRef", "name")))
    for holder in (holder for name in names for holder in written.holders("GitRepository", name)):
        url = holder.referent and dig(holder.referent.spec, "url")
        if url and "${" not in str(url):
            yield str(url)


def _text(tree: Tree, path: str) -> str:
    with suppress(InputError):
        return tree.text(path)
    return ""
