"""Where a HelmRelease takes its values from, and which edits Flux would not pick up or would override."""

import posixpath
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mergeops.apps.edit.overlays import overlays_for
from mergeops.apps.edit.places import Assignment, Editor, FileLocation, Layer, Sources
from mergeops.apps.edit.releases import NewPatch, Values, values_in
from mergeops.apps.edit.text.data import Settings
from mergeops.apps.edit.workload_fields import Slot
from mergeops.apps.render.rendered import CONTENT_HASH
from mergeops.apps.source_lines import as_written
from mergeops.apps.targets import HelmSource
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath, Resource, dig, items_at, leaves
from mergeops.integrations.flux.render.artifacts import Find
from mergeops.integrations.flux.render.objects import FluxObjects
from mergeops.integrations.flux.render.releases import release_name, version_bound_files
from mergeops.integrations.flux.render.source import FluxSource
from mergeops.integrations.flux.render.values import set_in_place, settings_at, values_key, values_of
from mergeops.repo.snapshot import is_within


@dataclass(frozen=True)
class TargetPath(Layer):
    """One key of a ConfigMap, which sets one value."""

    reference: Any
    prefix: str = ""
    """`key=`, if the place is one of a generator's literals."""

    @property
    def values(self) -> dict[str, Any]:
        values: dict[str, Any] = {}
        text = str(self.place.data).removeprefix(self.prefix)
        with suppress(InputError):
            for path, value in settings_at(self.reference["targetPath"], text, is_literal=self._is_literal):
                set_in_place(values, path, value)
        return values

    def assign(self, settings: Settings) -> list[Assignment]:
        own: set[FieldPath] = {path for path, _ in leaves(self.values)}
        return [
            Assignment(self.place, self.prefix + as_written(value)) for path, value in settings.items() if path in own
        ]

    @property
    def _is_literal(self) -> bool:
        return bool(self.reference.get("literal"))


class FluxEditor(Editor):
    def __init__(self, sources: Sources) -> None:
        super().__init__(sources)
        objects, rendered = sources.catalog.layout.shared(FluxObjects), sources.catalog.rendered(sources.target)
        self._releases = objects.releases(sources.target, rendered.resources)
        self.frozen_files = {path for release in self._releases for path in version_bound_files(release)}

    def releases(self) -> Iterator[tuple[HelmSource, list[Layer]]]:
        for release in self._releases:
            chart = release.chart
            files = chart.values_files if isinstance(chart.location, str) else []
            source = HelmSource(chart.location, release_name(release.resource), tuple(files))
            yield source, [*values_in(self.sources, files), *_layers(self.sources, release.resource, release.find)]

    def holds_back(self, paths: Collection[str]) -> bool:
        """Whether any of the files, old or new, is part of a chart that Flux builds only for a new version."""
        bound = [each.chart.location for each in self._releases if each.chart.is_rebuilt_only_for_a_new_version]
        is_template = any(is_within(path, f"{chart}/templates") for path in paths for chart in bound)
        return is_template or not self.frozen_files.isdisjoint(paths)

    def obstacle(self, slot: Slot) -> str | None:
        """With no chart to render, a post-renderer that mentions the field may win over any value."""
        if slot.is_rendered:
            return None
        field = "replicas" if "replica" in str(slot.steps[-1]).lower() else "image"
        for release in (each for each in self._releases if release_name(each.resource) == slot.resource.name):
            for _, entry in items_at(release.spec, "postRenderers"):
                patches = (str(dig(each, "patch")) for _, each in items_at(entry, "kustomize", "patches"))
                names = [str(dig(each, "name")) for _, each in items_at(entry, "kustomize", "images")]
                names_image = field == "image" and any(name.endswith(slot.image.name) for name in names)
                if names_image or any(re.search(rf"\b{field}\b", patch) for patch in patches):
                    return (
                        f"A post-renderer of {release.resource.label} sets `{field}`, and its chart was not rendered, "
                        "so nothing tells which place wins."
                    )
        return None

    def warnings(self) -> Iterator[str]:
        artifacts = [each.artifact for each in self.sources.target.sources if isinstance(each, FluxSource)]
        of_charts = (each.chart.artifact for each in self._releases)
        artifacts += [each for each in of_charts if each and each.place != "elsewhere"]
        for each in (each for each in artifacts if each.is_pinned):
            yield f"{each.label} is {each.address}, so Flux sees an edit to its files only once that includes it."


def _layers(sources: Sources, release: Resource, find: Find) -> list[Layer]:
    """A later one wins. A `targetPath` comes last where its value is the one that the release ends up with."""
    referenced = [
        each for _, entry in items_at(release.body, "spec", "valuesFrom") for each in _referenced(sources, entry)
    ]
    winning = [each for each in referenced if isinstance(each, TargetPath) and _wins(release, find, each)]
    return [
        *(each for each in referenced if each not in winning),
        *(Values(each.at("spec", "values")) for each in sources.definitions_of(release)),
        *(NewPatch(each.place, sources, each, release) for each in overlays_for(sources, release)),
        *winning,
    ]


def _wins(release: Resource, find: Find, layer: Layer) -> bool:
    merged = values_of(release, find).merged
    return all(dig(merged, *path) == value for path, value in leaves(layer.values))


def _referenced(sources: Sources, reference: Any) -> Iterator[Layer]:
    """In a ConfigMap of `valuesFrom`, whether written out or generated."""
    if dig(reference, "kind") != "ConfigMap":
        return
    name, key = CONTENT_HASH.sub("", str(dig(reference, "name"))), values_key(reference)
    written = sources.definitions_of(Resource("kubernetes", "ConfigMap", name, {}))
    places = [each.at("data", key) for each in written if dig(each.data, "data", key)]
    generators = [each for holder in sources.kustomizations for each in holder.items("configMapGenerator")]
    generators = [each for each in generators if str(dig(each.data, "name")) in name]
    if not dig(reference, "targetPath"):
        yield from map(Values, [*places, *_generator_files(sources, generators, key)])
        return
    yield from (TargetPath(each, reference) for each in places)
    literals = (each for generator in generators for each in generator.items("literals"))
    yield from (TargetPath(each, reference, f"{key}=") for each in literals if str(each.data).startswith(f"{key}="))


def _generator_files(sources: Sources, generators: list[FileLocation], key: str) -> Iterator[FileLocation]:
    for entry in (each for generator in generators for each in generator.items("files")):
        given, _, path = str(entry.data).rpartition("=")
        if key == (given or posixpath.basename(path)):
            yield from sources.documents_in(posixpath.join(posixpath.dirname(entry.file), path))
