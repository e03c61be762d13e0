"""What Flux does to rendered objects: it drops hooks that it does not run, patches, and adds `commonMetadata`."""

import json
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from mergeops.apps.documents import overlay
from mergeops.apps.render.rendered import Gap, Rendered
from mergeops.apps.targets import KustomizeSource
from mergeops.apps.tree import Tree
from mergeops.core.resources import Resource, ResourceIdentity, dig, items_at
from mergeops.integrations.flux.render.folders import patches_and_images
from mergeops.integrations.flux.render.releases import HelmRelease, release_namespace
from mergeops.integrations.kustomize.render import render_kustomize
from mergeops.remote.fetcher import OFFLINE

TEST_EVENTS = frozenset({"test", "test-success"})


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
    return render_kustomize(tree, KustomizeSource(("release",)), release_namespace(release.resource), OFFLINE)


def _note_failure(release: HelmRelease, built: Rendered, rendered: Rendered) -> None:
    rendered.gaps += built.gaps
    if not built.error:
        return
    problem = f"A post-renderer of {release.resource.label} failed: {built.error}"
    if any(gap.release for gap in rendered.gaps):
        rendered.gaps.append(Gap(f"{problem}. It may patch a dependency that was not rendered, so check it yourself."))
    else:
        rendered.error = problem


def with_common_metadata(resource: Resource, common: Any) -> Resource:
    """It wins over the object's own labels and annotations, and reaches neither selectors nor pod templates."""
    added = {key: dig(common, key) for key in ("labels", "annotations") if dig(common, key)}
    if not added or resource.family != "kubernetes":
        return resource
    return replace(resource, body=overlay(resource.body, {"metadata": added}))


def is_hook(resource: Resource) -> bool:
    return bool(_events(resource))


def is_run(hook: Resource, spec: Any) -> bool:
    if _events(hook) - TEST_EVENTS:
        return not all(dig(spec, action, "disableHooks") for action in ("install", "upgrade"))
    filters = [each for _, each in items_at(spec, "test", "filters")]
    excluded = [dig(each, "name") for each in filters if dig(each, "exclude")]
    included = [dig(each, "name") for each in filters if not dig(each, "exclude")]
    return hook.name not in excluded and (not included or hook.name in included)


def _events(resource: Resource) -> set[str]:
    annotation = dig(resource.body, "metadata", "annotations", "helm.sh/hook")
    return {event.strip() for event in str(annotation).split(",")} if annotation else set()
