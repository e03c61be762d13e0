"""What every tool that reads one chart shares."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from mergeops.apps.chart_archives import Files
from mergeops.apps.chart_reference import RemoteChart
from mergeops.apps.documents import load_mapping
from mergeops.contracts.tool import Tool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import ChoiceNeededError, InputError, MergeopsError, UnreachableError
from mergeops.integrations.helm.render.chart_downloads import remote_chart
from mergeops.integrations.helm.repositories import ChartHostDownError
from mergeops.repo.snapshot import decode

OWN_FILES = re.compile(r"Chart\.yaml|values\.yaml|values\.schema\.json|[^/]+\.md|templates/.+")


@dataclass(frozen=True)
class OpenChart:
    source: str | RemoteChart
    """A folder of the repository, or one version of a chart elsewhere."""
    label: str
    files: Files

    def text(self, name: str) -> str:
        """Empty if there is no such file."""
        found = next((content for path, content in self.files.items() if path.lower() == name.lower()), b"")
        return decode(found).replace("\r\n", "\n")

    def mapping(self, name: str) -> dict[str, Any]:
        try:
            return load_mapping(self.text(name))
        except InputError as error:
            raise InputError(f"{name} of {self.label}: {error}") from error

    @property
    def documents(self) -> list[str]:
        return sorted(path for path in self.files if path.endswith(".md") and "/" not in path)

    @property
    def templates(self) -> Files:
        return {path: content for path, content in self.files.items() if path.startswith("templates/")}


class ChartTool(Tool):
    chart: str
    """A folder of the repository or, with `repository`, a chart's name."""
    repository: str | None = None
    """`https://…` or `oci://…`, without the chart's name."""
    version: str | None = None
    """Or a range. By default, the newest."""

    @classmethod
    def is_offered(cls, workspace: Workspace) -> bool:
        return reads_charts(workspace)

    def _open(self, workspace: Workspace) -> OpenChart:
        return self._download(self.repository, workspace) if self.repository else self._in_git(workspace)

    def _download(self, repository: str, workspace: Workspace) -> OpenChart:
        require_address(repository)
        with naming_failures(f"The chart {self.chart} in {repository}"):
            files = remote_chart(RemoteChart(repository, self.chart, self.version or ""), workspace.chart_hosts)
        version = str(OpenChart("", self.chart, files).mapping("Chart.yaml").get("version"))
        is_exact = self.version is not None and self.version.startswith("sha256:")
        source = RemoteChart(repository, self.chart, str(self.version) if is_exact else version)
        return OpenChart(source, f"{self.chart} {version} in {repository}", files)

    def _in_git(self, workspace: Workspace) -> OpenChart:
        if "://" in self.chart:
            raise InputError("Give the address as `repository`, and only the chart's name as `chart`.")
        tree, charts = workspace.catalog.tree, workspace.catalog.layout.charts
        if (folder := tree.resolve(self.chart)) not in charts:
            problem = f"{self.chart} is no chart of this repository, and one elsewhere needs its `repository`."
            raise ChoiceNeededError(f"{problem} Those here:", sorted(charts) or ["none"])
        inside = {posixpath.relpath(path, folder or "."): path for path in tree.under(folder)}
        wanted = [name for name in inside if OWN_FILES.fullmatch(name)]
        tree.preload(inside[name] for name in wanted)
        files = {name: tree.content(inside[name]) for name in wanted if tree.resolve(inside[name]) in tree.files}
        return OpenChart(folder, f"{folder or 'the chart'} at {workspace.main.commit[:7]}", files)


def reads_charts(workspace: Workspace) -> bool:
    """With neither, the only charts are the repository's files, which the repository tools read."""
    return bool(workspace.chart_hosts or workspace.live.clusters)


def require_address(repository: str) -> None:
    if not repository.startswith(("http://", "https://", "oci://")):
        raise InputError(f"{repository} is not an address. A repository starts with https:// or oci://.")


@contextmanager
def naming_failures(what: str) -> Iterator[None]:
    try:
        yield
    except ChartHostDownError as error:
        raise UnreachableError(f"{what} cannot be read: {error}.") from error
    except MergeopsError as error:
        raise InputError(f"{what} cannot be read: {str(error).rstrip('.')}.") from error
