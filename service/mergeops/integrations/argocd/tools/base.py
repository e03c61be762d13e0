"""What the tools about one Application share: finding it, and showing it without its secrets."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from mergeops.apps.display import USER_INFO, source_secrets
from mergeops.contracts.output import Output
from mergeops.contracts.run import COMMIT
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.text import REDACTED
from mergeops.integrations.argocd.client import API_VERSION, IN_CLUSTER, Application
from mergeops.kube.cluster import Reader
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor

MAX_SUGGESTED = 20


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


def own_commits(snapshot: Snapshot, revisions: Iterable[str]) -> list[str]:
    """Those that are commits of this repository."""
    known = []
    for each in filter(COMMIT.fullmatch, revisions):
        with suppress(InputError):
            known.append(snapshot.at(each).commit)
    return known


def place(app: Application) -> str:
    cluster = "in-cluster" if app.destination_cluster in IN_CLUSTER else app.destination_cluster
    return f"{cluster}/{app.destination_namespace or '-'}"


def secrets_of(app: Application) -> list[str]:
    return [secret for each in app.sources for secret in source_secrets(each)]


def redactor_for(app: Application) -> Redactor:
    return Redactor(secrets_of(app))
