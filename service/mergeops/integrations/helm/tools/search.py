"""Finds charts, in the repository and in chart repositories."""

import posixpath
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.charts import metadata
from mergeops.apps.targets import HelmSource, RemoteChart
from mergeops.contracts.output import Output, table
from mergeops.contracts.tool import Tool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError, MergeopsError, UnreachableError
from mergeops.core.resources import dig, items_at
from mergeops.core.versions import newest_first, newest_matching
from mergeops.integrations.helm.repositories import download_index
from mergeops.integrations.helm.tools.charts import naming_failures, reads_charts, require_address

MAX_HITS = 25
MAX_REPOSITORIES = 8
MAX_DESCRIPTION_CHARS = 140


class FoundChart(NamedTuple):
    chart: str
    version: str
    app_version: str
    description: str
    keywords: str = ""


class SearchCharts(Tool):
    """Find charts by name, description or keyword, each with its newest version."""

    name = "search_charts"
    narrow_hint = "Give more words, or one `repository`."

    query: str = ""
    """Every word must match. Empty lists all."""
    repository: str | None = None
    """An `https://…` chart repository. By default: this repository's own charts, and the repositories that it uses."""

    @classmethod
    def is_offered(cls, workspace: Workspace) -> bool:
        return reads_charts(workspace)

    def run(self, workspace: Workspace, output: Output) -> None:
        if self.repository:
            self._show(self.repository, _published(self.repository, workspace), output)
            return
        self._show(f"this repository at {workspace.main.commit[:7]}", _own(workspace.catalog), output)
        if not workspace.fetcher.is_on:
            output.say("Downloads are turned off, so no chart elsewhere can be read.")
            return
        used = sorted(set(_repositories_in(workspace.catalog)))
        searched = [each for each in used if each.startswith(("http://", "https://"))][:MAX_REPOSITORIES]
        with ThreadPoolExecutor(4) as pool:
            for repository, hits in [(each, pool.submit(_published, each, workspace)) for each in searched]:
                try:
                    self._show(repository, hits.result(), output)
                except UnreachableError as error:
                    output.unreachable(str(error))
                except MergeopsError as error:
                    output.say(str(error))
        if others := [each for each in used if each not in searched]:
            output.say(f"Also used here, and not searched: {', '.join(others)}")
        if hosts := workspace.fetcher.hosts.only:
            output.say(f"A `repository` may be on these hosts: {', '.join(sorted(hosts))}")
        else:
            output.say("Any other `repository` can be read only if the request gives its address.")

    def _show(self, place: str, hits: Iterable[FoundChart], output: Output) -> None:
        words = self.query.lower().split()

        def rank(hit: FoundChart) -> tuple[bool, int, str]:
            name = posixpath.basename(hit.chart).lower()
            return name not in words, -sum(word in name for word in words), hit.chart

        found = [
            hit
            for hit in hits
            if all(word in f"{hit.chart} {hit.description} {hit.keywords}".lower() for word in words)
        ]
        rows = ((*hit[:3], hit.description[:MAX_DESCRIPTION_CHARS]) for hit in sorted(found, key=rank))
        source = f"Charts in {place}" + (f" that match {self.query}" if words else "")
        output.evidence("output", source, table(("chart", "version", "app version", "description"), rows, MAX_HITS))


def _published(repository: str, workspace: Workspace) -> list[FoundChart]:
    require_address(repository)
    if repository.startswith("oci://"):
        raise InputError("An OCI registry has no index to search. Look a chart up by its name, with get_chart.")
    with naming_failures(f"The chart repository {repository}"):
        index = download_index(repository, workspace.fetcher)
    hits = []
    for name, entries in index.items():
        if by_version := {each.version: each for each in entries}:
            newest = by_version[newest_matching("", by_version) or newest_first(by_version)[0]]
            description = ("DEPRECATED. " if newest.is_deprecated else "") + newest.description
            hits.append(FoundChart(name, newest.version, newest.app_version, description, newest.keywords))
    return hits


def _own(catalog: Catalog) -> Iterator[FoundChart]:
    for folder in catalog.layout.charts:
        declared = metadata(catalog.tree, posixpath.join(folder, "Chart.yaml"))
        version, app_version, description = (
            str(declared.get(key, "")) for key in ("version", "appVersion", "description")
        )
        yield FoundChart(
            folder or ".", version, app_version, description, f"{declared.get('name')} {declared.get('keywords', '')}"
        )


def _repositories_in(catalog: Catalog) -> Iterator[str]:
    """Of the charts that it deploys, and that its own charts depend on."""
    charts = (each.chart for target in catalog.targets for each in target.sources if isinstance(each, HelmSource))
    named = [each.repository for each in charts if isinstance(each, RemoteChart)]
    for folder in catalog.layout.charts:
        declared = metadata(catalog.tree, posixpath.join(folder, "Chart.yaml"))
        named += [str(dig(each, "repository")) for _, each in items_at(declared, "dependencies")]
    return (each.rstrip("/") for each in named if each.startswith(("http://", "https://", "oci://")))
