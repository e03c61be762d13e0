"""The libraries that jsonnet-bundler would put in a project's `vendor` folder, if that is not committed."""

import json
import posixpath
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from mergeops.apps.render.rendered import Gap
from mergeops.apps.tree import Mount, Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at
from mergeops.integrations.jsonnet.imports import Imports, imports_of
from mergeops.remote.errors import FetchError, NotFetchedError, cause_of
from mergeops.remote.fetcher import Fetcher
from mergeops.remote.sources import RemoteSource

MANIFEST, LOCK = "jsonnetfile.json", "jsonnetfile.lock.json"


@dataclass(frozen=True)
class Package:
    names: tuple[str, ...]
    """Its folders in `vendor`: its full address, and the short name that older libraries import it by."""
    folder: str
    """In its own repository."""
    remote: str = ""
    """Empty if it is in this repository."""
    version: str = ""

    def path_of(self, written: str) -> str | None:
        name = next((each for each in self.names if written.startswith(f"{each}/")), None)
        return name and posixpath.join(self.folder, written.removeprefix(f"{name}/"))


class Vendor:
    def __init__(self, tree: Tree, root: str) -> None:
        self.tree = tree
        """With the packages that have been fetched."""
        self.gaps: list[Gap] = []
        is_committed = any(path.endswith("sonnet") for path in tree.under(posixpath.join(root, "vendor")))
        self.packages = [] if is_committed else sorted(_packages(tree, root), key=lambda each: -len(each.names[0]))
        self._roots: dict[Package, str | None] = {each: "" for each in self.packages if not each.remote}

    def imports(self, programs: Sequence[str], libraries: Sequence[str], fetcher: Fetcher | None = None) -> Imports:
        """Fetches only the packages that are imported."""
        while True:
            imports = imports_of(self.tree, programs, libraries, installed=self._path_of)
            wanted = {self._package_of(each) for each in imports.missing} - self._roots.keys()
            if not fetcher or not any(wanted):
                return imports
            for package in (each for each in self.packages if each in wanted):
                self._roots[package] = self._fetched(package, fetcher)

    def _package_of(self, written: str) -> Package | None:
        return next((each for each in self.packages if each.path_of(written)), None)

    def _path_of(self, written: str) -> str | None:
        if not (package := self._package_of(written)) or (root := self._roots.get(package)) is None:
            return None
        with suppress(InputError):
            return self.tree.joined(root, str(package.path_of(written)))
        return None

    def _fetched(self, package: Package, fetcher: Fetcher) -> str | None:
        try:
            snapshot = fetcher.repository(package.remote, package.version)
        except (NotFetchedError, FetchError) as error:
            reason = (
                f"It needs the Jsonnet library {package.names[0]}, which was not fetched: {str(error).rstrip('.')}."
            )
            self.gaps.append(Gap(reason, cause=cause_of(error)))
            return None
        mount = Mount(f"{RemoteSource.of(package.remote)}@{package.version}", snapshot)
        self.tree = self.tree.mounting(mount)
        return mount.root


def _packages(tree: Tree, root: str) -> Iterator[Package]:
    """The lock file also lists the libraries' own dependencies, and wins."""
    seen = set()
    for path in (posixpath.join(root, each) for each in (LOCK, MANIFEST)):
        try:
            listed = json.loads(tree.text(path)) if path in tree.files and tree.content(path).strip() else {}
        except ValueError as error:
            raise InputError(f"{path} is not JSON: {error}") from error
        for _, entry in items_at(listed, "dependencies"):
            with suppress(NotFetchedError):
                if (package := _package(entry, root)).names[0] not in seen:
                    seen.add(package.names[0])
                    yield package


def _package(entry: object, root: str) -> Package:
    short = str(dig(entry, "name") or "")
    if directory := dig(entry, "source", "local", "directory"):
        folder = posixpath.normpath(posixpath.join(root, str(directory)))
        return Package((short or posixpath.basename(folder),), folder)
    remote, folder = (str(dig(entry, "source", "git", key) or "").strip("/") for key in ("remote", "subdir"))
    source = RemoteSource.of(remote)
    address = posixpath.join(source.host, source.name, folder).rstrip("/")
    return Package((address, short or posixpath.basename(address)), folder, remote, str(dig(entry, "version") or ""))
