"""Expands an ApplicationSet whose git generator reads another repository, once a change reaches that set.

Its rendering is the Applications that it generates, and a comparison follows those as it does any in fetched files.
"""

import json
from dataclasses import dataclass, field
from typing import Any

from mergeops.apps.catalog.declarations import text_at
from mergeops.apps.render.remote_files import RemoteFiles, shown_address
from mergeops.apps.render.rendered import Gap, Rendered, as_resources
from mergeops.apps.render.renderer import Renderer
from mergeops.apps.targets import Source
from mergeops.apps.tree import Mount, Tree
from mergeops.core.errors import InputError
from mergeops.integrations.argocd.render.application_sets import expand
from mergeops.integrations.argocd.render.caveats import field_gaps
from mergeops.integrations.argocd.render.clusters import Cluster
from mergeops.remote.fetcher import Fetcher

ASSUMED_CLUSTERS = (
    "It was expanded for clusters that it may not select. List them under `argocd_clusters` in the config."
)


@dataclass(frozen=True)
class FetchedSet(Source):
    kind = "argocd-set"

    body: str
    """The ApplicationSet, as JSON."""
    clusters: tuple[Cluster, ...] = field(hash=False)


def render_set(tree: Tree, source: FetchedSet, namespace: str | None, fetcher: Fetcher) -> Rendered:
    """Raises UnfetchedError if a repository cannot be had."""
    body, remote = json.loads(source.body), RemoteFiles(fetcher)

    def files_of(git: Any) -> Tree:
        address, revision = text_at(git, "repoURL") or "", text_at(git, "revision") or ""
        return tree.of(Mount(shown_address(address, revision), remote.repository(address, revision), address=address))

    try:
        applications, left_out = expand(tree, body, source.clusters, files_of)
    except InputError as error:
        return Rendered(
            gaps=[Gap(f"The ApplicationSet {text_at(body, 'metadata', 'name')} was not expanded: {error}.")]
        )
    gaps = [Gap(each.reason) for each in field_gaps(body, "set")]
    gaps += [Gap(ASSUMED_CLUSTERS)] if left_out or any(each.is_assumed for each in applications) else []
    return Rendered(as_resources((each.body for each in applications), None), gaps, fetched=remote.fetched)


RENDERER = Renderer(render_set)
