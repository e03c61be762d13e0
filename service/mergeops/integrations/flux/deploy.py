"""Waits for Flux, which delivers a target by itself. Only the `sync` command hurries it."""

from collections.abc import Sequence
from dataclasses import replace

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import TargetChange
from mergeops.apps.live.drift import DesiredObject
from mergeops.apps.targets import Target
from mergeops.contracts.action import Action
from mergeops.contracts.deployer import DeliveryPlan, NamedTarget
from mergeops.contracts.run import COMMIT
from mergeops.contracts.scope import Placement, Scope
from mergeops.contracts.writes import Writes
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource
from mergeops.integrations.flux.actions.reconcile import Reconcile
from mergeops.integrations.flux.checks import FluxApplied, applied_commit
from mergeops.integrations.flux.client import FLUX_NAMESPACE, Address, read
from mergeops.integrations.flux.writes import applied_by_kustomization, applied_by_release, pruned_by
from mergeops.integrations.kubernetes.deploy import KubernetesDeployer, changed_object_checks
from mergeops.integrations.kubernetes.writes import what_is_missing
from mergeops.kube.cluster import Reader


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

    def writes(self, change: TargetChange, head: Catalog, reader: Reader) -> Writes:
        """Helm leaves a release alone unless its chart or its values change."""
        was, now, owner = change.was, change.now, change.target.controller
        changed = {each.resource.identity for each in change.changes}
        upgraded = changed | {(now.installed_by | was.installed_by).get(each) for each in changed}
        own = [each for each in now.resources if each.family == "kubernetes" and each.identity not in now.installed_by]
        installed = [each for each in now.resources if now.installed_by.get(each.identity, ()) in upgraded]
        address = owner and Address("Kustomization", owner.name, owner.namespace or FLUX_NAMESPACE)
        live = read(reader, address) if address else None
        if live and live.is_remote:
            return Writes(unknown=f"{live} deploys to another cluster.")
        installed = [each for each in installed if each.identity not in now.chart_crds]
        unknown = what_is_missing(now)
        return Writes(
            [*applied_by_kustomization(own, was.resources), *applied_by_release(installed, was.resources)],
            prunes=pruned_by(live, own, reader) if live and not unknown else [],
            unknown=unknown,
        )

    def as_kept(self, desired: DesiredObject, target: Target, catalog: Catalog) -> DesiredObject:
        ((resource, method),) = applied_by_kustomization([desired.resource], [])
        return replace(desired, resource=resource, ignored=method.spares)

    def being_replaced(self, target: Target, catalog: Catalog, scope: Scope) -> Sequence[Resource] | None:
        """Unless it is suspended or has failed, Flux is on its way from the commit that it applied last."""
        if not (owner := target.controller) or not (
            reader := scope.reader_for(scope.place(target, catalog.config).cluster)
        ):
            return None
        live = read(reader, Address("Kustomization", owner.name, owner.namespace or FLUX_NAMESPACE))
        if not live or live.is_suspended or live.readiness not in ("Ready", "Progressing"):
            return None
        if not COMMIT.fullmatch(commit := applied_commit(live.body)):
            return None
        earlier = catalog.at(catalog.tree.at(catalog.tree.snapshot.at(commit)))
        was = earlier.by_key.get(target.key)
        return [each.resource for each in self.desired(was, earlier)] if was else []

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
