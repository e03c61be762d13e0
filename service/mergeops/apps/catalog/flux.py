"""Targets from Flux Kustomizations."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from mergeops.apps.catalog import naming
from mergeops.apps.catalog.declarations import Declaration, text_at
from mergeops.apps.flux.kustomizations import kustomization_sources
from mergeops.apps.flux.objects import FluxObjects
from mergeops.apps.targets import Controller, Target
from mergeops.apps.tree import Tree
from mergeops.core.environments import Environments


def flux_targets(
    tree: Tree, declarations: Sequence[Declaration], objects: FluxObjects, environments: Environments
) -> Iterator[Target]:
    for each in (each for each in declarations if each.kind == "Kustomization"):
        spec = each.body.get("spec")
        found, cluster = kustomization_sources(tree, each, objects), _cluster(each)
        folder = found.folder
        namespace = text_at(spec, "targetNamespace")
        environment = naming.environment_of(environments, folder or "", [each.name, cluster, namespace])
        yield Target(
            app=naming.without_environment(each.name, environment, environments),
            environment=environment,
            sources=found.sources,
            cluster=cluster,
            namespace=namespace,
            delivery="flux",
            controller=Controller(each.name, text_at(each.body, "metadata", "namespace"), auto_sync=True),
            defined_by=each.files | found.files,
        )


def _cluster(kustomization: Declaration) -> str | None:
    parts = kustomization.home.split("/")[:-1]
    return next((name for parent, name in pairwise(parts) if parent == "clusters"), None)
