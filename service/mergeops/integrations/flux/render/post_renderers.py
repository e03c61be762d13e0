"""Runs a HelmRelease's `postRenderers` and `commonMetadata` over what Helm rendered."""

import json
from collections.abc import Collection
from typing import Any

from mergeops.apps.render.rendered import Gap, Rendered
from mergeops.apps.targets import KustomizeSource
from mergeops.apps.tree import Tree
from mergeops.core.resources import Resource, ResourceIdentity, dig, items_at
from mergeops.integrations.flux.render.common_metadata import with_common_metadata
from mergeops.integrations.flux.render.folders import patches_and_images
from mergeops.integrations.flux.render.hooks import is_hook
from mergeops.integrations.flux.render.releases import HelmRelease, release_namespace
from mergeops.integrations.kustomize.render import render_kustomize


def post_render(release: HelmRelease, rendered: Rendered, crds: Collection[ResourceIdentity]) -> None:
    """Changes `rendered` in place. The objects of a chart's `crds/` folders never pass through a post-renderer."""
    skips_hooks = dig(release.spec, "postRenderStrategy") == "nohooks"

    def is_exempt(resource: Resource) -> bool:
        return resource.family != "kubernetes" or resource.identity in crds or (skips_hooks and is_hook(resource))

    exempt = [each for each in rendered.resources if is_exempt(each)]
    objects = [each for each in rendered.resources if not is_exempt(each)]
    for _, entry in items_at(release.spec, "postRenderers"):
        edits = patches_and_images(dig(entry, "kustomize"))
        if not objects or not any(edits.values()):
            continue
        built = _kustomized(release, objects, edits)
        if built.error or built.gaps:
            _note_failure(release, built, rendered)
            return
        objects = built.resources
    common = dig(release.spec, "commonMetadata")
    rendered.resources = [*exempt, *(with_common_metadata(each, common) for each in objects)]


def _kustomized(release: HelmRelease, objects: list[Resource], edits: dict[str, Any]) -> Rendered:
    files = {
        "release/kustomization.yaml": json.dumps({"resources": ["objects.yaml"], **edits}, ensure_ascii=False),
        "release/objects.yaml": "\n---\n".join(json.dumps(each.body, ensure_ascii=False) for each in objects),
    }
    nothing_else = Tree(release.tree.snapshot, {})
    tree = nothing_else.edited({path: text.encode() for path, text in files.items()})
    return render_kustomize(tree, KustomizeSource(("release",)), release_namespace(release.resource), ())


def _note_failure(release: HelmRelease, built: Rendered, rendered: Rendered) -> None:
    rendered.gaps += built.gaps
    if not built.error:
        return
    problem = f"A post-renderer of {release.resource.label} failed: {built.error}"
    if any(gap.release for gap in rendered.gaps):
        rendered.gaps.append(Gap(f"{problem}. It may patch a dependency that was not rendered, so check it yourself."))
    else:
        rendered.error = problem
