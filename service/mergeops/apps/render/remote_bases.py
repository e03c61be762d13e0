"""Fetches what a kustomization names elsewhere, and points the kustomization at the copies.

A repository is mounted, and a single file is put beside the kustomization. From then on, all is local.
"""

import hashlib
import posixpath
import re
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from mergeops.apps.documents import MANIFEST_SUFFIXES, load
from mergeops.apps.inputs import source_closure
from mergeops.apps.kustomizations import INCLUDES, PLUGINS, Closure, file_fields
from mergeops.apps.kustomize_addresses import REMOTE, WEB_ADDRESS, RemoteBase, remote_base
from mergeops.apps.render.remote_files import MAX_MOUNTS, RemoteFiles, UnfetchedError, shown_address
from mergeops.apps.render.rendered import Gap, RemoteRevision, is_object
from mergeops.apps.targets import KustomizeSource
from mergeops.apps.tree import MOUNTS, Mount, Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath, dig, leaves
from mergeops.remote.fetcher import Fetcher
from mergeops.repo.snapshot import decode, is_within

VALUES_KEYS = frozenset({"valuesFile", "additionalValuesFiles"})
SURELY_A_REPOSITORY = re.compile(r"\.git$|/_git/|://github\.com/")


@dataclass(frozen=True)
class FetchedClosure:
    tree: Tree
    """With all that was fetched."""
    closure: Closure
    gaps: list[Gap]
    """What could not be had. The kustomizations no longer name it."""
    fetched: set[RemoteRevision]


def fetched_closure(tree: Tree, source: KustomizeSource, fetcher: Fetcher) -> FetchedClosure:
    """Each round sees the kustomizations that the last one fetched."""
    copies = _Copies(tree, RemoteFiles(fetcher))
    while True:
        tree = copies.tree
        closure = source_closure(tree, source, copies.localised)
        if copies.tree is tree:
            return FetchedClosure(tree, closure, list(copies.gaps), copies.remote.fetched)


class _Copies:
    def __init__(self, tree: Tree, remote: RemoteFiles) -> None:
        self.tree, self.remote = tree, remote
        self.gaps: dict[Gap, None] = {}
        self._without_submodules: set[str] = set()

    def localised(self, path: str, content: dict[str, Any]) -> dict[str, Any]:
        folder, mount = posixpath.dirname(path), self.tree.mount_of(path)
        references = [each for each in _references(content) if mount or REMOTE.match(each[2])]
        content = deepcopy(content) if references else content
        # From the end, so that dropping an item does not move those that are still to come.
        for field, key, written in reversed(references):
            try:
                dig(content, *field[:-1])[field[-1]] = key + self._local(folder, field, written)
            except UnfetchedError as error:
                self.gaps[replace(error.gap, path=None if mount else path)] = None
                # A chart that lacks some values has its own way to stand in.
                if VALUES_KEYS.isdisjoint(field):
                    _drop(content, field)
        return content

    def _local(self, folder: str, field: FieldPath, written: str) -> str:
        is_entry = str(field[0]).lower() in (*INCLUDES, *PLUGINS)
        if not REMOTE.match(written):
            self._prepare_in_mount(folder, written)
            return written
        base = remote_base(written) if is_entry else None
        is_on_web = bool(WEB_ADDRESS.match(written))
        if is_on_web and (not base or written.partition("?")[0].endswith(MANIFEST_SUFFIXES)):
            return self._file(folder, written, self.remote.file(written))
        if not base:
            reason = f"{shown_address(written)} was not fetched: Kustomize reads no such address from another host."
            raise UnfetchedError(Gap(reason, cause="remote", remote=RemoteRevision(written, "")))
        try:
            return self._base(folder, base)
        except UnfetchedError:
            # Kustomize takes an address for a file if it gives objects, whatever its name.
            if is_on_web and not SURELY_A_REPOSITORY.search(base.repository):
                with suppress(UnfetchedError, InputError):
                    if any(map(is_object, load(decode(content := self.remote.file(written))))):
                        return self._file(folder, written, content)
            raise

    def _base(self, folder: str, base: RemoteBase) -> str:
        """A base that a fetched one names is mounted inside that one, which may then reach it."""
        name, outer = shown_address(base.repository, base.revision), self.tree.mount_of(folder)
        mount = Mount(name, self.remote.repository(base.repository, base.revision), address=base.repository)
        mount = replace(mount, at=f"{outer.root}/{mount.root}") if outer else mount
        if mount.root not in self.tree.mounts and len(self.tree.mounts) >= MAX_MOUNTS:
            raise InputError(f"It has more than {MAX_MOUNTS} remote bases, or they include one another.")
        self.tree = self.tree.mounting(mount)
        if not base.has_submodules:
            self._without_submodules.add(mount.root)
        self._mount_submodules(root := posixpath.join(mount.root, base.folder))
        if self.tree.resolve(root) not in self.tree.folders:
            raise InputError(f"{name} has no folder {base.folder}.")
        return posixpath.relpath(f"/{root}", f"/{folder}")

    def _file(self, folder: str, url: str, content: bytes) -> str:
        """It keeps its name, which a generator takes for a key."""
        name = posixpath.basename(urlsplit(url).path).strip(".") or "file"
        inside = f"{MOUNTS}/{hashlib.sha256(url.encode()).hexdigest()[:16]}/{name}"
        there = self.tree.files.get(path := posixpath.join(folder, inside))
        if not there or there.is_symlink or self.tree.content(path) != content:
            self.tree = self.tree.edited({path: None}).edited({path: content})
        return inside

    def _prepare_in_mount(self, folder: str, written: str) -> None:
        path = self.tree.joined(folder, written)
        self._mount_submodules(path)
        # In what it has cloned, Kustomize keeps to this whatever its options are.
        if path in self.tree.files and MOUNTS in folder.split("/") and not is_within(path, folder):
            raise InputError(f"{written} is outside the folder of its kustomization, which a remote base cannot read.")

    def _mount_submodules(self, path: str) -> None:
        if not any(is_within(path, each) for each in self._without_submodules):
            self.tree = self.remote.with_submodules(self.tree, path)


def _references(content: dict[str, Any]) -> list[tuple[FieldPath, str, str]]:
    """Each field that names a file or a folder, any `key=` that stands before the name, and the name."""
    files = dict(file_fields({key: each for key, each in content.items() if key != "helmCharts"}))
    found = []
    for field, value in leaves(content):
        if field in files:
            found.append((field, value.removesuffix(files[field]), files[field]))
        elif field and isinstance(value, str) and value and "\n" not in value:
            is_entry = len(field) == 2 and str(field[0]).lower() in (*INCLUDES, *PLUGINS)
            if is_entry or (field[0] == "helmCharts" and VALUES_KEYS.intersection(field[2:3]) and REMOTE.match(value)):
                found.append((field, "", value))
    return found


def _drop(content: dict[str, Any], field: FieldPath) -> None:
    """Takes out the innermost list item that holds a field, or else the field's whole section."""
    depth = max((n for n, step in enumerate(field) if isinstance(step, int)), default=0)
    del dig(content, *field[:depth])[field[depth]]
