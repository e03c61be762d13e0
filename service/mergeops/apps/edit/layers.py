"""The places from which a Helm release takes its values."""

import re
from dataclasses import dataclass
from functools import reduce
from typing import Any

from mergeops.apps.documents import overlay, plain_scalar
from mergeops.apps.edit.overlays import Overlay, new_patch
from mergeops.apps.edit.places import Assignment, Layer, Place, Sources
from mergeops.apps.edit.text.data import Settings, as_tree, opened
from mergeops.core.resources import FieldPath, Resource, dig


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
    def _entries(self) -> dict[FieldPath, Place]:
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


def _as_helm_reads(parameter: Any) -> Any:
    value = dig(parameter, "value")
    is_number = re.fullmatch("0|[1-9][0-9]*", str(value)) and not dig(parameter, "forceString")
    return int(value) if is_number else value
