"""Fetches a chart from a host that the server allows."""

from collections.abc import Collection
from time import monotonic
from typing import Literal

from mergeops.apps.chart_archives import Files, unpacked, without_outside_schemas
from mergeops.apps.targets import RemoteChart
from mergeops.core.errors import MergeopsError
from mergeops.core.recent import Recent

# A version range may move, and a download is reused for this long.
DOWNLOAD_SECONDS = 600

_archives = Recent[bytes](max_entries=64, max_size=16_000_000)


class NotFetchedError(MergeopsError):
    """No download was tried, since none is allowed or possible."""


def remote_chart(chart: RemoteChart, hosts: Collection[str]) -> Files:
    if not chart.repository.startswith(("http://", "https://", "oci://")):
        raise NotFetchedError("its repository is not known")
    if not hosts:
        raise NotFetchedError("MERGEOPS_CHART_HOSTS allows no downloads")
    return without_outside_schemas(unpacked(_download(chart, frozenset(hosts))))


def cause_of(error: MergeopsError) -> Literal["remote", "download"]:
    """Of the gap that a chart leaves when `remote_chart` fails."""
    return "remote" if isinstance(error, NotFetchedError) else "download"


def _download(chart: RemoteChart, hosts: frozenset[str]) -> bytes:
    from mergeops.integrations.helm.repositories import ChartHostNotAllowedError, download_chart

    period = monotonic() // DOWNLOAD_SECONDS
    try:
        return _archives.get((chart, hosts, period), lambda: download_chart(chart, hosts), len)
    except ChartHostNotAllowedError as error:
        raise NotFetchedError(str(error)) from error
