"""Makes a target of each Flux Kustomization."""

from collections.abc import Sequence
from typing import Any

from mergeops.apps.catalog.declarations import Declaration, text_at
from mergeops.apps.catalog.finder import Finder
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.targets import NO_ENVIRONMENT, Controller, Target
from mergeops.apps.tree import Tree
from mergeops.core.resources import dig
from mergeops.integrations.flux.render.kustomizations import KustomizationReader
from mergeops.integrations.flux.render.objects import FluxObjects


class KustomizationFinder(Finder):
    def deployed_by(self, declarations: Sequence[Declaration]) -> list[TargetNode]:
        return [_node(self.tree, each, self.layout.shared(FluxObjects)) for each in declarations]


def _node(tree: Tree, kustomization: Declaration, objects: FluxObjects) -> TargetNode:
    spec = kustomization.body.get("spec")
    found = KustomizationReader(tree, kustomization, objects).sources()
    kubeconfig = dig(spec, "kubeConfig")
    remote = text_at(kubeconfig, "secretRef", "name") or text_at(kubeconfig, "configMapRef", "name")
    controller = Controller(
        kustomization.name,
        text_at(kustomization.body, "metadata", "namespace"),
        auto_sync=True,
        destination=remote and remote.removesuffix("-kubeconfig"),
        pruning="never" if dig(spec, "prune") is False else "automatic",
        cascades=_cascades(spec),
    )
    target = Target(
        kustomization.name,
        NO_ENVIRONMENT,
        found.sources,
        namespace=text_at(spec, "targetNamespace"),
        delivery="flux",
        controller=controller,
        pin=found.pin,
        key=(kustomization.reference,),
        home=kustomization.home,
        defined_by=kustomization.files | found.files,
    )
    return TargetNode(target, found.folder, kustomization)


def _cascades(spec: Any) -> bool:
    """A suspended Kustomization deletes nothing. Otherwise `deletionPolicy` decides, and by default follows `prune`."""
    policy = dig(spec, "deletionPolicy") or "MirrorPrune"
    if dig(spec, "suspend") is True or policy == "Orphan":
        return False
    return policy != "MirrorPrune" or dig(spec, "prune") is not False
