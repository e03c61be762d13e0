"""Works out which repository is under review, and what it tells source-controller to leave out."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from mergeops.apps.flux.artifacts import BOOTSTRAP_SOURCE, Repository, repository_name
from mergeops.apps.flux.written import WrittenObjects
from mergeops.apps.resources import dig
from mergeops.apps.tree import Tree, from_root
from mergeops.core.errors import InputError
from mergeops.repo.commands import GitError, git
from mergeops.repo.snapshot import is_within

IGNORE_FILE = ".sourceignore"
SUBMODULE_PATH = re.compile(r"^\s*path\s*=\s*(.+?)\s*$", re.MULTILINE)
NETWORK_ADDRESS = re.compile(r"(https?|ssh|git)://|[\w.-]+@[\w.-]+:")


def describe_repository(tree: Tree, written: WrittenObjects) -> Repository:
    paths = sorted((path for path in tree.files if posixpath.basename(path) == IGNORE_FILE), key=posixpath.dirname)
    return Repository(
        names=frozenset(repository_name(url) for url in (*_origin(tree), *_synced_addresses(written))),
        ignore_files=tuple((posixpath.dirname(path), _text(tree, path)) for path in paths),
        submodules=tuple(SUBMODULE_PATH.findall(_text(tree, ".gitmodules"))),
    )


def _origin(tree: Tree) -> list[str]:
    """The server's bare clones have no remote, but lie at `owner/name.git`."""
    if tree.snapshot.directory.suffix == ".git":
        return [tree.snapshot.directory.as_posix()]
    try:
        url = git(tree.snapshot.directory, "config", "--get", "remote.origin.url")
    except GitError:
        return []
    return [url] if NETWORK_ADDRESS.match(url) else []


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
