"""One Application's state, and its earlier syncs."""

import json
from collections.abc import Iterator

from mergeops.apps.display import shown_source
from mergeops.contracts.output import Output, table
from mergeops.contracts.workspace import Workspace
from mergeops.core.resources import dig, items_at
from mergeops.integrations.argocd.client import Application, abbreviated, resource_ref
from mergeops.integrations.argocd.tools.base import ApplicationTool, own_commits, place, redactor_for
from mergeops.kube.objects import Object
from mergeops.repo import history
from mergeops.repo.snapshot import Snapshot

MAX_MESSAGE_CHARS = 1500
MAX_NAMED = 20
MAX_SYNCS = 20


class GetApplication(ApplicationTool):
    """One Application: its health, sync state, conditions, last operation, sync policy and sources."""

    name = "argocd_application"

    def run(self, workspace: Workspace, output: Output) -> None:
        app = self.find(workspace)
        lines = [
            f"{app.sync_status} and {app.health}, as of {dig(app.body, 'status', 'reconciledAt') or 'never'}.",
            *(["It is being deleted."] if app.is_deleting else []),
            f"project: {app.project}",
            f"destination: {place(app)}",
            f"compared with: {abbreviated(app.compared) or 'nothing yet'}",
            f"last deployed: {abbreviated(app.deployed) or 'never'}",
            f"sync policy: {json.dumps(dig(app.body, 'spec', 'syncPolicy') or {})}"
            + (" (automatic)" if app.auto_sync else " (manual)"),
            *([f"finalizers: {', '.join(app.finalizers)}"] if app.finalizers else []),
            *_trouble(app),
            *(f"source: {json.dumps(shown_source(each), ensure_ascii=False)}" for each in app.sources),
        ]
        self.show(workspace, output, app, "status", lines)


class GetHistory(ApplicationTool):
    """An Application's successful syncs, newest first, with each commit's subject. `argocd.rollback` takes an ID."""

    name = "argocd_history"

    def run(self, workspace: Workspace, output: Output) -> None:
        app = self.find(workspace)
        numbers = sorted(app.history, reverse=True)[:MAX_SYNCS]
        subjects = _subjects(workspace.main, {each for number in numbers for each in app.revisions_of(number)})
        rows = (
            (
                number,
                app.history[number].get("deployedAt"),
                abbreviated(app.revisions_of(number)),
                _initiator(app.history[number]),
                "; ".join(subjects[each] for each in app.revisions_of(number) if each in subjects),
            )
            for number in numbers
        )
        lines = [table(("ID", "DEPLOYED", "REVISION", "BY", "COMMIT"), rows)]
        if (operation := app.operation) and operation.phase != "Succeeded":
            lines.append(
                f"A later sync, to {abbreviated(operation.revisions)}, is not listed: it is {operation.phase}."
            )
        if app.auto_sync:
            lines.append("It syncs automatically, so only a revert in git rolls it back.")
        self.show(workspace, output, app, "history", lines)


def _trouble(app: Application) -> Iterator[str]:
    def message(text: object) -> str:
        # Redacted before it is cut, so that no secret is cut in half and missed.
        return redactor_for(app).text(str(text))[:MAX_MESSAGE_CHARS]

    for _, each in items_at(app.body, "status", "conditions"):
        yield f"condition {each['type']}: {message(each.get('message'))}"
    if operation := app.operation:
        when = operation.state.get("finishedAt") or operation.state.get("startedAt") or "not started"
        yield (
            f"last operation: {operation.phase} ({when}), to {abbreviated(operation.revisions)}, "
            f"by {_initiator(operation.request)}. {message(operation.message)}"
        )
    if differing := app.out_of_sync:
        names = (f"{resource_ref(each)}{' (not in git)' * bool(each.get('requiresPruning'))}" for each in differing)
        yield f"out of sync, {len(differing)} of {len(app.resources)}: {', '.join([*names][:MAX_NAMED])}"


def _initiator(record: Object) -> str:
    return (
        "auto-sync" if dig(record, "initiatedBy", "automated") else dig(record, "initiatedBy", "username") or "unknown"
    )


def _subjects(snapshot: Snapshot, revisions: set[str]) -> dict[str, str]:
    known = own_commits(snapshot, revisions)
    commits = history.describe(snapshot, known) if known else {}
    return {sha: f"{each.subject[:120]} ({each.author})" for sha, each in commits.items()}
