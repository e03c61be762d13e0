"""What a repository's files tell Flux before anything is built: the objects to refer to, and which repository it is."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.catalog.written_declarations import written_matching
from mergeops.apps.charts import metadata
from mergeops.apps.facts import fact
from mergeops.apps.own_repository import origin_name, repository_name
from mergeops.apps.tree import Tree, from_root
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at
from mergeops.integrations.flux.render.artifacts import BOOTSTRAP_SOURCE, Repository
from mergeops.integrations.flux.render.referents import DATA_KINDS, Referent, referents_in
from mergeops.repo.snapshot import is_within

IGNORE_FILE = ".sourceignore"
SUBMODULE_PATH = re.compile(r"^\s*path\s*=\s*(.+?)\s*$", re.MULTILINE)

DATA_OBJECT = re.compile(rb"""kind["']?: *["']?(ConfigMap|Secret|SealedSecret)\b""")
FLUX_OBJECT = re.compile(rb"(source\.toolkit|source\.extensions|kustomize\.toolkit)\.fluxcd\.io/v")
GENERATORS = {"configMapGenerator": "ConfigMap", "secretGenerator": "Secret"}


@dataclass(frozen=True)
class Holder:
    """A file that writes an object."""

    path: str
    referent: Referent | None
    """None if the file only patches or generates the object, so that only a build tells what it holds."""


class WrittenObjects:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._tree = layout, layout.tree

    def holders(self, kind: str, name: str) -> list[Holder]:
        index = self._data_objects if kind in DATA_KINDS else self.sources
        return index.get((kind, name), [])

    @cached_property
    def sources(self) -> dict[tuple[str, str], list[Holder]]:
        return self._by_kind_and_name(self._flux_objects)

    @cached_property
    def kustomizations(self) -> list[Declaration]:
        return [each for each in self._flux_objects if each.kind == "Kustomization" and each.deploys]

    @cached_property
    def _flux_objects(self) -> list[Declaration]:
        return written_matching(self._layout, FLUX_OBJECT)

    @cached_property
    def _data_objects(self) -> dict[tuple[str, str], list[Holder]]:
        index = self._by_kind_and_name(written_matching(self._layout, DATA_OBJECT))
        for path in self._kustomization_files:
            for kind_and_name in _generated_by(self._tree, path):
                index.setdefault(kind_and_name, []).append(Holder(path, None))
        return index

    def _by_kind_and_name(self, objects: list[Declaration]) -> dict[tuple[str, str], list[Holder]]:
        index: dict[tuple[str, str], list[Holder]] = {}
        for each in objects:
            for referent in referents_in(each.body):
                holder = Holder(each.home, None if each.home in self._patch_files else referent)
                index.setdefault((referent.kind, referent.name), []).append(holder)
        return index

    @cached_property
    def _patch_files(self) -> set[str]:
        return set().union(*(_patches_of(self._tree, path) for path in self._kustomization_files))

    @cached_property
    def _kustomization_files(self) -> list[str]:
        return [path for path in self._layout.kustomizations if not self._layout.is_not_deployed(path)]


@fact
def _generated_by(tree: Tree, kustomization: str) -> list[tuple[str, str]]:
    content = metadata(tree, kustomization)
    return [(kind, str(dig(each, "name"))) for key, kind in GENERATORS.items() for _, each in items_at(content, key)]


@fact
def _patches_of(tree: Tree, kustomization: str) -> set[str]:
    folder, content = posixpath.dirname(kustomization), metadata(tree, kustomization)
    named = [dig(each, "path") for _, each in items_at(content, "patches")]
    named += [each for _, each in items_at(content, "patchesStrategicMerge")]
    return {posixpath.normpath(posixpath.join(folder, str(each))) for each in named if each}


def describe_repository(tree: Tree, written: WrittenObjects) -> Repository:
    return Repository(
        names=frozenset(filter(None, (origin_name(tree), *map(repository_name, _synced_addresses(written))))),
        ignore_files=ignore_files_in(tree),
        submodules=tuple(SUBMODULE_PATH.findall(_text(tree, ".gitmodules"))),
    )


def ignore_files_in(tree: Tree) -> tuple[tuple[str, str], ...]:
    """The folder and the text of each, the outermost first."""
    paths = sorted((path for path in tree.files if posixpath.basename(path) == IGNORE_FILE), key=posixpath.dirname)
    return tuple((posixpath.dirname(path), _text(tree, path)) for path in paths)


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
