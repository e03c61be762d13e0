"""Delivers a target with `helm upgrade`."""

from collections.abc import Sequence

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import TargetChange
from mergeops.apps.documents import load_mapping
from mergeops.apps.targets import HelmSource, RemoteChart, Target
from mergeops.contracts.action import Action
from mergeops.contracts.deployer import DeliveryPlan, NamedTarget
from mergeops.contracts.scope import Placement, Scope
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource
from mergeops.integrations.helm.actions.chart import Upgrade
from mergeops.integrations.helm.actions.preview import stored_revision
from mergeops.integrations.helm.actions.release import Rollback
from mergeops.integrations.helm.checks import ReleaseDeployed
from mergeops.integrations.helm.client import StoredRelease
from mergeops.integrations.kubernetes.checks.objects import ObjectAbsent
from mergeops.integrations.kubernetes.deploy import KubernetesDeployer, changed_object_checks
from mergeops.integrations.kubernetes.expectations import is_checkable, located
from mergeops.integrations.kubernetes.objects import is_kept_by_helm
from mergeops.kube.objects import Object


class HelmDeployer(KubernetesDeployer):
    title = "Helm"
    delivers_exact_commit = True
    prunes = True

    def own_part(self, change: TargetChange, place: Placement, head: Catalog) -> DeliveryPlan:
        target = change.target
        step = _upgrade(target, place).model_copy(update={"follows_merge": True})
        deployed = ReleaseDeployed(cluster=place.cluster, release=step.release, namespace=step.namespace)
        removed = [each.before for each in change.changes if each.before and not each.after]
        gone = [
            ObjectAbsent(**located(each, place.cluster, deployed.key))
            for each in removed
            if is_checkable(each) and not is_kept_by_helm(each) and each.kind != "CustomResourceDefinition"
        ]
        # This pins the charts that Helm will download. With no reader, every derivation pins the same.
        pinned = step.prepared(head, None)
        return DeliveryPlan([pinned], [deployed, *changed_object_checks(change, place, deployed.key), *gone])

    def being_replaced(self, target: Target, catalog: Catalog, scope: Scope) -> Sequence[Resource] | None:
        step = _upgrade(target, scope.place(target, catalog.config))
        if not (reader := scope.reader_for(step.cluster)):
            return None
        release = StoredRelease(reader, step.release, step.namespace)
        if not (latest := release.latest()) or not latest.is_pending:
            return None
        running = release.running()
        return stored_revision(release, running.number)[0] if running and running.was_deployed else []

    def redeploy(self, named: NamedTarget, drifted: Sequence[Object]) -> Action | None:
        """Only for objects that are missing.

        An upgrade keeps the values that someone has passed by hand, and Helm 3 does not read a live custom resource.
        """
        return None if drifted else _upgrade(named.target, named.place)

    def roll_back(self, named: NamedTarget) -> Action | None:
        if not isinstance(source := named.target.sources[0], HelmSource):
            return None
        namespace = named.target.namespace or "default"
        return Rollback(release=source.release, namespace=namespace, cluster=named.place.cluster)


def _upgrade(target: Target, place: Placement) -> Upgrade:
    source = next((each for each in target.sources if isinstance(each, HelmSource)), None)
    if not source or source.chart is None or source.parameters or not target.namespace:
        raise InputError(f"To deliver {target.label} with Helm, the config must give its chart and its namespace.")
    remote = source.chart if isinstance(source.chart, RemoteChart) else None
    return Upgrade(
        cluster=place.cluster,
        release=source.release,
        namespace=target.namespace,
        chart=remote.name if remote else str(source.chart),
        repository=remote.repository if remote else None,
        version=remote.version or None if remote else None,
        value_files=list(source.value_files),
        values=load_mapping(source.inline_values),
    )
