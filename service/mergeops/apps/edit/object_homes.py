"""The ways in which a whole object, or a patch of one, can be written in a target's layout, the most natural first."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from typing import Any

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.homes import ways_to_set
from mergeops.apps.edit.overlays import new_patch, overlays_for
from mergeops.apps.edit.paths import real_path
from mergeops.apps.edit.places import Assignment, Place
from mergeops.apps.edit.releases import Release, releases_of
from mergeops.apps.edit.text.data import Settings, opened
from mergeops.apps.edit.text.yaml_spelling import Indentation
from mergeops.apps.merge_patch import merge_patched
from mergeops.apps.targets import KustomizeSource, ManifestSource
from mergeops.core.resources import Resource, dig

Files = dict[str, bytes]

# The values through which charts take objects of the user's own.
EXTRA_OBJECTS = ("extraObjects", "extraManifests", "extraDeploy", "extraResources")
EXTRA_OBJECTS_TEMPLATE = b"{{- range .Values.extraObjects }}\n---\n{{ toYaml . }}\n{{- end }}\n"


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


def _in_release(draft: Draft, release: Release, body: dict[str, Any]) -> Iterator[Files]:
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


def _in_values(draft: Draft, release: Release, key: str, body: dict[str, Any]) -> Iterator[Files]:
    listed = release.values.get(key) or []
    if not isinstance(listed, list):
        return
    for layer in release.layers:
        if listed and layer.values.get(key) == listed and draft.sources.is_own(layer.place.file):
            yield draft.written(layer.assign({(key, len(listed)): body}))
    yield from (draft.written(way.assignments) for way in ways_to_set(release, {(key,): [*listed, body]}))


def _embedded(place: Place, resource: Resource) -> Iterator[Place]:
    """Where it stands among a chart's extra objects."""
    data = opened(place.data)
    for key, member in data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ():
        if key in EXTRA_OBJECTS:
            names = {each: (dig(each.data, "kind"), dig(each.data, "metadata", "name")) for each in place.items(key)}
            yield from (each for each, name in names.items() if name == (resource.kind, resource.name))
        elif isinstance(member, dict | list) or key == "values":
            yield from _embedded(place.at(key), resource)


def _assignments(place: Place, wanted: Any) -> Iterator[Assignment]:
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
