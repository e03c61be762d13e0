"""Downloads charts, and lists their versions, from the hosts that the server allows.

`helm pull` would follow an index or a redirect to any host, so each hop is made, and checked, here.
"""

import hashlib
import json
import re
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from urllib.parse import quote, urlencode, urljoin

import httpx2
import yaml

from mergeops.apps.targets import RemoteChart
from mergeops.core.errors import MergeopsError
from mergeops.core.versions import newest_first, newest_matching
from mergeops.integrations.helm.index import Index, parse_index

MAX_DOWNLOAD_BYTES = 64_000_000
MAX_REDIRECTS = 5
MAX_TAG_PAGES = 50
DEADLINE_SECONDS = 60
CHART_LAYER = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
OCI_MANIFEST = "application/vnd.oci.image.manifest.v1+json"
VERSION_TAG = re.compile(r"v?\d+\.\d+\.\d+[\w.-]*")


class ChartUnavailableError(MergeopsError):
    pass


class ChartHostNotAllowedError(ChartUnavailableError):
    pass


class ChartHostDownError(ChartUnavailableError):
    pass


def download_chart(chart: RemoteChart, allowed_hosts: Collection[str]) -> bytes:
    """The chart's archive."""
    with _downloading(allowed_hosts) as download:
        return download.from_registry(chart) if chart.is_in_registry else download.from_index(chart)


def download_index(repository: str, allowed_hosts: Collection[str]) -> Index:
    with _downloading(allowed_hosts) as download:
        return download.index(repository)


def chart_versions(chart: RemoteChart, allowed_hosts: Collection[str]) -> list[str]:
    """Newest first."""
    with _downloading(allowed_hosts) as download:
        if chart.is_in_registry:
            return newest_first(download.versions_in_registry(chart))
        return newest_first(each.version for each in download.index(chart.repository).get(chart.name, ()))


@contextmanager
def _downloading(allowed_hosts: Collection[str]) -> Iterator["_Download"]:
    """No credential is ever sent."""
    try:
        with httpx2.Client(timeout=15) as client:
            yield _Download(client, allowed_hosts)
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise ChartHostDownError(f"its host could not be reached ({error})") from error
    except (ValueError, LookupError, TypeError, AttributeError, yaml.YAMLError) as error:
        raise ChartUnavailableError("its host did not answer as a chart repository does") from error


class _Download:
    def __init__(self, client: httpx2.Client, allowed_hosts: Collection[str]) -> None:
        self._client, self._allowed_hosts = client, allowed_hosts
        self._deadline = time.monotonic() + DEADLINE_SECONDS
        self._tokens: dict[str, str] = {}

    def index(self, repository: str) -> Index:
        return parse_index(self._get(f"{repository.rstrip('/')}/index.yaml"))

    def from_index(self, chart: RemoteChart) -> bytes:
        by_version = {entry.version: entry for entry in self.index(chart.repository).get(chart.name, ())}
        entry = by_version[_version(chart, by_version)]
        url = urljoin(chart.repository.rstrip("/") + "/", entry.url)
        if url.startswith("oci://"):
            return self.from_registry(RemoteChart(url.rpartition("/")[0], chart.name, entry.version))
        return _verified(self._get(url), entry.digest)

    def versions_in_registry(self, chart: RemoteChart) -> list[str]:
        """A tag cannot hold a `+`, so Helm writes `_`. Other tags, such as signatures, are left out."""
        address, tags = f"{_registry_address(chart)}/tags/list", list[str]()
        for _ in range(MAX_TAG_PAGES):
            body, following = self._page(address)
            tags += json.loads(body)["tags"] or []
            if not following:
                return [tag.replace("_", "+") for tag in tags if VERSION_TAG.fullmatch(tag)]
            address = following
        raise ChartUnavailableError(f"its tags fill more than {MAX_TAG_PAGES} pages")

    def from_registry(self, chart: RemoteChart) -> bytes:
        base, tag = _registry_address(chart), chart.version.replace("+", "_")
        if not VERSION_TAG.fullmatch(tag) and not re.fullmatch(r"sha256:\w+", tag):
            tag = _version(chart, self.versions_in_registry(chart)).replace("+", "_")
        layers = json.loads(self._get(f"{base}/manifests/{tag}", accept=OCI_MANIFEST))["layers"]
        digest = {layer["mediaType"]: layer["digest"] for layer in layers}[CHART_LAYER]
        return _verified(self._get(f"{base}/blobs/{digest}"), digest)

    def _get(self, address: str, accept: str = "*/*") -> bytes:
        return self._page(address, accept)[0]

    def _page(self, address: str, accept: str = "*/*") -> tuple[bytes, str | None]:
        """The body, and the address of the next page."""
        for _ in range(MAX_REDIRECTS + 2):
            url = httpx2.URL(address)
            host = url.netloc.decode()
            if not any(fnmatch(host, allowed) for allowed in self._allowed_hosts):
                raise ChartHostNotAllowedError(f"{host or address} is not in MERGEOPS_CHART_HOSTS")
            headers = {"Accept": accept, **({"Authorization": token} if (token := self._tokens.get(host)) else {})}
            with self._client.stream("GET", url, headers=headers) as response:
                challenge = response.headers.get("www-authenticate", "")
                if response.is_redirect:
                    address = urljoin(address, response.headers["location"])
                elif response.status_code == 401 and challenge.startswith("Bearer") and host not in self._tokens:
                    self._sign_in_anonymously(host, challenge)
                elif response.is_success:
                    following = response.links.get("next", {}).get("url")
                    return self._body(response), following and urljoin(address, following)
                else:
                    failure = ChartHostDownError if response.is_server_error else ChartUnavailableError
                    raise failure(f"{host} answered {response.status_code}")
        raise ChartUnavailableError("there were too many redirects")

    def _sign_in_anonymously(self, host: str, challenge: str) -> None:
        self._tokens[host] = ""
        wanted = dict(re.findall(r'(\w+)="([^"]*)"', challenge))
        granted = json.loads(self._get(f"{wanted.pop('realm')}?{urlencode(wanted)}"))
        self._tokens[host] = f"Bearer {granted.get('token') or granted['access_token']}"

    def _body(self, response: httpx2.Response) -> bytes:
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MAX_DOWNLOAD_BYTES or time.monotonic() > self._deadline:
                raise ChartUnavailableError("the download is too large or too slow")
        return bytes(body)


def _registry_address(chart: RemoteChart) -> str:
    host, _, path = f"{chart.repository.removeprefix('oci://').rstrip('/')}/{chart.name}".partition("/")
    scheme = "http" if host.partition(":")[0] in ("localhost", "127.0.0.1") else "https"
    return f"{scheme}://{'registry-1.docker.io' if host == 'docker.io' else host}/v2/{quote(path)}"


def _version(chart: RemoteChart, available: Collection[str]) -> str:
    if version := newest_matching(chart.version, available):
        return version
    known = ", ".join(newest_first(available)[:5])
    hint = f"its newest are {known}" if known else f"it has no chart called {chart.name}"
    raise ChartUnavailableError(f"its repository has no version {chart.version or 'that is released'}; {hint}")


def _verified(archive: bytes, digest: str) -> bytes:
    if digest and hashlib.sha256(archive).hexdigest() != digest.removeprefix("sha256:"):
        raise ChartUnavailableError("the archive does not match its digest")
    return archive
