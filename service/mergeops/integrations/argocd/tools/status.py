"""One Application's state and its earlier syncs, and the base class of every tool about one Application."""

import json
from collections.abc import Iterator
from itertools import islice

from mergeops.apps.display import USER_INFO, shown_source, source_secrets
from mergeops.contracts.output import Output, table
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import dig, items_at
from mergeops.core.text import REDACTED
from mergeops.integrations.argocd.client import API_VERSION, IN_CLUSTER, Application, abbreviated, resource_ref
from mergeops.integrations.argocd.writes import own_commits
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object
from mergeops.repo import history
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor

MAX_SUGGESTED = 20

MAX_MESSAGE_CHARS = 1500
MAX_NAMED = 20
MAX_SYNCS = 20


class ApplicationTool(ClusterTool):
    narrow_hint = "Ask about fewer of its resources."

    app: str
    """The Application's name."""
    app_namespace: str | None = None
    """Only for an Application that is kept outside Argo CD's namespace."""

    def find(self, workspace: Workspace) -> Application:
        reader = workspace.live.argocd(self.cluster)
        kind, namespace = reader.kind("Application", API_VERSION), self.app_namespace or reader.argocd_namespace
        if body := reader.get_named(kind, self.app, namespace):
            return Application(body)
        names = [each["metadata"]["name"] for each in reader.list(kind, namespace)]
        alike = (name for name in names if self.app.lower() in name or name in self.app.lower())
        choices = list(islice(alike, MAX_SUGGESTED)) or names[:MAX_SUGGESTED]
        missing = f"Argo CD in {reader.name} has no Application {self.app}."
        raise ChoiceNeededError(f"{missing} Which do you mean?", choices) if choices else InputError(missing)

    def destination(self, workspace: Workspace, app: Application) -> Reader | None:
        """None if it deploys to a cluster that this repository may not read."""
        if app.destination_cluster in IN_CLUSTER:
            return workspace.live.argocd(self.cluster)
        is_known = app.destination_cluster in workspace.live.clusters
        return workspace.live.reader(app.destination_cluster) if is_known else None

    def show(self, workspace: Workspace, output: Output, app: Application, what: str, lines: list[str]) -> None:
        source = f"{workspace.live.argocd(self.cluster).name}: {what} of Application/{app.name}"
        output.evidence("object", source, without_user_info(redactor_for(app).text("\n".join(lines))))


def without_user_info(text: str) -> str:
    return USER_INFO.sub(REDACTED, text)


def place(app: Application) -> str:
    cluster = "in-cluster" if app.destination_cluster in IN_CLUSTER else app.destination_cluster
    return f"{cluster}/{app.destination_namespace or '-'}"


def secrets_of(app: Application) -> list[str]:
    return [secret for each in app.sources for secret in source_secrets(each)]


def redactor_for(app: Application) -> Redactor:
    return Redactor(secrets_of(app))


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
    who = record.get("initiatedBy") or {}
    return str(who.get("username") or ("auto-sync" if who.get("automated") else "unknown"))


def _subjects(snapshot: Snapshot, revisions: set[str]) -> dict[str, str]:
    known = own_commits(snapshot, revisions)
    commits = history.describe(snapshot, known) if known else {}
    return {sha: f"{each.subject[:120]} ({each.author})" for sha, each in commits.items()}
