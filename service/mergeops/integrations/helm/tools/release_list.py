"""The releases in the namespaces in scope."""

from collections.abc import Iterator
from typing import NamedTuple

from mergeops.contracts.fields import Namespace
from mergeops.contracts.output import MAX_ROWS, Output, table
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import MergeopsError, UnreachableError
from mergeops.integrations.helm.client import Release
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader

NO_RELEASE_HINT = "Argo CD only renders a chart, so its apps have no release."


class Listed(NamedTuple):
    namespace: str
    name: str
    revision: int
    status: str


class Releases(NamedTuple):
    latest: list[Listed]
    forbidden: list[str]
    """The namespaces that could not be read."""

    @property
    def caveat(self) -> str:
        if not self.forbidden:
            return ""
        more = f" and {len(self.forbidden) - 20} more" if len(self.forbidden) > 20 else ""
        names = ", ".join(self.forbidden[:20]) + more
        return f"Helm keeps its releases in Secrets, which the reader may not list in: {names}."


class ListReleases(ClusterTool):
    """Helm releases, each with its latest revision, status and chart. Those in trouble come first."""

    name = "list_releases"
    narrow_hint = "Give a `namespace`, or `matching`."

    namespace: Namespace | None = None
    """By default, every one in scope."""
    matching: str | None = None
    """A part of the release's name."""

    def run(self, workspace: Workspace, output: Output) -> None:
        reader = workspace.live.reader(self.cluster)
        found = find_releases(reader, self.namespace)
        wanted = [each for each in found.latest if (self.matching or "").lower() in each.name]
        wanted.sort(key=lambda each: (each.status == "deployed", each))
        # Only the rows that are shown are worth a request each.
        rows = ((*each, *(_details(reader, each) if at < MAX_ROWS else ())) for at, each in enumerate(wanted))
        text = table(("namespace", "release", "revision", "status", "chart", "version", "app version", "updated"), rows)
        named = f" named like {self.matching}" if self.matching else ""
        source = f"{reader.name}: Helm releases{named} in {self.namespace or 'all namespaces in scope'}"
        notes = [found.caveat] if found.caveat else [] if wanted else [NO_RELEASE_HINT]
        output.evidence("object", source, "\n".join([text, *notes]))


def find_releases(reader: Reader, namespace: str | None, name: str | None = None) -> Releases:
    """From the Secrets' labels alone."""
    labels = f"owner=helm,name={name}" if name else "owner=helm"
    if not namespace and reader.sees_all_namespaces and (everywhere := _revisions(reader, None, labels)) is not None:
        return Releases(_latest(everywhere), [])
    # A reader is mostly given Secrets namespace by namespace.
    found = {each: _revisions(reader, each, labels) for each in ([namespace] if namespace else reader.namespaces())}
    revisions = [each for listed in found.values() for each in listed or ()]
    return Releases(_latest(revisions), [each for each, listed in found.items() if listed is None])


def _revisions(reader: Reader, namespace: str | None, labels: str) -> list[Listed] | None:
    """None if that is forbidden."""
    try:
        return list(_listed(reader, namespace, labels))
    except ApiError as error:
        if error.status != 403:
            raise
        return None


def _listed(reader: Reader, namespace: str | None, labels: str) -> Iterator[Listed]:
    for secret in reader.list("Secret", namespace, labels=labels, whole=False):
        name, version, status = (secret["metadata"]["labels"].get(key, "") for key in ("name", "version", "status"))
        if name and version.isdigit():
            yield Listed(secret["metadata"]["namespace"], name, int(version), status)


def _latest(revisions: list[Listed]) -> list[Listed]:
    return list({(each.namespace, each.name): each for each in sorted(revisions)}.values())


def _details(reader: Reader, listed: Listed) -> tuple[str, ...]:
    try:
        contents = Release(reader.within(listed.namespace).unmasked(), listed.name, listed.namespace).contents(
            listed.revision
        )
    except UnreachableError:
        raise
    except MergeopsError as error:
        return (str(error),)
    return contents.chart.name, contents.chart.version, contents.chart.app_version, contents.deployed_at
