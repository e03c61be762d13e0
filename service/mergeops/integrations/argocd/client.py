"""Reads an Argo CD Application and the faults of its sync, and words the patches that drive it. No I/O."""

import re
from dataclasses import dataclass
from typing import Any

from mergeops.contracts.action import NotYetError as NotYetError
from mergeops.core.resources import dig
from mergeops.core.severity import Severity
from mergeops.kube.cluster import Ref
from mergeops.kube.objects import Object
from mergeops.kube.projects import normal_url

CASCADE = "resources-finalizer.argocd.argoproj.io"

API_VERSION = "argoproj.io/v1alpha1"
REFRESH = "argocd.argoproj.io/refresh"
PLAN_INFO = "mergeops plan"
IN_CLUSTER = ("in-cluster", "https://kubernetes.default.svc")
AUTO_SYNC_RETRY: Object = {"limit": 5}
REFRESH_PATCH: Object = {"metadata": {"annotations": {REFRESH: "normal"}}}
NO_REFRESH_PATCH: Object = {"metadata": {"annotations": {REFRESH: None}}}
CANNOT_COMPARE, SYNC_FAILED = "argocd-cannot-compare", "argocd-sync-failed"
DRIFT, LEFT_OVER = "argocd-drift", "argocd-left-over"
MAX_NAMED = 5


def application_ref(name: str, namespace: str) -> Ref:
    return Ref(API_VERSION, "Application", name, namespace)


def project_ref(name: str, namespace: str) -> Ref:
    return Ref(API_VERSION, "AppProject", name, namespace)


def resource_ref(entry: Object) -> Ref:
    """Of an entry in an Application's `status.resources`."""
    api_version = "/".join(filter(None, (entry.get("group"), entry.get("version"))))
    return Ref(api_version, entry["kind"], entry["name"], entry.get("namespace") or None)


def repository_urls(value: Any) -> set[str]:
    """Anywhere in an Application or an ApplicationSet."""
    if isinstance(value, list):
        return set().union(*map(repository_urls, value))
    if not isinstance(value, dict):
        return set()
    return repository_urls([*value.values()]) | ({normal_url(str(value["repoURL"]))} if "repoURL" in value else set())


def _one_or_many(holder: Any, key: str) -> list[Any]:
    """An app with several sources has `sources` and `revisions` in place of `source` and `revision`."""
    return dig(holder, f"{key}s") or ([one] if (one := dig(holder, key)) else [])


def _initiator(marker: str) -> str:
    # Unlike an operation's `info`, this is kept in the history.
    return f"mergeops/{marker}"


@dataclass(frozen=True)
class Operation:
    request: Object
    state: Object
    """Empty until the controller takes it up."""

    @property
    def phase(self) -> str:
        return str(self.state.get("phase") or "Requested")

    @property
    def is_active(self) -> bool:
        return self.phase not in ("Succeeded", "Failed", "Error")

    @property
    def has_failed(self) -> bool:
        return self.phase in ("Failed", "Error")

    @property
    def is_blocked(self) -> bool:
        """By a sync window, and before it has written anything."""
        has_begun = dig(self.state, "syncResult", "resources") or self.state.get("retryCount")
        return self.is_active and "blocked by sync window" in self.message and not has_begun

    @property
    def revisions(self) -> list[str]:
        requested = _one_or_many(self.request.get("sync"), "revision")
        return _one_or_many(self.state.get("syncResult"), "revision") or requested

    @property
    def is_partial(self) -> bool:
        return bool(dig(self.request, "sync", "resources") or dig(self.request, "sync", "dryRun"))

    @property
    def plan_id(self) -> str | None:
        return next((each["value"] for each in self.request.get("info") or () if each["name"] == PLAN_INFO), None)

    @property
    def message(self) -> str:
        summary = str(self.state.get("message") or "")
        results = dig(self.state, "syncResult", "resources") or ()
        failed = [each for each in results if each.get("status") == "SyncFailed" or each.get("hookPhase") == "Failed"]
        causes = [f"{each['kind']}/{each['name']}: {each.get('message')}" for each in failed]
        return "; ".join([summary, *(each for each in causes if each.partition(": ")[2] not in summary)])


@dataclass(frozen=True)
class Application:
    body: Object

    @property
    def name(self) -> str:
        return str(dig(self.body, "metadata", "name"))

    @property
    def ref(self) -> Ref:
        return application_ref(self.name, self.body["metadata"]["namespace"])

    @property
    def finalizers(self) -> list[str]:
        return dig(self.body, "metadata", "finalizers") or []

    @property
    def cascades(self) -> bool:
        """Whether deleting it deletes what it deployed."""
        return any(each.startswith(CASCADE) for each in self.finalizers)

    @property
    def is_deleting(self) -> bool:
        return bool(dig(self.body, "metadata", "deletionTimestamp"))

    @property
    def project(self) -> str:
        return str(dig(self.body, "spec", "project") or "default")

    @property
    def sources(self) -> list[Object]:
        return _one_or_many(self.body.get("spec"), "source")

    @property
    def source_labels(self) -> list[str]:
        parts = ((each.get(key) for key in ("repoURL", "path", "chart", "targetRevision")) for each in self.sources)
        return [re.sub(r"://[^/@]*@", "://", " ".join(map(str, filter(None, each)))) for each in parts]

    @property
    def destination_cluster(self) -> str:
        return str(dig(self.body, "spec", "destination", "name") or dig(self.body, "spec", "destination", "server"))

    @property
    def destination_namespace(self) -> str | None:
        return str(dig(self.body, "spec", "destination", "namespace") or "") or None

    @property
    def sync_options(self) -> list[str]:
        return dig(self.body, "spec", "syncPolicy", "syncOptions") or []

    @property
    def auto_sync(self) -> bool:
        automated = dig(self.body, "spec", "syncPolicy", "automated")
        return automated is not None and dig(automated, "enabled") is not False

    @property
    def auto_prunes(self) -> bool:
        return self.auto_sync and bool(dig(self.body, "spec", "syncPolicy", "automated", "prune"))

    @property
    def is_refreshing(self) -> bool:
        return dig(self.body, "metadata", "annotations", REFRESH) is not None

    @property
    def is_synced(self) -> bool:
        return self.sync_status == "Synced"

    @property
    def sync_status(self) -> str:
        return str(dig(self.body, "status", "sync", "status") or "Unknown")

    @property
    def health(self) -> str:
        return str(dig(self.body, "status", "health", "status") or "Unknown")

    @property
    def compared(self) -> list[str]:
        """The revision of each source that Argo CD last compared with the cluster. It need not be live."""
        return _one_or_many(dig(self.body, "status", "sync"), "revision")

    @property
    def history(self) -> dict[int, Object]:
        """Successful syncs by id, oldest first."""
        return {each.get("id", 0): each for each in dig(self.body, "status", "history") or ()}

    @property
    def deployed(self) -> list[str]:
        return self.revisions_of(max(self.history)) if self.history else []

    @property
    def resources(self) -> list[Object]:
        return dig(self.body, "status", "resources") or []

    @property
    def out_of_sync(self) -> list[Object]:
        return [each for each in self.resources if each.get("status") == "OutOfSync"]

    @property
    def refs(self) -> list[Ref]:
        return [*map(resource_ref, self.resources)]

    @property
    def errors(self) -> list[str]:
        """What keeps Argo CD from comparing at all."""
        conditions = dig(self.body, "status", "conditions") or ()
        return [each["message"] for each in conditions if each["type"] in ("ComparisonError", "InvalidSpecError")]

    @property
    def operation(self) -> Operation | None:
        """The one that is waiting or running, or else the last."""
        requested, state = self.body.get("operation"), dig(self.body, "status", "operationState") or {}
        last = Operation(state.get("operation") or {}, state) if state else None
        return Operation(requested, {}) if requested and not (last and last.is_active) else last

    def revisions_of(self, history_id: int) -> list[str]:
        return _one_or_many(self.history[history_id], "revision")

    def bears(self, marker: str) -> bool:
        records = [*self.history.values(), *([self.operation.request] if self.operation else [])]
        return any(dig(each, "initiatedBy", "username") == _initiator(marker) for each in records)

    def sync_patch(
        self, revisions: list[str], plan_id: str, marker: str, *, prune: bool, is_manual: bool = False
    ) -> Object:
        wanted = {"revisions": revisions} if dig(self.body, "spec", "sources") else {"revision": revisions[0]}
        patch = self._starting({**wanted, "prune": prune}, plan_id, marker, is_manual)
        patch["operation"]["retry"] = self._retry_policy
        return patch

    def rollback_patch(self, history_id: int, plan_id: str, marker: str, *, is_manual: bool) -> Object:
        entry = self.history[history_id]
        keys = ("sources", "revisions") if entry.get("sources") else ("source", "revision")
        return self._starting(
            {**{key: entry[key] for key in keys}, "syncStrategy": {"apply": {}}}, plan_id, marker, is_manual
        )

    def withdrawal_patch(self) -> Object:
        """For an operation that has written nothing. One that a sync window blocks cannot even be terminated."""
        metadata = {"resourceVersion": self.body["metadata"]["resourceVersion"]}
        return {"metadata": metadata, "operation": None, "status": {"operationState": None}}

    @property
    def _retry_policy(self) -> Object:
        policy = dig(self.body, "spec", "syncPolicy", "retry")
        if self.auto_sync:
            # Auto-sync does not try a revision again once our sync of it has failed, so ours gets its retries.
            return AUTO_SYNC_RETRY if policy is None else policy
        # With `refresh`, a retry would deploy the branch's head, which nobody has approved.
        return {key: each for key, each in (policy or {}).items() if key != "refresh"}

    def _starting(self, sync: Object, plan_id: str, marker: str, is_manual: bool) -> Object:
        return {
            # A merge patch would blend into an operation that has begun since this was read.
            "metadata": {"resourceVersion": self.body["metadata"]["resourceVersion"]},
            "operation": {
                # Only `automated` makes the controller hold it to a sync window that lets manual syncs pass.
                "initiatedBy": {"username": _initiator(marker), "automated": not is_manual},
                "info": [{"name": PLAN_INFO, "value": plan_id}],
                "sync": {**sync, "syncOptions": self.sync_options},
            },
            # As Argo CD's own server does. The controller merges into this too, and would keep an old `prune`.
            "status": {"operationState": None},
        }


def abbreviated(revisions: list[str]) -> str:
    return ", ".join(each[:12] for each in revisions)


@dataclass(frozen=True)
class SyncFault:
    rule: str
    severity: Severity
    confidence: float
    message: str
    facts: str


def sync_fault(app: Application) -> SyncFault | None:
    operation, revision = app.operation, ", ".join(each[:7] for each in app.compared)
    if app.errors:
        message = f"Argo CD cannot compare {app.name} with git: {app.errors[0]}"
        return SyncFault(CANNOT_COMPARE, "high", 0.9, message, "\n".join(app.errors))
    # Auto-sync retries for minutes, and is `Running` all the while.
    is_failing = operation and (operation.has_failed or (operation.is_active and operation.state.get("retryCount")))
    # A failure stays on record after a revert has left nothing to sync.
    if operation and is_failing and not (app.is_synced and operation.revisions != app.compared):
        tried = ", ".join(each[:7] for each in operation.revisions)
        message = f"Argo CD's sync of {app.name} to {tried} failed: {operation.message}"
        return SyncFault(SYNC_FAILED, "high", 0.9, message, f"phase: {operation.phase}\nmessage: {operation.message}")
    differing = app.out_of_sync
    if not differing or (operation and operation.is_active):
        return None
    names = [
        f"{each['kind']}/{each['name']}" + " (not in git)" * bool(each.get("requiresPruning")) for each in differing
    ]
    listed = ", ".join(names[:MAX_NAMED]) + (f" and {len(names) - MAX_NAMED} more" if len(names) > MAX_NAMED else "")
    message = f"The cluster differs from git at {revision} in {listed}, of the Application {app.name}."
    # A sync that does not prune would leave these as they are.
    is_left_over = all(each.get("requiresPruning") for each in differing)
    return SyncFault(
        LEFT_OVER if is_left_over else DRIFT,
        "low" if is_left_over else "medium",
        0.6,
        message,
        "\n".join(f"{name}: OutOfSync" for name in names),
    )


def sync_failure(app: Application) -> str | None:
    """Only what keeps git from arriving. A difference from git may just be waiting for a manual sync."""
    fault = sync_fault(app)
    return fault.message if fault and fault.rule in (CANNOT_COMPARE, SYNC_FAILED) else None
