"""The documents that feed or declare a target, and which of them are the target's own to edit."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Set
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.declarations import is_release
from mergeops.apps.chart_archives import Files
from mergeops.apps.documents import OWN_JSONNET
from mergeops.apps.edit.sharing import Sharing
from mergeops.apps.edit.text.data import Settings, opened, read
from mergeops.apps.edit.text.data_file import DataFile
from mergeops.apps.edit.workload_fields import Slot
from mergeops.apps.kustomizations import FILE_NAMES
from mergeops.apps.render.renderer import involved_in
from mergeops.apps.targets import NO_ENVIRONMENT, HelmSource, KubernetesSource, KustomizeSource, RemoteChart, Target
from mergeops.apps.tree import Tree
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath, Resource, dig, items_at
from mergeops.registry import integrations
from mergeops.remote.fetcher import Fetcher
from mergeops.repo.snapshot import is_within

# Anything larger is a CRD or a dashboard.
MAX_SOURCE_BYTES = 500_000
# A file with no extension may be YAML too: a `Kustomization`, or one that a chart reads with `fromYaml`.
DATA_FILE = re.compile(r"(\.ya?ml|\.json|(^|/)[^./]+)$")
PLACEHOLDER = re.compile(r"\{\{.*?\}\}|\$\{.*?\}")


@dataclass(frozen=True)
class FileLocation:
    file: str
    document: int = 0
    path: FieldPath = ()
    data: Any = field(default=None, compare=False)
    """What is there now."""

    def at(self, *steps: str | int) -> "FileLocation":
        return replace(self, path=(*self.path, *steps), data=read(self.data, steps))

    def items(self, *steps: str | int) -> list["FileLocation"]:
        holder = self.at(*steps)
        return [holder.at(*path) for path, _ in items_at(holder.data)]

    def after_last(self, *steps: str | int) -> "FileLocation":
        """Where a new item of a list would go."""
        return self.at(*steps, len(self.items(*steps)))

    def opened(self) -> "FileLocation":
        return replace(self, data=opened(self.data))


@dataclass(frozen=True)
class LineLocation(FileLocation):
    """A line of a template, whose data cannot be parsed. What is assigned to it is the line's new text."""

    line: int = 0


class Assignment(NamedTuple):
    place: FileLocation
    value: Any


class Rewrite(NamedTuple):
    doubt: float
    """How much less likely it is than the guess that it carries out."""
    assignments: list[Assignment]


def drops_variable(old: Any, new: Any) -> bool:
    """What a variable fills in must be set where the variable is."""
    return isinstance(old, str) and PLACEHOLDER.findall(old) != PLACEHOLDER.findall(str(new))


@dataclass(frozen=True)
class Layer(ABC):
    """One of the places from which a Helm release takes its values."""

    place: FileLocation

    @property
    @abstractmethod
    def values(self) -> dict[str, Any]: ...

    @abstractmethod
    def assign(self, settings: Settings) -> list[Assignment]: ...


class Editor:
    """What one system adds to the search for an edit to a target. A subclass overrides whichever members apply.

    Any value in a YAML or JSON file that the target reads can be edited without one.
    """

    frozen_files: Set[str] = frozenset()
    """Files that the target reads, but that are not its own to edit."""

    def __init__(self, sources: "Sources") -> None:
        self.sources = sources

    def releases(self) -> Iterable[tuple[HelmSource, list[Layer]]]:
        """The Helm releases that it installs for the target, each with the layers of its values. A later one wins."""
        return ()

    def rewrites(self, values: dict[str, Any], settings: Settings) -> Iterable[Rewrite]:
        """The ways to change some of a release's values, or its chart's `version`, where templates compute them."""
        return ()

    def chart_files(self, chart: str | RemoteChart, fetcher: Fetcher) -> Files:
        """What is in a chart, if this system can read it."""
        return {}

    def shares_values_with(self, other: Target) -> bool:
        """Whether a value that sets one image for both targets is meant to, so that an edit of it may reach both."""
        return False

    def holds_back(self, paths: Collection[str]) -> bool:
        """Whether an edit to these files would render as wanted, but not be deployed."""
        return False

    def obstacle(self, slot: Slot) -> str | None:
        """Why no edit to a field can be proven."""
        return None

    def warnings(self) -> Iterable[str]:
        """What to tell the reader of any edit to the target."""
        return ()


class Sources:
    def __init__(self, catalog: Catalog, target: Target, sharing: Sharing) -> None:
        self.catalog, self.target, self.sharing = catalog, target, sharing

    @property
    def tree(self) -> Tree:
        return self.catalog.tree

    def is_own(self, file: str) -> bool:
        """False for what the target inherits: a file that others read, a base, or a chart's defaults."""
        if any(file in each.frozen_files for each in self.editors):
            return False
        if file in self.target.defined_by and file not in self.sharing.foreign_values:
            return True
        if file in self.sharing.with_others:
            return False
        return not any(self._is_inherited(file, each) for each in self.target.sources)

    @cached_property
    def editors(self) -> list[Editor]:
        """Those of the integrations that have a part in the target, and of the ones that they build on."""
        involved = involved_in(self.target, self.catalog.rendered(self.target).resources)
        names = {name for each in involved for name in (each.name, *each.requires)}
        return [each.load(each.editor)(self) for each in integrations() if each.editor and each.name in names]

    def documents_in(self, file: str) -> list[FileLocation]:
        with suppress(InputError):
            real = self.tree.resolve(file)
            documents = DataFile(real, self.tree.content(real)).documents or (None,)
            return [FileLocation(real, at, (), each) for at, each in enumerate(documents)]
        return []

    @cached_property
    def documents(self) -> list[FileLocation]:
        """What is inherited comes first, as it does when they are laid over one another."""
        files = [self.tree.files.get(path) for path in self.catalog.inputs(self.target) | self.target.defined_by]
        paths = [each.path for each in files if each and not each.is_symlink and each.size < MAX_SOURCE_BYTES]
        paths = [path for path in paths if DATA_FILE.search(path) or OWN_JSONNET.match(path)]
        self.tree.preload(paths)
        ordered = sorted(paths, key=lambda path: (self.is_own(path), path))
        return [each for path in ordered for each in self.documents_in(path)]

    @cached_property
    def kustomizations(self) -> list[FileLocation]:
        return [each for each in self.documents if each.file.rpartition("/")[2] in FILE_NAMES]

    @cached_property
    def declaration(self) -> FileLocation | None:
        """The `spec` of the Argo CD Application or Flux Kustomization, unless it is generated."""
        name = self.target.controller.name if self.target.controller else None
        kind = "Application" if self.target.delivery == "argocd" else "Kustomization"
        declaring = (each for each in self.documents if each.file in self.target.defined_by)
        found = [each for each in declaring if (dig(each.data, "kind"), _name(each)) == (kind, name)]
        return found[0].at("spec") if len(found) == 1 else None

    def argocd_sources(self) -> list[FileLocation]:
        if not self.declaration or self.target.delivery != "argocd":
            return []
        if (dry := self.declaration.at("sourceHydrator", "drySource")).data:
            return [dry]
        return self.declaration.items("sources") or [self.declaration.at("source")]

    def override_documents(self, source: KubernetesSource) -> list[FileLocation]:
        """A source's `.argocd-source` files. They win over the Application, and the later over the earlier."""
        return [each for path in source.override_files for each in self.documents_in(path)[:1]]

    @cached_property
    def inline_patches(self) -> list[tuple[FileLocation, Any]]:
        """Each with the selector of what it patches."""
        declared = [self.declaration] if self.declaration else []
        kustomized = (each for each in self.target.sources if isinstance(each, KustomizeSource))
        options = [*self.argocd_sources(), *(each for source in kustomized for each in self.override_documents(source))]
        holders = [*self.kustomizations, *declared, *(each.at("kustomize") for each in options)]
        releases = [each for each in self.documents if is_release(each.data)]
        holders += [each.at("kustomize") for release in releases for each in release.items("spec", "postRenderers")]
        entries = [each for holder in holders for each in holder.items("patches")]
        return [(each.at("patch").opened(), dig(each.data, "target")) for each in entries if dig(each.data, "patch")]

    def definitions_of(self, resource: Resource) -> Iterator[FileLocation]:
        """Its manifest, and the patches that are shaped like one."""
        for place, selector in (*((each, None) for each in self.documents), *self.inline_patches):
            name = dig(selector, "name") or _name(place)
            if dig(place.data, "kind") == resource.kind and self._may_become(str(name), resource.name):
                yield place

    def _may_become(self, written: str, rendered: str) -> bool:
        """Kustomize may add a prefix or a suffix."""
        return written == rendered or (written in rendered and rendered not in map(_name, self.documents))

    def _is_inherited(self, file: str, source: object) -> bool:
        if isinstance(source, HelmSource) and isinstance(source.chart, str) and is_within(file, source.chart):
            overrides = {path for path in source.value_files if path != f"{source.chart}/values.yaml".lstrip("/")}
            return file not in overrides and bool(overrides or source.inline_values or source.parameters)
        if isinstance(source, KustomizeSource) and self.target.environment != NO_ENVIRONMENT:
            is_in_overlay = any(is_within(file, folder) for folder in source.resources)
            return not is_in_overlay and file not in self.sharing.with_peers
        return False


def _name(document: FileLocation) -> Any:
    return dig(document.data, "metadata", "name")
