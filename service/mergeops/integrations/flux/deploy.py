"""Waits for Flux, which delivers a target by itself."""

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import TargetChange
from mergeops.contracts.deployer import DeliveryPlan
from mergeops.contracts.scope import Placement
from mergeops.integrations.flux.checks import FluxApplied
from mergeops.integrations.kubernetes.deploy import KubernetesDeployer, changed_object_checks


class FluxDeployer(KubernetesDeployer):
    title = "Flux"
    is_controller = True

    def own_part(self, change: TargetChange, place: Placement, head: Catalog) -> DeliveryPlan:
        if not (owner := change.target.controller):
            return DeliveryPlan(checks=changed_object_checks(change, place))
        applied = FluxApplied(
            cluster=place.cluster, kustomization=owner.name, namespace=owner.namespace or "flux-system"
        )
        return DeliveryPlan(checks=[applied, *changed_object_checks(change, place, applied.key)])
