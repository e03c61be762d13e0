"""Delivers a target by syncing its Application."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import TargetChange
from mergeops.apps.live.drift import DesiredObject
from mergeops.apps.targets import Controller, Target
from mergeops.contracts.action import Action, Freeze
from mergeops.contracts.check import Check
from mergeops.contracts.deployer import DeliveryPlan, NamedTarget
from mergeops.contracts.scope import Placement, Scope
from mergeops.core.resources import Resource
from mergeops.integrations.argocd.actions.base import declared_application, follows_branch, is_pinned
from mergeops.integrations.argocd.actions.rollback import Rollback
from mergeops.integrations.argocd.actions.sync import Sync
from mergeops.integrations.argocd.checks import ArgoSynced
from mergeops.integrations.argocd.client import Application, application_ref
from mergeops.integrations.argocd.ignored_fields import ignored_fields
from mergeops.integrations.argocd.writes import ApplicationWrites
from mergeops.integrations.kubernetes.deploy import KubernetesDeployer, changed_object_checks
from mergeops.kube.objects import Object


class ArgoCdDeployer(KubernetesDeployer):
    title = "Argo CD"
    is_controller = True

    def own_part(self, change: TargetChange, place: Placement, head: Catalog) -> DeliveryPlan:
        target = change.target
        if is_pinned(target) and not change.is_redeclared:
            return DeliveryPlan()
        app, at_commit = target.controller or Controller(target.app, None), follows_branch(target)
        step = Sync(
            cluster=place.argocd,
            app=app.name,
            application=app.name,
            namespace=app.namespace,
            follows_merge=True,
            at_commit=at_commit,
            awaits_spec=change.is_redeclared,
        )
        # What was rendered from this commit says nothing about a tag, nor about a chart that was out of reach.
        is_blind = is_pinned(target) or bool(change.now.gaps)
        synced = ArgoSynced(
            cluster=place.argocd, app=app.name, namespace=app.namespace, at_commit=at_commit, with_workloads=is_blind
        )
        objects = [] if is_pinned(target) else changed_object_checks(change, place, synced.key)
        return DeliveryPlan([step], [synced, *objects])

    def as_kept(self, desired: DesiredObject, target: Target, catalog: Catalog) -> DesiredObject:
        app = declared_application(catalog, target)
        return replace(desired, ignored=partial(ignored_fields, app.body)) if app else desired

    def being_replaced(self, target: Target, catalog: Catalog, scope: Scope) -> Sequence[Resource] | None:
        """A sync is running, or an automatic one is still to come."""
        if not (owner := target.controller) or not (
            reader := scope.reader_for(scope.place(target, catalog.config).argocd)
        ):
            return None
        if not (body := reader.get(application_ref(owner.name, owner.namespace or reader.argocd_namespace))):
            return None
        app = Application(body)
        is_stuck = bool(app.errors or (app.operation and app.operation.has_failed))
        if not (app.operation and app.operation.is_active) and (is_stuck or not app.auto_sync):
            return None
        deployed = ApplicationWrites(catalog, app, declared_application(catalog, target)).last_deployed()
        return deployed if deployed or not app.history else None

    def freeze(self, target: Target, catalog: Catalog, scope: Scope, now: datetime) -> Freeze | None:
        owner, reader = target.controller, scope.reader_for(scope.place(target, catalog.config).argocd)
        if not owner or not reader:
            return None
        return Sync(app=owner.name, application=owner.name, namespace=owner.namespace).freeze(catalog, reader, now)

    def redeploy(self, named: NamedTarget, drifted: Sequence[Object]) -> Action:
        return self.sync(named)

    def checks_from_afar(self, checks: Sequence[Check]) -> list[Check]:
        return [each.model_copy(update={"with_workloads": True}) for each in checks if isinstance(each, ArgoSynced)]

    def is_declared_by(self, target: Target, parent: TargetChange) -> bool:
        name = target.controller.name if target.controller else None
        return any(
            (each.kind == "Application" and each.name == name)
            or (each.kind == "ApplicationSet" and not target.defined_by.isdisjoint(parent.paths))
            for each in (change.resource for change in parent.changes)
        )

    def sync(self, named: NamedTarget) -> Action:
        return Sync(app=named.name, environment=named.environment, cluster=named.place.argocd)

    def roll_back(self, named: NamedTarget) -> Action | None:
        """Auto-sync would undo any rollback but one in git."""
        if not named.target.controller or named.target.controller.auto_sync:
            return None
        return Rollback(app=named.name, environment=named.environment, cluster=named.place.argocd)
