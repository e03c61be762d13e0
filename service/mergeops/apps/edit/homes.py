"""Decides in which layer of a release's values a key is written."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mergeops.apps.edit.layers import NewPatch
from mergeops.apps.edit.places import Assignment, Layer
from mergeops.apps.edit.releases import Release
from mergeops.apps.edit.text.data import Settings, has
from mergeops.core.resources import FieldPath


class Way(NamedTuple):
    assignments: list[Assignment]
    is_new_patch: bool


def ways_to_set(release: Release, settings: Settings) -> Iterator[Way]:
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
