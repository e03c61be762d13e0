"""Adds whole objects to a target, and changes those that it has. Every edit is proven by rendering it."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from mergeops.apps.diff import diff_resources
from mergeops.apps.edit.draft import MAX_EXPERIMENTS, Draft
from mergeops.apps.edit.overlays import new_patch, overlays_for
from mergeops.apps.edit.paths import real_path
from mergeops.apps.edit.places import Assignment, FileLocation
from mergeops.apps.edit.releases import EditableRelease, releases_of, ways_to_set
from mergeops.apps.edit.text.data import Settings, opened
from mergeops.apps.edit.text.yaml_spelling import Indentation
from mergeops.apps.edit.workload_fields import BY_HAND
from mergeops.apps.merge_patch import merge_patched, patch_between
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import KustomizeSource, ManifestSource
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import FieldPath, Resource, dig, leaves
from mergeops.kube.pod_specs import TEMPLATE, pod_spec_path

KEY = "podAnnotations"

Files = dict[str, bytes]

# The values through which charts take objects of the user's own.
EXTRA_OBJECTS = ("extraObjects", "extraManifests", "extraDeploy", "extraResources")
EXTRA_OBJECTS_TEMPLATE = b"{{- range .Values.extraObjects }}\n---\n{{ toYaml . }}\n{{- end }}\n"

Object = dict[str, Any]


def objects_of(draft: Draft, *kinds: str) -> list[Resource]:
    return [each for each in draft.rendered.resources if each.family == "kubernetes" and each.kind in kinds]


def one_object(draft: Draft, kind: str, name: str | None = None) -> Resource:
    """With no name, the only one of its kind, or the one that is named after the app."""
    found = objects_of(draft, kind)
    named = [each for each in found if each.name == (name or draft.target.app)]
    if len(chosen := named or ([] if name else found)) == 1:
        return chosen[0]
    if not found:
        raise InputError(f"{draft.target.label} has no {kind}.")
    problem = f"has no {kind} called {name}" if name else f"has more than one {kind}"
    raise ChoiceNeededError(f"{draft.target.label} {problem}. Which do you mean?", [each.name for each in found])


def with_object(draft: Draft, body: Object) -> Draft:
    """Adds it, or makes the one of that name like it. Labels and annotations that it has already are kept."""
    kind, name = body["kind"], body["metadata"]["name"]
    if existing := _find(draft.rendered, kind, name):
        wanted = body | {"metadata": merge_patched(existing.body["metadata"], body["metadata"])}
        return with_patch(draft, existing, patch_between(existing.body, wanted))
    problem = f"{draft.target.label} has no place of its own where {kind}/{name} renders as written."
    return _first_proven(draft, ways_to_add(draft, body), kind, name, lambda now: _holds(now, body), problem)


def with_patch(draft: Draft, resource: Resource, patch: Object) -> Draft:
    """A merge patch of a rendered object."""
    wanted = merge_patched(resource.body, patch)
    if wanted == resource.body:
        return draft
    problem = f"{resource.kind}/{resource.name} comes from a template, or from a file that other apps share."
    ways = ways_to_patch(draft, resource, patch)
    return _first_proven(draft, ways, resource.kind, resource.name, lambda now: now == wanted, problem)


def _first_proven(
    draft: Draft, ways: Iterator[dict[str, bytes]], kind: str, name: str, is_right: Callable[[Object], bool], why: str
) -> Draft:
    for files in filter(None, ways):
        edited = draft.with_files(files)
        if not edited or edited.rendered.error or not (now := _find(edited.rendered, kind, name)):
            continue
        changed = (each.resource for each in diff_resources(draft.rendered.resources, edited.rendered.resources))
        is_alone = all(each.identity == now.identity for each in changed)
        if is_right(now.body) and is_alone and not edited.others_changed():
            return edited
    raise InputError(f"{why} {BY_HAND}")


def _find(rendered: Rendered, kind: str, name: str) -> Resource | None:
    return next((each for each in rendered.resources if (each.kind, each.name) == (kind, name)), None)


def _holds(rendered: Any, written: Any) -> bool:
    """An overlay may add to it, such as labels and a namespace."""
    if isinstance(written, dict):
        return isinstance(rendered, dict) and all(_holds(rendered.get(key), each) for key, each in written.items())
    if isinstance(written, list):
        return isinstance(rendered, list) and len(rendered) == len(written) and all(map(_holds, rendered, written))
    return bool(rendered == written)


def ways_to_add(draft: Draft, body: dict[str, Any]) -> Iterator[Files]:
    yield from _in_kustomization(draft, body)
    for source in draft.target.sources:
        if isinstance(source, ManifestSource | KustomizeSource):
            listed = source.paths if isinstance(source, ManifestSource) else source.resources
            folders = Counter(posixpath.dirname(each) for each in listed if each in draft.catalog.tree.files)
            yield from ({_new_path(draft, folder, body): _manifest(body)} for folder, _ in folders.most_common(1))
    for release in releases_of(draft.sources, draft.rendered):
        yield from _in_release(draft, release, body)


def ways_to_patch(draft: Draft, resource: Resource, patch: dict[str, Any]) -> Iterator[Files]:
    sources = draft.sources
    embedded = (each for document in sources.documents for each in _embedded(document, resource))
    for place in reversed([*sources.definitions_of(resource), *embedded]):
        if sources.is_own(place.file):
            yield draft.written(_assignments(place, merge_patched(place.data, patch)))
    settings: Settings = {(key,): each for key, each in patch.items()}
    for overlay in overlays_for(sources, resource):
        yield draft.written([new_patch(sources, overlay, resource, settings)])


def _in_kustomization(draft: Draft, body: dict[str, Any]) -> Iterator[Files]:
    roots = {path for each in draft.target.sources if isinstance(each, KustomizeSource) for path in each.resources}
    for place in draft.sources.kustomizations:
        if (folder := posixpath.dirname(place.file)) in roots:
            prefix, suffix = (str(dig(place.data, key) or "") for key in ("namePrefix", "nameSuffix"))
            name = body["metadata"]["name"].removeprefix(prefix).removesuffix(suffix)
            written = body | {"metadata": body["metadata"] | {"name": name}}
            path = _new_path(draft, folder, written)
            if listed := draft.written([Assignment(place.after_last("resources"), posixpath.basename(path))]):
                yield listed | {path: _manifest(written)}


def _in_release(draft: Draft, release: EditableRelease, body: dict[str, Any]) -> Iterator[Files]:
    keys = [key for key in EXTRA_OBJECTS if key in release.values]
    for key in keys:
        yield from _in_values(draft, release, key, body)
    if isinstance(chart := release.source.chart, str) and not keys:
        templates = posixpath.join(chart, "templates")
        # Helm would run whatever stands between double braces.
        if b"{{" not in (manifest := _manifest(body)):
            yield {_new_path(draft, templates, body): manifest}
        hook = {real_path(draft.catalog.tree, f"{templates}/extra-objects.yaml"): EXTRA_OBJECTS_TEMPLATE}
        if hook.keys().isdisjoint(draft.catalog.tree.files):
            yield from (hook | each for each in _in_values(draft, release, EXTRA_OBJECTS[0], body) if each)


def _in_values(draft: Draft, release: EditableRelease, key: str, body: dict[str, Any]) -> Iterator[Files]:
    listed = release.values.get(key) or []
    if not isinstance(listed, list):
        return
    for layer in release.layers:
        if listed and layer.values.get(key) == listed and draft.sources.is_own(layer.place.file):
            yield draft.written(layer.assign({(key, len(listed)): body}))
    yield from (draft.written(way.assignments) for way in ways_to_set(release, {(key,): [*listed, body]}))


def _embedded(place: FileLocation, resource: Resource) -> Iterator[FileLocation]:
    """Where it stands among a chart's extra objects."""
    data = opened(place.data)
    for key, member in data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ():
        if key in EXTRA_OBJECTS:
            names = {each: (dig(each.data, "kind"), dig(each.data, "metadata", "name")) for each in place.items(key)}
            yield from (each for each, name in names.items() if name == (resource.kind, resource.name))
        elif isinstance(member, dict | list) or key == "values":
            yield from _embedded(place.at(key), resource)


def _assignments(place: FileLocation, wanted: Any) -> Iterator[Assignment]:
    """The smallest that turn what is there into what is wanted, so that comments around them stay."""
    old = place.data
    if old and isinstance(old, dict) and isinstance(wanted, dict) and old.keys() <= wanted.keys():
        yield from (each for key, member in wanted.items() for each in _assignments(place.at(key), member))
    elif old and isinstance(old, list) and isinstance(wanted, list) and len(old) <= len(wanted):
        yield from (each for at, member in enumerate(wanted) for each in _assignments(place.at(at), member))
    elif old != wanted:
        yield Assignment(place, wanted)


def _new_path(draft: Draft, folder: str, body: dict[str, Any]) -> str:
    tree, stem = draft.catalog.tree, f"{body['metadata']['name']}-{body['kind']}".lower()
    suffix = ".yml" if all(each.endswith(".yml") for each in tree.folders.get(folder) or [""]) else ".yaml"
    paths = (real_path(tree, posixpath.join(folder, f"{stem}{f'-{n}' if n > 1 else ''}{suffix}")) for n in range(1, 99))
    return next(path for path in paths if path not in tree.files)


def _manifest(body: dict[str, Any]) -> bytes:
    return "".join(f"{line}\n" for line in Indentation().block(body)).encode()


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
    draft: Draft, release: EditableRelease, workload: Resource, annotations: Mapping[str, str]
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
