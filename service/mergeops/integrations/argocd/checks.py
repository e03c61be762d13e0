"""Checks that Argo CD has synced an Application to the merged commit, and that one which was changed is healthy."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Literal

from pydantic import Field

from mergeops.contracts.check import MISSING, CheckContext, DeliveryCheck, ObjectCheck, Observation, about
from mergeops.contracts.health import Surroundings, TouchedObject
from mergeops.contracts.results import FailureSite
from mergeops.contracts.run import Run
from mergeops.core.resources import dig
from mergeops.integrations.argocd.client import (
    API_VERSION,
    IN_CLUSTER,
    Application,
    Operation,
    abbreviated,
    application_ref,
    resource_ref,
)
from mergeops.integrations.argocd.sync_windows import freeze_of
from mergeops.kube.cluster import Ref
from mergeops.kube.objects import content_digest


class ArgoSynced(DeliveryCheck):
    type: Literal["argocd.synced"] = "argocd.synced"
    app: str
    namespace: str | None = None
    """The Application's own; by default, Argo CD's."""
    at_commit: bool = True
    """False for an Application that deploys something other than a branch of this repository."""
    revisions: list[str] = Field([])
    """For a rollback: exactly what must be live."""
    with_workloads: bool = False
    """All that the Application turns out to hold is verified, and not only what is seen to change."""

    @property
    def key(self) -> str:
        return f"argocd:{self.cluster or ''}/{self.namespace or ''}/{self.app}"

    @property
    def name(self) -> str:
        if self.revisions:
            return f"Argo CD has rolled {self.app} back to {abbreviated(self.revisions)}"
        return f"Argo CD has synced {self.app}" + (" to the merged commit" if self.at_commit else "")

    @property
    def follows_commit(self) -> bool:
        return self.at_commit

    def obstacle(self, context: CheckContext) -> str | None:
        if not (app := self._read(context)):
            return None
        if (freeze := freeze_of(app, context.reader, datetime.now(UTC))) and freeze.is_in_force:
            return freeze.description
        return None if app.auto_sync else "It waits for a manual sync in Argo CD."

    @property
    def is_last_step(self) -> bool:
        return self.at_commit

    @property
    def may_replace_object_checks(self) -> bool:
        return self.with_workloads

    @property
    def failure_site(self) -> FailureSite:
        return FailureSite(app=self.app)

    @property
    def covers_all_deployed(self) -> bool:
        return self.with_workloads

    def deployed(self, context: CheckContext) -> Sequence[Ref]:
        if not (app := self._read(context)) or app.destination_cluster not in IN_CLUSTER:
            return ()
        return [resource_ref(each) for each in app.resources if not each.get("hook")]

    def observe(self, context: CheckContext) -> Observation:
        return judge_application(self, app, context.run) if (app := self._read(context)) else MISSING

    def _read(self, context: CheckContext) -> Application | None:
        body = context.reader.get(application_ref(self.app, self.namespace or context.reader.argocd_namespace))
        return Application(body) if body else None


class ApplicationHealthy(ObjectCheck):
    """Of an Application that is itself among the objects that a change touches."""

    awaits_arrival = awaits_workloads = True

    type: Literal["argocd.healthy"] = "argocd.healthy"

    @property
    def name(self) -> str:
        return f"Argo CD finds no fault with {self.ref}"

    def observe(self, context: CheckContext) -> Observation:
        if not (body := self.read(context.reader)):
            return MISSING
        app = Application(body)
        detail = " ".join([f"Argo CD calls it {app.health} and {app.sync_status}.", *app.errors])
        if app.errors or app.health in ("Degraded", "Progressing"):
            return Observation("unready", detail, faults=(content_digest(body),))
        return Observation("ok" if app.health == "Healthy" else "skipped", detail, restarts=0)


def health_checks(touched: Sequence[TouchedObject], around: Surroundings) -> Iterator[ObjectCheck]:
    for each in touched:
        if each.now and each.ref[:2] == (API_VERSION, "Application"):
            yield ApplicationHealthy(**about(each.ref, around.cluster))


def judge_application(check: ArgoSynced, app: Application, run: Run) -> Observation:
    """Synced and Healthy prove nothing: both outlast a sync that failed before it began."""
    operation = app.operation
    if operation and _concerns(operation, app, run):
        if operation.has_failed:
            return Observation("failed", f"Argo CD's sync ended with {operation.phase}: {operation.message}")
        if operation.is_active:
            return Observation("undelivered", f"Argo CD's sync is {operation.phase.lower()}. {operation.message}")
    if not (live := _live_revisions(check, app, run)):
        at = f"is at {abbreviated(app.deployed)}" if app.deployed else "has never been synced"
        return Observation("undelivered", " ".join([f"{app.name} {at}.", *app.errors]))
    later = run.later_commit(live)
    detail = f"{abbreviated(live)} is live" + (", and contains the merge." if later else ".")
    if not check.with_workloads or app.destination_cluster in IN_CLUSTER:
        return Observation("ok", detail, later)
    # The pods are in a cluster that this check cannot read, so Argo CD's word for them has to do.
    health = dig(app.body, "status", "health", "status")
    return Observation(
        "ok" if health == "Healthy" else "unready", f"{detail} Argo CD calls it {health}.", later, restarts=0
    )


def _concerns(operation: Operation, app: Application, run: Run) -> bool:
    """Ours, or the first to deliver the merge. An earlier or a later one's failure is not this plan's."""
    is_for_merge = not operation.is_partial and run.containing(operation.revisions)
    return operation.plan_id == run.plan_id or bool(is_for_merge and not run.containing(app.deployed))


def _live_revisions(check: ArgoSynced, app: Application, run: Run) -> list[str]:
    if check.revisions:
        return app.deployed if app.deployed == check.revisions else []
    # Argo CD records no sync for a commit that changes nothing.
    in_sync = app.compared if app.is_synced else []
    if check.at_commit:
        return next((each for each in (app.deployed, in_sync) if run.containing(each)), [])
    if app.operation and app.operation.is_active:
        return []
    return app.operation.revisions if app.operation and app.operation.plan_id == run.plan_id else in_sync
