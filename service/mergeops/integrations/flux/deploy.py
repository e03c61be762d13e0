"""Waits for Flux, which delivers a target by itself. Only the `sync` command hurries it."""

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import TargetChange
from mergeops.contracts.action import Action
from mergeops.contracts.deployer import DeliveryPlan, NamedTarget
from mergeops.contracts.scope import Placement
from mergeops.core.errors import InputError
from mergeops.integrations.flux.actions.reconcile import Reconcile
from mergeops.integrations.flux.checks import FluxApplied
from mergeops.integrations.flux.client import FLUX_NAMESPACE
from mergeops.integrations.kubernetes.deploy import KubernetesDeployer, changed_object_checks


class FluxDeployer(KubernetesDeployer):
    title = "Flux"
    is_controller = True

    def own_part(self, change: TargetChange, place: Placement, head: Catalog) -> DeliveryPlan:
        if not (owner := change.target.controller):
            return DeliveryPlan(checks=changed_object_checks(change, place))
        applied = FluxApplied(
            cluster=place.cluster, kustomization=owner.name, namespace=owner.namespace or FLUX_NAMESPACE
        )
        return DeliveryPlan(checks=[applied, *changed_object_checks(change, place, applied.key)])

    def sync(self, named: NamedTarget) -> Action:
        if not (owner := named.target.controller):
            raise InputError(
                f"Flux delivers {named.target.label}, but its Kustomization is not declared in this repository. "
                "Name that Kustomization in a flux.reconcile action."
            )
        return Reconcile(
            cluster=named.place.cluster,
            name=owner.name,
            namespace=owner.namespace or FLUX_NAMESPACE,
            environment=named.environment,
            with_source=True,
        )
