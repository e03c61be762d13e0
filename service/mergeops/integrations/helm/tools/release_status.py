"""How a release is doing, and how it got there."""

from collections.abc import Iterator

from pydantic import PositiveInt

from mergeops.contracts.output import Output, table
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig
from mergeops.integrations.helm.client import Contents, DamagedReleaseError, Revision
from mergeops.integrations.helm.tools.releases import MAX_REVISIONS, OpenRelease, ReleaseTool
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader
from mergeops.kube.workloads import ready_pods, updated_pods, wanted_pods

MAX_WORKLOADS = 30
MAX_NOTES_CHARS = 3000
WORKLOADS = frozenset({("apps", "Deployment"), ("apps", "StatefulSet"), ("apps", "DaemonSet")})


class GetRelease(ReleaseTool):
    """A release's status, chart, objects, hooks and notes, and how many pods of each workload are ready now."""

    name = "get_release"
    revision: PositiveInt | None = None
    """By default, the latest."""

    def run(self, workspace: Workspace, output: Output) -> None:
        release = self._open(workspace)
        revision = release.revision(self.revision)
        contents, objects = release.contents(revision.number), release.objects(revision.number, with_hooks=False)
        chart, mask = contents.chart, release.mask
        lines = [
            f"status: {revision.status}, since {contents.deployed_at}",
            f"chart: {chart.name} {chart.version}"
            + (f", app version {chart.app_version}" if chart.app_version else ""),
            f"description: {mask.text(contents.description)}",
        ]
        deployed = [each.number for each in release.history if each.status == "deployed"]
        if revision.number not in deployed:
            lines.append(f"The deployed revision is {deployed[-1]}." if deployed else "No revision is deployed.")
        readiness = _readiness(workspace.live.reader(self.cluster), objects)
        rows = ((mask.text(each.label), each.namespace, mask.text(readiness.get(each, ""))) for each in objects)
        lines.append(table(("object", "namespace", "now"), rows))
        if contents.hooks:
            hooks = ((f"{each.kind}/{each.name}", ", ".join(each.events), each.phase) for each in contents.hooks)
            lines.append(table(("hook", "runs at", "last run"), ((mask.text(name), *rest) for name, *rest in hooks)))
        if contents.notes:
            notes = "Not shown: they may quote a Secret that the chart looked up." if _looks_up(contents) else ""
            lines.append(f"notes:\n{notes or mask.text(contents.notes)[:MAX_NOTES_CHARS]}")
        output.evidence("object", f"{release.label}, revision {revision.number}", "\n".join(lines))


class GetReleaseHistory(ReleaseTool):
    """A release's latest revisions, newest first, each with its status, chart and Helm's description."""

    name = "get_release_history"

    def run(self, workspace: Workspace, output: Output) -> None:
        release = self._open(workspace)
        newest_first = enumerate(reversed(release.history))
        rows = (list(_row(release, each)) if at < MAX_REVISIONS else [] for at, each in newest_first)
        header = ("revision", "status", "updated", "chart", "app version", "description")
        output.evidence("object", f"{release.label}, history", table(header, rows, MAX_REVISIONS))


def _row(release: OpenRelease, revision: Revision) -> Iterator[object]:
    yield from (revision.number, revision.status)
    try:
        contents = release.contents(revision.number)
    except DamagedReleaseError as error:
        yield error
        return
    yield from (contents.deployed_at, f"{contents.chart.name} {contents.chart.version}", contents.chart.app_version)
    yield release.mask.text(contents.description)


def _readiness(reader: Reader, objects: list[Resource]) -> dict[Resource, str]:
    workloads = [each for each in objects if (each.group, each.kind) in WORKLOADS]
    return {each: _ready(reader, each) if at < MAX_WORKLOADS else "not read" for at, each in enumerate(workloads)}


def _ready(reader: Reader, workload: Resource) -> str:
    try:
        live = reader.get_named(reader.kind(workload.kind, "apps/v1"), workload.name, workload.namespace)
    except (InputError, ApiError) as error:
        return f"not read: {error}"
    if not live:
        return "missing"
    ready, wanted, updated = ready_pods(live), wanted_pods(live), updated_pods(live)
    # The old pods stay ready while new ones fail.
    rolling = (dig(live, "status", "replicas") or 0) > updated or updated < wanted
    return f"{ready} of {wanted} ready" + (f"; the rollout is unfinished, with {updated} updated" if rolling else "")


def _looks_up(contents: Contents) -> bool:
    """Whether the notes, or a helper that they may use, read objects that the release does not hold."""
    notes = contents.chart.templates.get("templates/NOTES.txt", b"")
    helpers = (text for path, text in contents.chart.templates.items() if "/_" in path)
    return b"lookup " in notes or (b"include " in notes and any(b"lookup " in each for each in helpers))
