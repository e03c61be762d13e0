"""A chart repository and an OCI registry that asks for an anonymous token."""

import hashlib
import json
import tempfile
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl

import yaml

from tests.fakes.git_host import basic
from tests.fakes.server import FakeServer, Response
from tests.samples import chart, dump, packaged

TAGS_PER_PAGE = 2


@cache
def _packaged(files):
    with tempfile.TemporaryDirectory() as scratch:
        return packaged(dict(files), Path(scratch))


class FakeChartHost(FakeServer):
    def __init__(self):
        super().__init__()
        self.host = self.url.removeprefix("http://")
        self.requests, self.authorizations = [], []
        self.login = None
        """The `user:password` that its pages and its token service ask for."""
        self.pages = {"/token": b'{"token": "anonymous"}'}
        self.redirects = {}
        self.is_down = False
        self._entries = {}

    def publish(self, version, files=None, name="api"):
        """Publishes a chart at the root, and as `charts/NAME` in the registry."""
        files = files or chart(name, version=version)
        packed = _packaged(tuple(files.items()))
        digest = hashlib.sha256(packed).hexdigest()
        entry = {"name": name, "version": version, "urls": [f"{name}-{version}.tgz"], "digest": digest}
        self._entries.setdefault(name, []).append(yaml.safe_load(files.get(f"{name}/Chart.yaml", "{}")) | entry)
        layer = {"mediaType": "application/vnd.cncf.helm.chart.content.v1.tar+gzip", "digest": f"sha256:{digest}"}
        self.pages |= {
            "/index.yaml": dump({"apiVersion": "v1", "entries": self._entries}).encode(),
            f"/{name}-{version}.tgz": packed,
            f"/v2/charts/{name}/manifests/{version.replace('+', '_')}": json.dumps({"layers": [layer]}).encode(),
            f"/v2/charts/{name}/blobs/sha256:{digest}": packed,
        }

    def respond(self, request):
        self.requests.append(request.path)
        self.authorizations.append(request.headers["Authorization"])
        if self.login and not request.path.startswith("/v2/") and self.authorizations[-1] != basic(self.login):
            return Response(401, b"", {"WWW-Authenticate": 'Basic realm="charts"'})
        if self.is_down:
            return Response(503)
        if request.path.startswith("/v2/") and request.headers["Authorization"] != "Bearer anonymous":
            return Response(401, b"", {"WWW-Authenticate": f'Bearer realm="{self.url}/token",service="charts"'})
        if request.path in self.redirects:
            return Response(302, b"", {"Location": self.redirects[request.path]})
        if (name := request.path.removeprefix("/v2/charts/").removesuffix("/tags/list")) in self._entries:
            return self._tags(name, dict(parse_qsl(request.query)).get("last", ""))
        return Response(200, self.pages[request.path], {}) if request.path in self.pages else Response(404, b"", {})

    def _tags(self, name, last):
        """In lexical order and in pages, as the OCI distribution spec has it. One is a signature's."""
        tags = sorted([*(each["version"].replace("+", "_") for each in self._entries[name]), "sha256-0a1b.sig"])
        rest = [each for each in tags if each > last]
        page = rest[:TAGS_PER_PAGE]
        link = {"Link": f'</v2/charts/{name}/tags/list?last={page[-1]}>; rel="next"'} if rest != page else {}
        return Response.json(200, {"name": f"charts/{name}", "tags": page}, link)


def large_index(charts, versions):
    """As `helm repo index` writes it. With 120 charts of 170 versions, it has about 25 MB."""
    entry = """\
  - annotations:
      category: Database
      images: |
        - name: NAME
          image: registry.example.com/charts/NAME:7.2.4-debian-12-r9
        - name: NAME-exporter
          image: registry.example.com/charts/NAME-exporter:1.58.0-debian-12-r4
        - name: os-shell
          image: registry.example.com/charts/os-shell:12-debian-12-r16
      licenses: Apache-2.0
    apiVersion: v2
    appVersion: 7.2.4
    created: "2024-03-08T15:56:05.123456789Z"
    dependencies:
    - name: common
      repository: oci://registry.example.com/charts
      tags:
      - common
      version: 2.x.x
    description: NAME is an advanced key-value store. It is often referred to as a data structure
      server, since keys can contain strings, hashes, lists, sets and sorted sets.
    digest: 5e2d0f3c8b7a69584736251403f2e1d0c9b8a79685746352413f2e1d0c9b8a79
    home: https://example.com
    icon: https://example.com/assets/stacks/NAME/img/NAME-stack-220x234.png
    keywords:
    - keyvalue
    - database
    maintainers:
    - name: Example
      url: https://example.com/charts
    name: NAME
    sources:
    - https://example.com/charts/tree/main/NAME
    urls:
    - https://example.com/charts/NAME-VERSION.tgz
    version: VERSION
"""
    parts = ["apiVersion: v1\nentries:\n"]
    for name in (f"store-{number}" for number in range(charts)):
        named = entry.replace("NAME", name)
        parts += [f"  {name}:\n", *(named.replace("VERSION", f"1.{minor}.0") for minor in range(versions))]
    return "".join(parts).encode()
