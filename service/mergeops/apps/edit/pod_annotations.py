"""Annotates a workload's pods: in its manifest, in an overlay, or through its chart's `podAnnotations`."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from mergeops.apps.diff import diff_resources
from mergeops.apps.edit.choice import BY_HAND
from mergeops.apps.edit.draft import MAX_EXPERIMENTS, Draft
from mergeops.apps.edit.homes import ways_to_set
from mergeops.apps.edit.objects import with_patch
from mergeops.apps.edit.releases import Release, releases_of
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath, Resource, dig, leaves
from mergeops.kube.pod_specs import TEMPLATE, pod_spec_path

KEY = "podAnnotations"


def with_pod_annotations(draft: Draft, workload: Resource, annotations: Mapping[str, str]) -> Draft:
    path = (*(pod_spec_path(workload) or TEMPLATE)[:-1], "metadata", "annotations")

    def is_annotated(resource: Resource) -> bool:
        return all(dig(resource.body, *path, key) == value for key, value in annotations.items())

    if is_annotated(workload):
        return draft
    patch: Any = dict(annotations)
    for step in reversed(path):
        patch = {step: patch}
    if not (releases := releases_of(draft.sources, draft.rendered)):
        return with_patch(draft, workload, patch)
    for edited in (each for release in releases for each in _through_values(draft, release, workload, annotations)):
        changed = [each.after for each in diff_resources(draft.rendered.resources, edited.rendered.resources)]
        is_right = all(each and each.identity == workload.identity and is_annotated(each) for each in changed)
        if changed and is_right and not edited.others_changed():
            return edited
    with suppress(InputError):
        return with_patch(draft, workload, patch)
    raise InputError(f"The chart has no `{KEY}` value that annotates the pods of {workload.label} alone. {BY_HAND}")


def _through_values(
    draft: Draft, release: Release, workload: Resource, annotations: Mapping[str, str]
) -> Iterator[Draft]:
    """Those of a part that the workload is named after come first."""
    declared = (path[: path.index(KEY) + 1] for path, _ in leaves(release.values) if KEY in path)
    homes: list[FieldPath] = list(dict.fromkeys([(KEY,), *declared]))
    homes.sort(key=lambda home: not any(str(step).lower() in workload.name for step in home[:-1]))
    for home in homes[:MAX_EXPERIMENTS]:
        for way in ways_to_set(release, {(*home, key): value for key, value in annotations.items()}):
            edited = draft.with_files(files) if (files := draft.written(way.assignments)) else None
            if edited and not edited.rendered.error:
                yield edited
