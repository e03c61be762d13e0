"""Each Helm release of a target, the layers of its values, and the layer in which a key is best written.

One layer may be the app's entry in the chart that generates its Application. Such a chart ranges over a list or a
mapping of apps, and passes one key of each on as that app's values.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

from mergeops.apps.chart_archives import Files
from mergeops.apps.documents import load_mapping, overlay, plain_scalar
from mergeops.apps.edit.overlays import Overlay, new_patch
from mergeops.apps.edit.places import Assignment, FileLocation, Layer, Sources
from mergeops.apps.edit.text.data import Settings, as_tree, has, opened
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import HelmSource
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import FieldPath, Resource, dig, items_at, leaves
from mergeops.remote.fetcher import OFFLINE
from mergeops.repo.snapshot import decode

MAX_DEPTH = 3


class AppEntry(NamedTuple):
    values: FileLocation
    """What is passed on to the app's chart. It may not be written yet."""
    siblings: list[FileLocation]
    """The entries of the other apps."""


class Values(Layer):
    """A values file, or values written into another object."""

    @property
    def values(self) -> dict[str, Any]:
        return found if isinstance(found := opened(self.place.data), dict) else {}

    def assign(self, settings: Settings) -> list[Assignment]:
        return [Assignment(self.place.at(*path), value) for path, value in settings.items()]


class Parameters(Layer):
    """An Argo CD Application's `helm.parameters`, where every value is text."""

    @property
    def values(self) -> dict[str, Any]:
        trees = (as_tree({path: _as_helm_reads(entry.data)}) for path, entry in self._entries.items())
        return reduce(overlay, trees, {})

    def assign(self, settings: Settings) -> list[Assignment]:
        assignments, end = [], len(self.place.items())
        for path, value in settings.items():
            fields: dict[str, Any] = {"value": str(value)}
            if isinstance(value, str) and value and plain_scalar(value) != value:
                fields["forceString"] = True
            if entry := self._entries.get(path):
                assignments += [Assignment(entry.at(key), each) for key, each in fields.items()]
            else:
                assignments.append(Assignment(self.place.at(end), {"name": ".".join(map(str, path)), **fields}))
                end += 1
        return assignments

    @property
    def _entries(self) -> dict[FieldPath, FileLocation]:
        """The one that wins for each key: Helm applies those with `forceString` after the others."""
        ordered = sorted(self.place.items(), key=lambda each: bool(dig(each.data, "forceString")))
        return {tuple(str(dig(each.data, "name")).split(".")): each for each in ordered}


@dataclass(frozen=True)
class NewPatch(Layer):
    """A patch of a Flux HelmRelease that an overlay does not have yet."""

    sources: Sources
    overlay: Overlay
    release: Resource

    @property
    def values(self) -> dict[str, Any]:
        return {}

    def assign(self, settings: Settings) -> list[Assignment]:
        inside: Settings = {("spec", "values", *path): value for path, value in settings.items()}
        return [new_patch(self.sources, self.overlay, self.release, inside)]


VALUES_REFERENCE = re.compile(rb"\.Values\.([\w.]+)")


class Way(NamedTuple):
    assignments: list[Assignment]
    is_new_patch: bool


@dataclass(frozen=True)
class EditableRelease:
    sources: Sources
    source: HelmSource
    overrides: list[Layer]
    """A later one wins."""
    is_incomplete: bool
    """Some chart of the target could not be had, and asking for it again would only cost time."""

    @cached_property
    def layers(self) -> list[Layer]:
        chart = self.source.chart
        defaults = values_in(self.sources, [posixpath.join(chart, "values.yaml")] if isinstance(chart, str) else [])
        return [*defaults, *(each for each in self.overrides if each not in defaults)]

    @cached_property
    def values(self) -> dict[str, Any]:
        layered = [each.values for each in self.layers]
        if self.sources.sharing.owner_values:
            # What the owner's chart adds to the app's entry is written in no layer.
            layered.append(load_mapping(self.source.inline_values))
        return reduce(overlay, layered, _defaults(self._chart))

    def prefix_for(self, stand_in: Resource) -> FieldPath:
        """Where the values of a chart that was not rendered lie in this release's: at the top, or as a dependency's."""
        is_dependency = isinstance(self.source.chart, str) and stand_in.name in self.values
        return (stand_in.name,) if is_dependency else ()

    def keys_read_for(self, field: str) -> set[FieldPath]:
        """The values that the chart's templates mention on the lines that write a field."""
        line = re.compile(rb"^[ -]*%b:.*" % field.encode(), re.MULTILINE)
        lines = (
            each for path, text in self._chart.items() if path.startswith("templates/") for each in line.findall(text)
        )
        return {tuple(key.decode().split(".")) for each in lines for key in VALUES_REFERENCE.findall(each)}

    @cached_property
    def _chart(self) -> Files:
        chart, fetcher = self.source.chart, OFFLINE if self.is_incomplete else self.sources.catalog.fetcher
        with suppress(MergeopsError):
            if chart is not None:
                return next(filter(None, (each.chart_files(chart, fetcher) for each in self.sources.editors)), {})
        return {}


def releases_of(sources: Sources, rendered: Rendered) -> list[EditableRelease]:
    found = [release for editor in sources.editors for release in editor.releases()]
    is_incomplete = any(gap.release for gap in rendered.gaps)
    return [EditableRelease(sources, source, layers, is_incomplete) for source, layers in found]


def values_in(sources: Sources, paths: list[str]) -> list[Layer]:
    return [Values(each) for path in paths for each in sources.documents_in(path)]


def _defaults(chart: Files, folder: str = "") -> dict[str, Any]:
    """A chart's own values, over those of its subcharts."""
    with suppress(InputError):
        declared, own = (load_mapping(decode(chart.get(folder + name, b""))) for name in ("Chart.yaml", "values.yaml"))
        inherited = {
            str(dig(each, "alias") or dig(each, "name")): _defaults(chart, f"{folder}charts/{dig(each, 'name')}/")
            for _, each in items_at(declared, "dependencies")
        }
        return overlay(inherited, own)
    return {}


def ways_to_set(release: EditableRelease, settings: Settings) -> Iterator[Way]:
    """A key stays in the layer that sets it, if that is the target's own. Otherwise a later layer overrides it."""
    layers = release.layers
    own = [at for at, each in enumerate(layers) if release.sources.is_own(each.place.file)]
    setters = {path: _setter(layers, path) for path in settings}
    inherited = [path for path, at in setters.items() if at not in own]
    if not inherited:
        yield _way(layers, settings, setters)
    # Helm replaces a list whole, so one of its items cannot be overridden.
    if not any(isinstance(step, int) for path in settings for step in path):
        moving = inherited or list(settings)
        later = [at for at in own if at > max(setters[path] for path in moving)]
        for home in sorted(later, key=lambda at: _fitness(layers[at], at, moving), reverse=True):
            yield _way(layers, settings, setters | dict.fromkeys(moving, home))
    if inherited and layers:
        # The last resort, which holds only if no other target changes with it.
        yield _way(
            layers, settings, {path: at if at >= 0 else max(0, *setters.values()) for path, at in setters.items()}
        )


def app_entries(sources: Sources, source: HelmSource) -> Iterator[AppEntry]:
    """These are guesses, in the order in which Helm reads the files. Rendering decides."""
    target = sources.target
    names = {target.app, source.release, *([target.controller.name] if target.controller else [])}
    for file in sources.sharing.owner_values:
        for document in sources.documents_in(file):
            for entry, siblings in _named(document, names, MAX_DEPTH):
                yield from (AppEntry(each, siblings) for each in _passed_on(entry, siblings, source))


def _setter(layers: list[Layer], path: FieldPath) -> int:
    return max((at for at, each in enumerate(layers) if has(each.values, path)), default=-1)


def _fitness(layer: Layer, position: int, paths: list[FieldPath]) -> tuple[int, ...]:
    """Best is a layer that has the keys' parents, then the last values file, then the first that is in use."""
    parents = sum(has(layer.values, path[:depth]) for path in paths for depth in range(1, len(path)))
    is_file = not layer.place.path and not isinstance(layer, NewPatch)
    return parents, is_file, bool(layer.values), position if is_file else -position


def _way(layers: list[Layer], settings: Settings, homes: Mapping[FieldPath, int]) -> Way:
    parts = {at: {path: settings[path] for path in homes if homes[path] == at} for at in homes.values()}
    assignments = [each for at, part in parts.items() for each in layers[at].assign(part)]
    return Way(assignments, any(isinstance(layers[at], NewPatch) for at in parts))


def _named(holder: FileLocation, names: set[str], depth: int) -> Iterator[tuple[FileLocation, list[FileLocation]]]:
    members = [each for each in holder.items() if isinstance(each.data, dict | list)]
    for member in members:
        if isinstance(member.data, dict) and str(member.data.get("name") or member.path[-1]) in names:
            yield member, [each for each in members if each != member]
        elif depth > 1:
            yield from _named(member, names, depth - 1)


def _passed_on(entry: FileLocation, siblings: list[FileLocation], source: HelmSource) -> Iterator[FileLocation]:
    """Yield each mapping whose values all arrive in the Application, and each that only the other apps have."""
    arrived = load_mapping(source.inline_values)
    keys = (key for each in (entry, *siblings) for (key,), value in items_at(each.data) if isinstance(value, dict))
    for key in dict.fromkeys(keys):
        if written := entry.data.get(key):
            if isinstance(written, dict) and all(dig(arrived, *path) == value for path, value in leaves(written)):
                yield entry.at(key)
        elif "values" in str(key).lower():
            yield entry.at(key)


def _as_helm_reads(parameter: Any) -> Any:
    value = dig(parameter, "value")
    is_number = re.fullmatch("0|[1-9][0-9]*", str(value)) and not dig(parameter, "forceString")
    return int(value) if is_number else value
