"""Overrides what a Kustomize target inherits: in its overlay, or failing that in its controller's object."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass

from mergeops.apps.edit.places import Assignment, FileLocation, Sources
from mergeops.apps.edit.text.data import NestedYaml, Settings, as_tree
from mergeops.apps.edit.text.yaml_spelling import Indentation
from mergeops.apps.targets import KustomizeSource
from mergeops.apps.tree import from_root
from mergeops.core.resources import Resource, dig


@dataclass(frozen=True)
class Overlay:
    place: FileLocation
    """The mapping that holds `images`, `replicas` and `patches`."""
    owner: str
    """`kustomize`, or the controller whose object it is in."""


def overlays_for(sources: Sources, resource: Resource) -> Iterator[Overlay]:
    """The most fitting first: one that the clusters share, one in a folder named for the resource, the outermost."""
    if release := _release_that_installs(sources, resource):
        yield from _post_renderers(sources, release)
        return
    roots = {path for each in sources.target.sources if isinstance(each, KustomizeSource) for path in each.resources}
    own = {posixpath.dirname(each.file): each for each in sources.kustomizations if sources.is_own(each.file)}
    named = [folder for folder in own if resource.name in folder.split("/") and folder not in roots]
    outermost = sorted(roots & own.keys())
    included = [folder for root in outermost for folder in _included_by(own[root]) if folder in own]
    shared = [folder for folder in included if own[folder].file in sources.sharing.with_peers]
    yield from (Overlay(own[folder], "kustomize") for folder in dict.fromkeys((*shared, *named, *outermost)))
    # What lies in another repository can be overridden only by its controller's object.
    is_fetched = any(each.when_fetched for each in sources.target.sources)
    if (roots or is_fetched) and sources.declaration and sources.target.delivery == "flux":
        yield Overlay(sources.declaration, "flux")
    for declared in sources.argocd_sources():
        is_remote_folder = is_fetched and dig(declared.data, "path") and not dig(declared.data, "helm")
        if is_remote_folder or from_root(dig(declared.data, "path")) in roots:
            yield Overlay(declared.at("kustomize"), "argocd")
    for source in (each for each in sources.target.sources if isinstance(each, KustomizeSource)):
        yield from (Overlay(each.at("kustomize"), "argocd") for each in sources.override_documents(source))


def _included_by(kustomization: FileLocation) -> list[str]:
    folder = posixpath.dirname(kustomization.file)
    entries = (each.data for key in ("resources", "bases") for each in kustomization.items(key))
    return [posixpath.normpath(posixpath.join(folder, str(each))) for each in entries]


def _release_that_installs(sources: Sources, resource: Resource) -> Resource | None:
    rendered = sources.catalog.rendered(sources.target)
    installer = rendered.installed_by.get(resource.identity)
    return next((each for each in rendered.resources if each.identity == installer), None)


def _post_renderers(sources: Sources, release: Resource) -> Iterator[Overlay]:
    """No kustomization sees what a HelmRelease installs. Its last post-renderer does, and wins over all else."""
    for definition in reversed(list(sources.definitions_of(release))):
        for last in definition.items("spec", "postRenderers")[-1:]:
            yield Overlay(last.at("kustomize"), "flux")


def new_patch(sources: Sources, overlay: Overlay, resource: Resource, settings: Settings) -> Assignment:
    name = written_name(sources, resource)
    header = {"apiVersion": resource.body["apiVersion"], "kind": resource.kind, "metadata": {"name": name}}
    patch = NestedYaml("".join(f"{line}\n" for line in Indentation().block(header | as_tree(settings))))
    entry = {"target": {"kind": resource.kind, "name": name}, "patch": patch}
    return Assignment(overlay.place.after_last("patches"), entry)


def written_name(sources: Sources, resource: Resource) -> str:
    """Before any prefix or suffix, which is how an overlay refers to it."""
    names = (dig(each.data, "metadata", "name") for each in sources.definitions_of(resource) if not each.path)
    return max(map(str, names), key=len, default=resource.name)
