"""The tools for a chart's metadata and default values, and the base class of every tool that reads one chart."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from mergeops.apps.chart_archives import Files
from mergeops.apps.documents import TextNode, load_mapping, parse
from mergeops.apps.edit.text.data import read
from mergeops.apps.fields import spell
from mergeops.apps.targets import RemoteChart
from mergeops.apps.yaml_text import as_yaml
from mergeops.contracts.output import Output
from mergeops.contracts.tool import Tool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import ChoiceNeededError, InputError, MergeopsError, UnreachableError
from mergeops.core.resources import FieldPath, dig, items_at
from mergeops.integrations.helm.release_secrets import Mask, Rendering
from mergeops.integrations.helm.render.chart_downloads import remote_chart
from mergeops.integrations.helm.repositories import chart_versions
from mergeops.integrations.helm.tools.parts import matching_keys, path_of, whole_or_outline
from mergeops.remote.errors import HostDownError
from mergeops.repo.snapshot import decode

OWN_FILES = re.compile(r"Chart\.yaml|values\.yaml|values\.schema\.json|[^/]+\.md|templates/.+")

MAX_VERSIONS = 20
DECLARED = ("name", "version", "appVersion", "description", "type", "deprecated", "kubeVersion", "home", "sources")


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
            files = remote_chart(RemoteChart(repository, self.chart, self.version or ""), workspace.fetcher)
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
    return bool(workspace.fetcher.is_on or workspace.live.clusters)


def require_address(repository: str) -> None:
    if not repository.startswith(("http://", "https://", "oci://")):
        raise InputError(f"{repository} is not an address. A repository starts with https:// or oci://.")


@contextmanager
def naming_failures(what: str) -> Iterator[None]:
    try:
        yield
    except HostDownError as error:
        raise UnreachableError(f"{what} cannot be read: {error}.") from error
    except MergeopsError as error:
        raise InputError(f"{what} cannot be read: {str(error).rstrip('.')}.") from error


class GetChart(ChartTool):
    """What a chart is: its metadata, published versions, dependencies and top-level values. This is also how to look
    one up in an OCI registry."""

    name = "get_chart"

    def run(self, workspace: Workspace, output: Output) -> None:
        chart = self._open(workspace)
        declared = chart.mapping("Chart.yaml")
        facts: dict[str, Any] = {key: declared.get(key) for key in DECLARED}
        facts["dependencies"] = [
            " ".join(str(dig(each, key)) for key in ("name", "version", "repository", "condition") if dig(each, key))
            for _, each in items_at(declared, "dependencies")
        ]
        if isinstance(chart.source, RemoteChart):
            with naming_failures(f"The versions of {self.chart} in {self.repository}"):
                versions = chart_versions(chart.source, workspace.fetcher)
            older = f" and {len(versions) - MAX_VERSIONS} older" if len(versions) > MAX_VERSIONS else ""
            facts["published"] = ", ".join(versions[:MAX_VERSIONS]) + older
        facts["has"] = ", ".join(each for each in ("values.schema.json", *chart.documents) if chart.text(each))
        facts["crds"] = sum(path.startswith("crds/") for path in chart.files)
        facts["top-level values"] = ", ".join(chart.mapping("values.yaml"))
        output.evidence("output", f"The chart {chart.label}", as_yaml({key: it for key, it in facts.items() if it}))


class GetChartValues(ChartTool):
    """A chart's default values, with their comments. Long ones are given as an outline."""

    name = "get_chart_values"
    narrow_hint = "Ask for a `key`."

    key: str | None = None
    """Such as `replica.persistence`."""
    matching: str | None = None
    """List only the keys whose path holds this word, such as `replica` or `existingSecret`."""

    def run(self, workspace: Workspace, output: Output) -> None:
        chart, redactor = self._open(workspace), workspace.main.redactor
        defaults, text = chart.mapping("values.yaml"), chart.text("values.yaml")
        # What a published chart writes into a Secret by default is no secret, and is often its whole config.
        templates = chart.templates if isinstance(chart.source, str) else {}
        mask = Mask([Rendering({}, defaults, [], templates)], redactor)
        values = mask.values(defaults)
        path = path_of(values, self.key)
        source = f"values.yaml of {chart.label}" + (f": {spell(path)}" if path else "")
        if self.matching:
            output.evidence("file", f"{source}, keys with {self.matching}", matching_keys(values, path, self.matching))
            return
        # Redacted before it is cut, since a line may be known for a secret only by those around it.
        written = _written(redactor.text(text).split("\n"), _node_at(parse(text), path)) if path else text
        shown = mask.text(written) if written else as_yaml(read(values, path))
        output.evidence("file", source, whole_or_outline(shown, read(values, path)))


def _node_at(roots: list[TextNode], path: FieldPath) -> TextNode | None:
    """None unless it is written out in one place."""
    node: Any = roots[0]
    with suppress(LookupError, TypeError):
        for step in path:
            node = node.members[step]
        return node if len(roots) == 1 and not node.is_alias else None
    return None


def _written(lines: list[str], node: TextNode | None) -> str:
    """With the comments above it, and those indented below it, which are often examples."""
    if not node:
        return ""
    head = node.key or node
    start = head.line - 1
    while start and lines[start - 1].lstrip().startswith("#") and _indent(lines[start - 1]) <= head.column:
        start -= 1
    end, column = head.line, _indent(lines[head.line - 1])
    while end < len(lines) and _is_below(lines[end], column, is_key=bool(node.key)):
        end += 1
    while end > head.line and lines[end - 1].lstrip()[:1] in ("", "#") and _indent(lines[end - 1]) <= column:
        end -= 1
    return "\n".join(lines[start:end])


def _is_below(line: str, column: int, *, is_key: bool) -> bool:
    is_own_item = is_key and line[column : column + 2] == "- " and _indent(line) == column
    return line.lstrip()[:1] in ("", "#") or _indent(line) > column or is_own_item


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
