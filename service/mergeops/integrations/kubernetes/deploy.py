"""Delivers a target with a server-side apply, or leaves that to your own pipeline. Other deployers build on this."""

import hashlib
import json
from abc import abstractmethod

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import TargetChange
from mergeops.apps.live.prediction import WriteMethod
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import NO_ENVIRONMENT, Target
from mergeops.contracts.action import needs_dry_run
from mergeops.contracts.check import Check
from mergeops.contracts.deployer import DeliveryPlan, Deployer
from mergeops.contracts.scope import Placement
from mergeops.contracts.writes import Writes
from mergeops.integrations.kubernetes.actions.apply import Apply, DryRun, place_of
from mergeops.integrations.kubernetes.expectations import object_checks
from mergeops.integrations.kubernetes.writes import bodies_of, what_is_missing, writing
from mergeops.kube.cluster import Reader


class KubernetesDeployer(Deployer):
    """Deploys Kubernetes objects. Those that need it are dry-run before the deployer's own steps."""

    @abstractmethod
    def own_part(self, change: TargetChange, place: Placement, head: Catalog) -> DeliveryPlan: ...

    def deliver(self, change: TargetChange, place: Placement, head: Catalog) -> DeliveryPlan:
        steps, checks = self.own_part(change, place, head)
        risky = [
            place_of(each.after) for each in change.changes if each.after and needs_dry_run(each.before, each.after)
        ]
        if risky and (steps or checks):
            target = change.target
            dry_run = DryRun(cluster=place.cluster, app=target.app, environment=_environment_of(target), objects=risky)
            steps = [dry_run, *steps]
        return DeliveryPlan(steps, checks)


class KubectlDeployer(KubernetesDeployer):
    title = "kubectl"
    delivers_exact_commit = True

    def own_part(self, change: TargetChange, place: Placement, head: Catalog) -> DeliveryPlan:
        target = change.target
        step = Apply(
            cluster=place.cluster,
            app=target.app,
            environment=_environment_of(target),
            follows_merge=True,
            objects_digest=_digest_if_fetched(change.now),
        )
        return DeliveryPlan([step], changed_object_checks(change, place))


class ExternalDeployer(KubernetesDeployer):
    title = "your own pipeline"

    def own_part(self, change: TargetChange, place: Placement, head: Catalog) -> DeliveryPlan:
        return DeliveryPlan(checks=changed_object_checks(change, place))

    def writes(self, change: TargetChange, head: Catalog, reader: Reader) -> Writes:
        """It is taken to apply what is rendered, as `kubectl apply` or Helm would."""
        previous = bodies_of(change.was.resources)
        objects = writing(change.now.resources, lambda each: WriteMethod(previous=previous.get(each.identity)))
        return Writes(objects, unknown=what_is_missing(change.now))


def changed_object_checks(change: TargetChange, place: Placement, via: str | None = None) -> list[Check]:
    """The checks on each added or modified object. `via` is the key of the check on the delivery itself."""
    return object_checks(change.changes, change.now.resources, place.cluster, via)


def _digest_if_fetched(rendered: Rendered) -> str | None:
    """Every object is applied, and a remote branch or tag can move with no merge in this repository."""
    if not rendered.fetched and not rendered.has_downloaded_chart:
        return None
    bodies = json.dumps([each.body for each in rendered.resources], default=str)
    return f"sha256:{hashlib.sha256(bodies.encode()).hexdigest()}"


def _environment_of(target: Target) -> str | None:
    """The target's place as an action names it: `ENV` or `CLUSTER/ENV`."""
    if target.cluster and "/" not in target.cluster:
        return f"{target.cluster}/{target.environment}"
    return None if target.environment == NO_ENVIRONMENT else target.environment
