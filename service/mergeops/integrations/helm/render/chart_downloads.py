"""Fetches a chart, and unpacks it."""

from mergeops.apps.chart_archives import Files, unpacked, without_outside_schemas
from mergeops.apps.targets import RemoteChart
from mergeops.remote.errors import NotFetchedError
from mergeops.remote.fetcher import Fetcher


def remote_chart(chart: RemoteChart, fetcher: Fetcher) -> Files:
    if not chart.repository.startswith(("http://", "https://", "oci://")):
        raise NotFetchedError("its repository is not known")
    from mergeops.integrations.helm.repositories import download_chart

    return without_outside_schemas(unpacked(download_chart(chart, fetcher)))
