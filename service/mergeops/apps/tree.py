"""A commit's files as input to rendering, perhaps with some of them edited.

Fetched files are mounted into a copy of the tree, so that a renderer sees one set of paths. No symlink or `..` leads
out of a mount: what another repository says cannot make mergeops read this one's files.
"""

import hashlib
import posixpath
from bisect import bisect_left
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from mergeops.apps.secret_flows.repository import RepositoryFlows
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.repo.objects import MAX_FILE_BYTES, contents_of
from mergeops.repo.snapshot import File, Snapshot, decode, follow_symlinks, is_within

MOUNTS = ".mergeops-remote"


@dataclass(frozen=True)
class Mount:
    """Files from elsewhere."""

    name: str
    """What a message calls its root, such as `github.com/acme/base@v1`."""
    content: Snapshot | Mapping[str, bytes]
    at: str = ""
    """Its root, where that is given, as a submodule's is. Otherwise it is put in a reserved folder, by its name."""
    address: str = ""
    """Of a git repository. Those of its submodules may be relative to it."""

    @property
    def root(self) -> str:
        return self.at or f"{MOUNTS}/{hashlib.sha256(self.name.encode()).hexdigest()[:16]}"


def from_root(path: object) -> str:
    """A path as a declaration writes it, such as `./apps/` or `/apps`. The root, or no path, is the empty string."""
    return posixpath.normpath(f"/{path or ''}").lstrip("/")


def ancestors(path: str) -> Iterator[str]:
    """The folders above a path, innermost first, ending with the root."""
    while path:
        path = path.rpartition("/")[0]
        yield path


class Tree:
    """Contents are raw, secrets included. They are cached by blob, so trees made from one another share them."""

    def __init__(
        self,
        snapshot: Snapshot,
        files: Mapping[str, File] | None = None,
        blobs: dict[str, bytes] | None = None,
        mounts: Mapping[str, Mount] | None = None,
        origin: Mount | None = None,
    ) -> None:
        snapshot.follow_secrets(RepositoryFlows)
        self.snapshot = snapshot
        self.files = snapshot.files if files is None else files
        self.mounts = mounts or {}
        """By their roots."""
        self.origin = origin
        """Set if the whole tree is from elsewhere."""
        self._blobs = {} if blobs is None else blobs

    @property
    def is_as_committed(self) -> bool:
        return self.files is self.snapshot.files

    def at(self, snapshot: Snapshot) -> "Tree":
        return Tree(snapshot, blobs=self._blobs)

    def of(self, origin: Mount) -> "Tree":
        """Another repository or an artifact, with none of this tree's files."""
        if isinstance(origin.content, Snapshot):
            return Tree(origin.content, None, self._blobs, origin=origin)
        files = {path: self._kept(path, content) for path, content in origin.content.items()}
        return Tree(self.snapshot, files, self._blobs, origin=origin)

    def edited(self, edits: Mapping[str, bytes | None]) -> "Tree":
        """None deletes a file."""
        files = dict(self.files)
        for path, content in edits.items():
            old = files.pop(path, None)
            if content is not None:
                files[path] = self._kept(path, content, old.mode if old else "100644")
        return Tree(self.snapshot, files, self._blobs, self.mounts, self.origin)

    def only(self, paths: Iterable[str]) -> "Tree":
        """With just these files, and every symlink. That makes it cheap to edit."""
        files = {path: self.files[path] for path in (*paths, *self.links) if path in self.files}
        return Tree(self.snapshot, files, self._blobs, self.mounts)

    def mounting(self, mount: Mount) -> "Tree":
        """With the mount's files under `mount.root`, in place of any that were there."""
        root = mount.root
        if root in self.mounts:
            return self
        in_the_way = {root, *ancestors(root), *self.under(root)}
        files = {path: file for path, file in self.files.items() if path not in in_the_way}
        if isinstance(mount.content, Snapshot):
            added = [file._replace(path=f"{root}/{path}") for path, file in mount.content.files.items()]
        else:
            added = [self._kept(f"{root}/{path}", content) for path, content in mount.content.items()]
        files |= {each.path: each for each in added if each.path == posixpath.normpath(each.path)}
        return Tree(self.snapshot, files, self._blobs, {**self.mounts, root: mount}, self.origin)

    def mount_of(self, path: str) -> Mount | None:
        """The innermost mount that holds a file or a folder. None if it is this repository's."""
        folders = (path, *ancestors(path)) if self.mounts else ()
        return next((self.mounts[each] for each in folders if each in self.mounts), None)

    def joined(self, folder: str, reference: str) -> str:
        """A path that a file in `folder` names. Use this and not `normpath`, which hides a step out of a mount."""
        path, mount = posixpath.normpath(posixpath.join(folder, reference)), self.mount_of(folder)
        if reference.startswith("/") or (mount and not is_within(path, mount.root)):
            raise InputError(f"{reference} is outside the repository.")
        return path

    def with_mount_names(self, text: str) -> str:
        """A message, with the name of each mount in place of its reserved folder."""
        for root in sorted((each for each in self.mounts if MOUNTS in each), key=len, reverse=True):
            text = text.replace(root, self.mounts[root].name)
        return text

    @cached_property
    def submodules(self) -> dict[str, str]:
        """The commit of each that is not mounted, by its path. A mounted repository may have its own."""
        is_from_git = not self.origin or isinstance(self.origin.content, Snapshot)
        found = dict(self.snapshot.submodules) if is_from_git else {}
        for root, mount in self.mounts.items():
            if isinstance(mount.content, Snapshot):
                found |= {f"{root}/{path}": commit for path, commit in mount.content.submodules.items()}
        return {path: commit for path, commit in found.items() if path not in self.mounts}

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        """The paths of the files directly in each folder. The root is the empty string."""
        folders: dict[str, list[str]] = {"": []}
        for path in sorted(self.files):
            folder = posixpath.dirname(path)
            folders.setdefault(folder, []).append(path)
            while (folder := posixpath.dirname(folder)) not in folders:
                folders[folder] = []
        return folders

    def under(self, folder: str) -> list[str]:
        # "0" is the character after "/".
        start, end = (bisect_left(self._paths, folder + each) for each in "/0") if folder else (None, None)
        return self._paths[start:end]

    @cached_property
    def _paths(self) -> list[str]:
        return sorted(self.files)

    @cached_property
    def paths_digest(self) -> str:
        """Equal for two trees that have files, and symlinks, at the same paths."""
        links = sorted(self.files[path] for path in self.links)
        return hashlib.sha256(repr((self._paths, links)).encode()).hexdigest()

    @cached_property
    def links(self) -> set[str]:
        return {path for path, file in self.files.items() if file.is_symlink}

    @cached_property
    def unreadable(self) -> set[str]:
        """The files that are too large, or whose content the clone lacks."""
        return {path for path, file in self.files.items() if file.size > MAX_FILE_BYTES}

    def resolve(self, path: str) -> str:
        """Normalises a path and follows its symlinks. Raises InputError if it leaves the repository."""
        if path in self.folders or (path in self.files and path not in self.links):
            return path
        return follow_symlinks(path, self.files, self._content, self.mounts)

    def link_target(self, link: File) -> bytes:
        return self._content(link)

    def preload(self, paths: Iterable[str]) -> None:
        """Reads many files with one git process for each repository."""
        files = (self.files[path] for path in paths if path in self.files)
        missing = {file.blob: file for file in files if file.blob not in self._blobs and file.size <= MAX_FILE_BYTES}
        for clone, group in groupby(sorted(missing.values(), key=self._clone_of), self._clone_of):
            wanted = list(group)
            self._blobs.update(zip((each.blob for each in wanted), contents_of(clone, wanted), strict=True))

    def content(self, path: str) -> bytes:
        file = self.files.get(path)
        if not file or file.is_symlink:
            file = self.files.get(self.resolve(path))
        if not file:
            raise InputError(f"There is no file {path}.")
        return self._content(file)

    def text(self, path: str) -> str:
        content = self.content(path)
        if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            raise InputError("It is saved as UTF-16, which mergeops does not read. Save it as UTF-8.")
        return decode(content)

    def _content(self, file: File) -> bytes:
        file.require_readable()
        if file.blob not in self._blobs:
            self.preload([file.path])
        return self._blobs[file.blob]

    def _clone_of(self, file: File) -> Path:
        mount = self.mount_of(file.path)
        return (mount.content if mount and isinstance(mount.content, Snapshot) else self.snapshot).directory

    def _kept(self, path: str, content: bytes, mode: str = "100644") -> File:
        blob = hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()
        self._blobs[blob] = content
        return File(path, mode, blob, len(content))


def links_on_the_way(tree: Tree, path: str) -> set[str]:
    """The symlinks that are followed to reach a file or a folder. Changing any of them changes what is read."""
    file = tree.files.get(path)
    if (file and not file.is_symlink) or path in tree.folders:
        return set()
    links = set()

    def read(link: File) -> bytes:
        links.add(link.path)
        return tree.link_target(link)

    with suppress(InputError):
        follow_symlinks(path, tree.files, read, tree.mounts)
    return links


def files_behind(tree: Tree, path: str) -> set[str]:
    """The path itself, the symlinks on its way, and the file at which it ends."""
    found = {path} | links_on_the_way(tree, path)
    with suppress(InputError):
        found.add(tree.resolve(path))
    return found
