"""The edits that render as wanted, but that Flux would not pick up or would override."""

import re
from collections.abc import Iterable, Iterator, Sequence

from mergeops.apps.edit.slots import Slot
from mergeops.apps.targets import Target
from mergeops.core.resources import dig, items_at
from mergeops.integrations.flux.render.rebuilds import version_bound_files
from mergeops.integrations.flux.render.releases import HelmRelease, release_name
from mergeops.integrations.flux.render.source import FluxSource
from mergeops.repo.snapshot import is_within


def is_held_back(releases: Sequence[HelmRelease], paths: Iterable[str]) -> bool:
    """Whether any of the files, old or new, is part of a chart that Flux builds only for a new version."""
    bound = [each for each in releases if each.chart.is_rebuilt_only_for_a_new_version]
    return any(
        path in version_bound_files(release) or is_within(path, f"{release.chart.location}/templates")
        for path in paths
        for release in bound
    )


def overriding_post_renderer(releases: Sequence[HelmRelease], slot: Slot) -> str | None:
    """With no chart to render, a post-renderer that mentions the field may win over any value."""
    if slot.is_rendered:
        return None
    field = "replicas" if "replica" in str(slot.steps[-1]).lower() else "image"
    for release in (each for each in releases if release_name(each.resource) == slot.resource.name):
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


def pinned_sources(target: Target, releases: Sequence[HelmRelease]) -> Iterator[str]:
    artifacts = [each.artifact for each in target.sources if isinstance(each, FluxSource)]
    artifacts += [
        each.chart.artifact for each in releases if each.chart.artifact and each.chart.artifact.place != "elsewhere"
    ]
    for artifact in (each for each in artifacts if each.is_pinned):
        yield f"{artifact.label} is {artifact.address}, so Flux sees an edit to its files only once that includes it."
