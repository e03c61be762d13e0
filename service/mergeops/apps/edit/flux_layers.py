"""The places from which a Flux HelmRelease takes its values."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mergeops.apps.edit.layers import Layer, NewPatch, Values
from mergeops.apps.edit.overlays import overlays_for
from mergeops.apps.edit.places import Assignment, Place, Sources
from mergeops.apps.edit.text.data import Settings
from mergeops.apps.render.rendered import CONTENT_HASH
from mergeops.apps.source_lines import as_written
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath, Resource, dig, items_at, leaves
from mergeops.integrations.flux.render.target_paths import set_in_place, settings_at
from mergeops.integrations.flux.render.values import values_key, values_of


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


def release_layers(sources: Sources, release: Resource) -> list[Layer]:
    """A later one wins. A `targetPath` comes last where its value is the one that the release ends up with."""
    referenced = [
        each for _, entry in items_at(release.body, "spec", "valuesFrom") for each in _referenced(sources, entry)
    ]
    winning = [each for each in referenced if isinstance(each, TargetPath) and _wins(sources, release, each)]
    return [
        *(each for each in referenced if each not in winning),
        *(Values(each.at("spec", "values")) for each in sources.definitions_of(release)),
        *(NewPatch(each.place, sources, each, release) for each in overlays_for(sources, release)),
        *winning,
    ]


def _wins(sources: Sources, release: Resource, layer: Layer) -> bool:
    find = next(each.find for each in sources.flux_releases if each.resource is release)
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


def _generator_files(sources: Sources, generators: list[Place], key: str) -> Iterator[Place]:
    for entry in (each for generator in generators for each in generator.items("files")):
        given, _, path = str(entry.data).rpartition("=")
        if key == (given or posixpath.basename(path)):
            yield from sources.documents_in(posixpath.join(posixpath.dirname(entry.file), path))
