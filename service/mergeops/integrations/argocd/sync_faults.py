"""What is wrong with an Application's sync, for investigations and the health tools alike."""

from dataclasses import dataclass

from mergeops.core.severity import Severity
from mergeops.integrations.argocd.client import Application

CANNOT_COMPARE, SYNC_FAILED = "argocd-cannot-compare", "argocd-sync-failed"
DRIFT, LEFT_OVER = "argocd-drift", "argocd-left-over"
MAX_NAMED = 5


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
