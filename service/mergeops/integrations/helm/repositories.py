"""Downloads charts, and lists their versions.

`helm pull` would follow an index or a redirect to any host, so mergeops reads repositories itself.
"""

from collections.abc import Collection
from urllib.parse import urljoin

import yaml

from mergeops.apps.targets import RemoteChart
from mergeops.core.versions import newest_first, newest_matching
from mergeops.integrations.helm.index import Index, parse_index
from mergeops.remote.errors import FetchError
from mergeops.remote.fetcher import Fetcher
from mergeops.remote.sources import RemoteSource, web_url

CHART_LAYER = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"


def download_chart(chart: RemoteChart, fetcher: Fetcher) -> bytes:
    """The chart's archive."""
    source = RemoteSource.of(chart.repository, chart.name)
    if chart.is_in_registry:
        return fetcher.layer(source, chart.version, CHART_LAYER)
    by_version = {entry.version: entry for entry in _index_for(chart, fetcher).get(chart.name, ())}
    entry = by_version[_version(chart, by_version)]
    if entry.url.startswith("oci://"):
        in_registry = RemoteSource.of(entry.url.rpartition("/")[0], chart.name)
        fetcher.trust_source(in_registry)
        return fetcher.layer(in_registry, entry.version, CHART_LAYER)
    try:
        url = urljoin(f"{web_url(chart.repository)}/", entry.url)
    except ValueError as error:
        raise FetchError("its index gives an address that is not valid") from error
    return fetcher.download(source, url, digest=entry.digest).body


def download_index(repository: str, fetcher: Fetcher) -> Index:
    page = fetcher.download(RemoteSource.of(repository), f"{web_url(repository)}/index.yaml")
    try:
        return parse_index(page.body)
    except (ValueError, LookupError, TypeError, AttributeError, yaml.YAMLError) as error:
        raise FetchError("its host did not answer as a chart repository does") from error


def chart_versions(chart: RemoteChart, fetcher: Fetcher) -> list[str]:
    """Newest first."""
    if chart.is_in_registry:
        return newest_first(fetcher.versions(RemoteSource.of(chart.repository, chart.name)))
    return newest_first(each.version for each in _index_for(chart, fetcher).get(chart.name, ()))


def _index_for(chart: RemoteChart, fetcher: Fetcher) -> Index:
    """All the charts of a repository share one download of its index."""
    fetcher.require_permitted(RemoteSource.of(chart.repository, chart.name))
    fetcher.trust_source(RemoteSource.of(chart.repository))
    return download_index(chart.repository, fetcher)


def _version(chart: RemoteChart, available: Collection[str]) -> str:
    if version := newest_matching(chart.version, available):
        return version
    known = ", ".join(newest_first(available)[:5])
    hint = f"its newest are {known}" if known else f"it has no chart called {chart.name}"
    raise FetchError(f"its repository has no version {chart.version or 'that is released'}; {hint}")
