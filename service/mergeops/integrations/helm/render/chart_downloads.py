"""Fetches a chart, and unpacks it."""

from mergeops.apps.chart_archives import Files, unpacked, without_outside_schemas
from mergeops.apps.targets import RemoteChart
from mergeops.remote.errors import NotFetchedError
from mergeops.remote.fetcher import Fetcher


def remote_chart(chart: RemoteChart, fetcher: Fetcher) -> Files:
    if not chart.repository.startswith(("http://", "https://", "oci://")):
        raise NotFetchedError("its repository is not known")
    from mergeops.integrations.helm.repositories import download_chart

    files = unpacked(download_chart(chart, fetcher))
    # A chart of Applications names further sources. The other addresses in a chart are its examples and defaults.
    fetcher.trust_files({path: content for path, content in files.items() if b"repoURL" in content})
    return without_outside_schemas(files)
