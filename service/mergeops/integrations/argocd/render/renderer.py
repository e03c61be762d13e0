"""Renders an Application's sources, and keeps the objects that it really applies."""

from collections.abc import Collection, Hashable, Iterable

from mergeops.apps.render.rendered import Rendered
from mergeops.apps.render.renderer import Renderer, renderer_named
from mergeops.apps.targets import ManifestSource, Source
from mergeops.apps.tree import Tree
from mergeops.core.resources import Resource, dig
from mergeops.integrations.argocd.render.directories import documents_of
from mergeops.integrations.kubernetes.render import render_manifests

TEST_HOOKS = frozenset({"test", "test-success", "test-failure"})


def render_source(tree: Tree, source: Source, namespace: str | None, hosts: Collection[str]) -> Rendered:
    """For a chart or a kustomization, all that Argo CD does differently is already in the source."""
    if isinstance(source, ManifestSource):
        return render_manifests(tree, source, namespace, hosts, documents_of)
    return renderer_named(source.kind).render(tree, source, namespace, hosts)


def applied_objects(resources: Iterable[Resource]) -> list[Resource]:
    """Of two objects with the same identity the last wins, and a Helm test is never run."""
    by_identity: dict[Hashable, Resource] = {}
    for each in resources:
        # `identity` lacks the hash that Kustomize gives a generated object, and all `generateName` objects count.
        name = dig(each.body, "metadata", "name") if each.family == "kubernetes" else None
        by_identity[(each.identity, str(name)) if name else each] = each
    return [each for each in by_identity.values() if not _is_only_a_test(each)]


def _is_only_a_test(resource: Resource) -> bool:
    annotations = dig(resource.body, "metadata", "annotations")
    hooks = {each.strip() for each in str(dig(annotations, "helm.sh/hook")).split(",")}
    return hooks <= TEST_HOOKS and not dig(annotations, "argocd.argoproj.io/hook")


RENDERER = Renderer(render_source, applied_objects)
