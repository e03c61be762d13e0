"""Reads the address of a remote source, in any of its usual spellings."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from mergeops.remote.errors import NotFetchedError

ADDRESS = re.compile(
    r"""(?:git::)?
    (?:(?P<scheme>https?|oci|git|ssh|git\+ssh|git\+https)://)?
    (?:[^/?\#\s]*@)?
    (?P<host>[a-z0-9](?:[a-z0-9._-]*[a-z0-9])?|\[[0-9a-f:.]+\])
    (?::(?P<port>\d{1,5})(?=/|$))?
    (?:(?:/|:(?!//))(?P<path>[\w.~%+=@/-]*))?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
MODULE_REGISTRY = "registry.terraform.io"
MAX_PORT = 65535
DOCKER_HUB = "docker.io"
DOCKER_HUB_API = "registry-1.docker.io"
HOST_ALIASES = {DOCKER_HUB_API: DOCKER_HUB, "index.docker.io": DOCKER_HUB, "ssh.github.com": "github.com"}


@dataclass(frozen=True)
class RemoteSource:
    """The unit of trust: a host, and a repository or a chart on it."""

    host: str
    """In lower case, with its port unless that is the usual one."""
    name: str
    """The repository's path, without `.git`."""
    chart: str = ""
    """For a repository that holds several charts."""

    @classmethod
    def of(cls, address: str, chart: str = "") -> "RemoteSource":
        """Takes `https://host/path`, `oci://host/path`, `ssh://git@host/path`, `git@host:path` or `host/path`."""
        _, host, path = _split(address)
        if chart and not (re.fullmatch(r"[\w.+/-]+", chart, re.ASCII) and _stays_inside(chart)):
            raise NotFetchedError(f"{chart} is not a chart's name")
        return cls(host, path.removesuffix(".git"), chart)

    @property
    def path(self) -> str:
        return "/".join(filter(None, (self.name, self.chart)))

    @property
    def api_host(self) -> str:
        """Where its requests go."""
        return DOCKER_HUB_API if self.host == DOCKER_HUB else self.host

    def __str__(self) -> str:
        return f"{self.host}/{self.path}".rstrip("/")


def web_url(address: str) -> str:
    """Where an address is read: over HTTPS unless it says `http://`, and without any login that it holds."""
    scheme, host, path = _split(address)
    return f"{'http' if scheme == 'http' else 'https'}://{host}/{path}".rstrip("/")


def _split(address: str) -> tuple[str, str, str]:
    found = ADDRESS.fullmatch(address.strip())
    if not found or int(found["port"] or 0) > MAX_PORT or not _stays_inside(found["path"] or ""):
        shown = re.sub(r"[^/]*@|\?.*", "", address)
        raise NotFetchedError(f"{shown or 'its address'} is not the address of a repository on a host")
    scheme, host, port = (found["scheme"] or "").lower(), found["host"].lower(), found["port"]
    host = HOST_ALIASES.get(host, host)
    # The port of another protocol says nothing about where HTTPS is served.
    if port and scheme not in ("ssh", "git", "git+ssh") and int(port) != (80 if scheme == "http" else 443):
        host = f"{host}:{port}"
    return scheme, host, (found["path"] or "").strip("/")


def _stays_inside(path: str) -> bool:
    """With `..`, an address could begin as a trusted one does, and end at another."""
    return not {".", ".."} & set(re.split(r"[/\\]", unquote(unquote(path))))
