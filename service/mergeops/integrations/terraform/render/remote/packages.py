"""Downloads the package that a module's `source` names."""

import posixpath
import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlencode

from mergeops.apps.render.rendered import fingerprint_of
from mergeops.apps.tree import Mount
from mergeops.integrations.terraform.render.remote.addresses import Address, split_address
from mergeops.integrations.terraform.render.remote.registry import location_in, location_in_registry, registry_module
from mergeops.remote.archives import Files, unpack
from mergeops.remote.errors import FetchError, NotFetchedError
from mergeops.remote.fetcher import Fetcher
from mergeops.remote.sources import RemoteSource

GIT = re.compile(r"git::|ssh://|[\w.-]+@[\w.-]+:|(github\.com|gitlab\.com|bitbucket\.org)/|.*\.git$")
# Here whatever follows the repository's name is a folder in it, even with one slash.
GITHUB_FOLDER = re.compile(r"(github\.com/[^/]+/[^/]+)/(.+)")
ARCHIVES = (".zip", ".tar.gz", ".tgz")
WEB = ("https://", "http://")


class Package(NamedTuple):
    mount: Mount
    folder: str
    """The module's folder in it."""


def fetch_package(fetcher: Fetcher, source: str, version: str = "") -> Package:
    """Raises NotFetchedError or FetchError."""
    address = split_address(source)
    if module := registry_module(address.package):
        location = location_in_registry(fetcher, module, version or address.query.get("version", ""))
    elif address.package.startswith(WEB) and not GIT.match(address.package) and not _is_archive(address):
        url = _url(address.package, address.query | {"terraform-get": "1"})
        if not (location := location_in(fetcher.download(RemoteSource.of(address.package), url)) or ""):
            raise FetchError("its address gives neither an archive nor the header `X-Terraform-Get`")
    else:
        return _downloaded(fetcher, address)
    mount, folder = _downloaded(fetcher.vouching(), split_address(location))
    return Package(mount, posixpath.join(folder, address.folder))


def _downloaded(fetcher: Fetcher, address: Address) -> Package:
    package, folder, query = _in_repository(address)
    package = package.removeprefix("https::")
    if GIT.match(package) and not _is_archive(address):
        snapshot = fetcher.repository(package, query.get("ref", ""))
        return Package(Mount(f"{RemoteSource.of(package)}@{snapshot.commit[:12]}", snapshot), folder)
    if package.startswith("oci://"):
        version = query.get("digest") or query.get("tag", "latest")
        return Package(Mount(f"{RemoteSource.of(package)}@{version}", fetcher.artifact(package, version)), folder)
    if not package.startswith(WEB):
        raise NotFetchedError("mergeops reads modules only from git, from registries and from archives on the web")
    source, checksum = RemoteSource.of(package), query.get("checksum", "")
    url = _url(package, {key: value for key, value in query.items() if key not in ("archive", "checksum")})
    page = fetcher.download(source, url, digest=checksum if checksum.startswith("sha256:") else "")
    folder, files = _without_wildcard(folder, fetcher.trust_files(unpack(page.body), url))
    # The query may be all that tells two archives apart, but it may also hold a token.
    return Package(Mount(f"{source}#{fingerprint_of(url)}", files), folder)


def _in_repository(address: Address) -> Address:
    if found := GITHUB_FOLDER.fullmatch(address.package):
        return Address(found[1], posixpath.join(found[2], address.folder), address.query)
    return address


def _is_archive(address: Address) -> bool:
    return address.package.endswith(ARCHIVES) or "archive" in address.query


def _url(package: str, query: Mapping[str, str]) -> str:
    return f"{package}?{urlencode(query)}" if query else package


def _without_wildcard(folder: str, files: Files) -> tuple[str, Files]:
    """`//*` stands for the one folder at the top of an archive, whose name often holds the version."""
    first, _, rest = folder.partition("/")
    if first != "*":
        return folder, files
    return rest, {path.partition("/")[2]: content for path, content in files.items() if "/" in path}
