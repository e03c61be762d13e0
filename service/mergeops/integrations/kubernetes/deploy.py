"""Delivers a target with a server-side apply, or leaves that to your own pipeline. Other deployers build on this."""

import hashlib
import json
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import TargetChange
from mergeops.apps.live.drift import DesiredObject
from mergeops.apps.live.prediction import WriteMethod
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import NO_ENVIRONMENT, Target
from mergeops.contracts.action import Action, needs_dry_run
from mergeops.contracts.check import Check
from mergeops.contracts.deployer import DeliveryPlan, Deployer, NamedTarget
from mergeops.contracts.scope import Placement
from mergeops.contracts.writes import Writes
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.actions.apply import Apply, DryRun, place_of
from mergeops.integrations.kubernetes.checks.objects import ObjectAbsent
from mergeops.integrations.kubernetes.expectations import is_checkable, located, object_checks
from mergeops.integrations.kubernetes.objects import in_namespace
from mergeops.integrations.kubernetes.writes import bodies_of, what_is_missing, writing
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object
from mergeops.kube.rollouts import autoscalers_of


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

    def desired(self, target: Target, catalog: Catalog) -> list[DesiredObject]:
        rendered = catalog.rendered(target.at_pin)
        objects = list(filter(is_checkable, rendered.resources))
        # Which namespace your own pipeline defaults to is not known.
        objects = objects if target.delivery == "external" else in_namespace(objects, target.namespace or "default")
        found = (self.as_kept(DesiredObject(each, is_certain=not rendered.gaps), target, catalog) for each in objects)
        return [_without_replicas(each) if autoscalers_of(each.resource, objects) else each for each in found]

    def as_kept(self, desired: DesiredObject, target: Target, catalog: Catalog) -> DesiredObject:
        """With the fields that this deployer is told to leave alone."""
        return desired

    def absence_checks(self, removed: Sequence[Resource], place: Placement) -> Sequence[Check]:
        return [ObjectAbsent(**located(each, place.cluster, None)) for each in removed if is_checkable(each)]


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

    def redeploy(self, named: NamedTarget, drifted: Sequence[Object]) -> Action:
        return Apply(cluster=named.place.cluster, app=named.name, environment=named.environment)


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


def _without_replicas(desired: DesiredObject) -> DesiredObject:
    return replace(desired, ignored=lambda live: [*desired.ignored(live), ("spec", "replicas")])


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
