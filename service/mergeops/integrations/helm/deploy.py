"""Delivers a target with `helm upgrade`."""

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import TargetChange
from mergeops.apps.documents import load_mapping
from mergeops.apps.targets import HelmSource, RemoteChart
from mergeops.contracts.action import Action
from mergeops.contracts.deployer import DeliveryPlan, NamedTarget
from mergeops.contracts.scope import Placement
from mergeops.core.errors import InputError
from mergeops.integrations.helm.actions.chart import Upgrade
from mergeops.integrations.helm.actions.release import Rollback
from mergeops.integrations.helm.checks import ReleaseDeployed
from mergeops.integrations.kubernetes.checks.objects import ObjectAbsent
from mergeops.integrations.kubernetes.deploy import KubernetesDeployer, changed_object_checks
from mergeops.integrations.kubernetes.expectations import is_checkable, located
from mergeops.integrations.kubernetes.objects import is_kept_by_helm


class HelmDeployer(KubernetesDeployer):
    title = "Helm"
    delivers_exact_commit = True
    prunes = True

    def own_part(self, change: TargetChange, place: Placement, head: Catalog) -> DeliveryPlan:
        target = change.target
        source = next((each for each in target.sources if isinstance(each, HelmSource)), None)
        if not source or source.chart is None or source.parameters or not target.namespace:
            raise InputError(f"To deliver {target.label} with Helm, the config must give its chart and its namespace.")
        remote = source.chart if isinstance(source.chart, RemoteChart) else None
        step = Upgrade(
            cluster=place.cluster,
            release=source.release,
            namespace=target.namespace,
            chart=remote.name if remote else str(source.chart),
            repository=remote.repository if remote else None,
            version=remote.version or None if remote else None,
            value_files=list(source.value_files),
            values=load_mapping(source.inline_values),
            follows_merge=True,
        )
        deployed = ReleaseDeployed(cluster=place.cluster, release=source.release, namespace=target.namespace)
        removed = [each.before for each in change.changes if each.before and not each.after]
        gone = [
            ObjectAbsent(**located(each, place.cluster, deployed.key))
            for each in removed
            if is_checkable(each) and not is_kept_by_helm(each) and each.kind != "CustomResourceDefinition"
        ]
        # This pins the charts that Helm will download. With no reader, every derivation pins the same.
        pinned = step.prepared(head, None)
        return DeliveryPlan([pinned], [deployed, *changed_object_checks(change, place, deployed.key), *gone])

    def roll_back(self, named: NamedTarget) -> Action | None:
        if not isinstance(source := named.target.sources[0], HelmSource):
            return None
        namespace = named.target.namespace or "default"
        return Rollback(release=source.release, namespace=namespace, cluster=named.place.cluster)
