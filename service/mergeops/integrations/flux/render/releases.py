"""A Flux HelmRelease, read as the Helm release that the controller would install."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mergeops.apps.catalog.declarations import is_release
from mergeops.apps.tree import Tree
from mergeops.core.caching import cached_property
from mergeops.core.resources import Resource, dig
from mergeops.integrations.flux.render.charts import Chart, chart_of
from mergeops.integrations.flux.render.referents import Referent, pick, referents_in
from mergeops.integrations.flux.render.source import ReleaseInputs

MAX_NAME_CHARS = 53
NAME_HASH_CHARS = 12


def release_name(release: Resource) -> str:
    target_namespace = dig(release.body, "spec", "targetNamespace")
    default = f"{target_namespace}-{release.name}" if target_namespace else release.name
    name = str(dig(release.body, "spec", "releaseName") or default)
    if len(name) <= MAX_NAME_CHARS:
        return name
    digest = hashlib.sha256(name.encode()).hexdigest()[:NAME_HASH_CHARS]
    return f"{name[: MAX_NAME_CHARS - NAME_HASH_CHARS - 1]}-{digest}"


def release_namespace(release: Resource) -> str | None:
    return str(dig(release.body, "spec", "targetNamespace") or "") or release.namespace


def storage_namespace(release: Resource) -> str | None:
    """Where Helm keeps the release's history."""
    return str(dig(release.body, "spec", "storageNamespace") or "") or release.namespace


@dataclass(frozen=True)
class HelmRelease:
    tree: Tree
    resource: Resource
    inputs: ReleaseInputs
    """Its referents start with the objects that are rendered beside it."""

    @property
    def spec(self) -> Any:
        return self.resource.body.get("spec")

    @cached_property
    def chart(self) -> Chart:
        return chart_of(self.tree, self.resource, self.find, self.inputs)

    def find(self, kind: str, name: str, namespace: str | None) -> Referent | None:
        return pick(self.inputs.referents, kind, name, namespace)


def releases_among(tree: Tree, resources: Sequence[Resource], inputs: Iterable[ReleaseInputs]) -> list[HelmRelease]:
    """`inputs` are those of each source of the target, and are read only if it has a HelmRelease."""
    releases = [each for each in resources if is_release(each.body)]
    if not releases:
        return []
    foreseen = list(inputs)
    objects = (each for each in resources if each.family == "kubernetes")
    beside = [replace(referent, namespace=each.namespace) for each in objects for referent in referents_in(each.body)]
    together = ReleaseInputs(
        referents=(*beside, *(referent for each in foreseen for referent in each.referents)),
        chart_paths=frozenset(path for each in foreseen for path in each.chart_paths),
        repository=foreseen[0].repository,
    )
    return [HelmRelease(tree, each, together) for each in releases]
