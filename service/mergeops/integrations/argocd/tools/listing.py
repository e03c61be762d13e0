"""Lists Applications and projects."""

from collections import Counter

from mergeops.contracts.output import Output, table
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.resources import dig, items_at
from mergeops.integrations.argocd.client import API_VERSION, Application, abbreviated, sync_failure
from mergeops.integrations.argocd.tools.status import place, without_user_info
from mergeops.kube.objects import Object

NOTHING = "none"


class ListApplications(ClusterTool):
    """Argo CD's Applications in the projects that this repository may see, those in trouble first. Filters combine."""

    name = "argocd_applications"
    narrow_hint = "Filter by `project` or `name_contains`."
    out_of_sync: bool = False
    """Only those that are not Synced."""
    unhealthy: bool = False
    """Only those that are not Healthy, or whose sync failed."""
    project: str | None = None
    name_contains: str = ""
    app_namespace: str | None = None
    """Only for Applications that are kept outside Argo CD's namespace."""

    def run(self, workspace: Workspace, output: Output) -> None:
        reader = workspace.live.argocd(self.cluster)
        every = map(Application, reader.list(reader.kind("Application", API_VERSION), self.app_namespace))
        states, rows = Counter[str](), []
        for app in every:
            states[f"{app.sync_status} and {app.health}"] += 1
            if self._matches(app):
                rows.append((_is_well(app), app.is_synced, _row(app)))
        summary = "".join(f"; {count} {state}" for state, count in states.most_common())
        header = ("NAME", "PROJECT", "SYNC", "HEALTH", "DESTINATION", "DEPLOYED", "POLICY", "NOTE")
        lines = [
            f"{len(rows)} match, of {states.total()} in scope{summary}.",
            table(header, (r for *_, r in sorted(rows))),
        ]
        output.evidence("object", f"{reader.name}: Argo CD Applications", without_user_info("\n".join(lines)))

    def _matches(self, app: Application) -> bool:
        return (
            not (self.out_of_sync and app.is_synced)
            and not (self.unhealthy and _is_well(app))
            and self.project in (None, app.project)
            and self.name_contains.lower() in app.name
        )


class ListProjects(ClusterTool):
    """The Argo CD projects that this repository may see: what each may deploy, from where and to where."""

    name = "argocd_projects"
    narrow_hint = "Ask for one `project`."
    project: str | None = None

    def run(self, workspace: Workspace, output: Output) -> None:
        reader, binding = workspace.live.argocd(self.cluster), workspace.live.binding
        projects = reader.list(reader.kind("AppProject", API_VERSION))
        counts = Counter(Application(each).project for each in reader.list(reader.kind("Application", API_VERSION)))
        wanted = (each for each in projects if self.project in (None, each["metadata"]["name"]))
        text = "\n".join(_project(each, counts) for each in wanted) or "None."
        output.evidence("object", f"{reader.name}: Argo CD projects", without_user_info(text))
        if binding:
            bounds = {
                "projects": binding.argocd_projects,
                "namespaces": binding.namespaces,
                "cluster-wide kinds": binding.cluster_kinds,
            }
            listed = "; ".join(f"{what}: {', '.join(each) or NOTHING}" for what, each in bounds.items())
            output.say(f"A plan of this repository may use these {listed}.")


def _is_well(app: Application) -> bool:
    return app.health == "Healthy" and not sync_failure(app)


def _row(app: Application) -> tuple[str, ...]:
    operation = app.operation
    notes = [
        *(["being deleted"] if app.is_deleting else []),
        *([f"sync {operation.phase}"] if operation and operation.phase != "Succeeded" else []),
        *dict.fromkeys(each["type"] for _, each in items_at(app.body, "status", "conditions")),
    ]
    deployed, policy = abbreviated(app.deployed), "auto" if app.auto_sync else "manual"
    return app.name, app.project, app.sync_status, app.health, place(app), deployed, policy, ", ".join(notes)


def _project(body: Object, counts: Counter[str]) -> str:
    def listed(key: str, *fields: str) -> str:
        entries = (each for _, each in items_at(body, "spec", key))
        return ", ".join("/".join(str(each[f]) for f in fields if each.get(f)) if fields else each for each in entries)

    name, kind = body["metadata"]["name"], ("group", "kind", "name")
    facts = {
        "description": dig(body, "spec", "description"),
        "sources": listed("sourceRepos") or NOTHING,
        "destinations": listed("destinations", "name", "server", "namespace") or NOTHING,
        "cluster-wide kinds": listed("clusterResourceWhitelist", *kind) or NOTHING,
        "cluster-wide kinds denied": listed("clusterResourceBlacklist", *kind),
        "namespaced kinds": listed("namespaceResourceWhitelist", *kind) or "all",
        "namespaced kinds denied": listed("namespaceResourceBlacklist", *kind),
        "roles": listed("roles", "name"),
        "sync windows": "; ".join(
            f"{each.get('kind')} at {each.get('schedule')} {each.get('timeZone') or 'UTC'} for {each.get('duration')}"
            for _, each in items_at(body, "spec", "syncWindows")
        ),
    }
    return "\n".join(
        [f"{name} (Applications: {counts[name]})", *(f"  {k}: {each}" for k, each in facts.items() if each)]
    )
