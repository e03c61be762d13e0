"""Reads the address of a remote base as Kustomize does: a repository, a folder in it, and a revision."""

import posixpath
import re
from typing import NamedTuple
from urllib.parse import parse_qs

REMOTE = re.compile(
    r"\w+(::|://)|[\w.-]+@[\w.-]+:|git@[\w.-]+/|(github\.com|gitlab\.com|bitbucket\.org)[/:]", re.IGNORECASE
)
WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
WITH_SCHEME = re.compile(r"(?P<host>(?:ssh|https?)://[^/]+)/(?P<path>.*)", re.IGNORECASE)
# As for scp, with a user. Only GitHub's addresses may go without one.
WITHOUT_SCHEME = re.compile(r"(?P<host>[a-z][a-z\d-]*@[^/:]+|github\.com)[/:](?P<path>.*)", re.IGNORECASE)
# The ways to tell the repository from the folder. The first that fits counts.
SPLITS = tuple(
    map(re.compile, (r"(.*?_git/[^/]*)(.*)", r"(.*?)//(.*)", r"(.*?\.git)(.*)", r"([^/]+/[^/]+)(.*)")),
)
FALSE = frozenset({"0", "f", "F", "false", "False", "FALSE"})


class RemoteBase(NamedTuple):
    repository: str
    folder: str
    revision: str
    """Empty for the default branch."""
    has_submodules: bool


def remote_base(written: str) -> RemoteBase | None:
    """None if Kustomize would not clone it from another host."""
    location, _, query = re.sub(r"(?i)^git::", "", written).partition("?")
    # A colon after GitHub's name starts the path, where after any other host's it starts a port.
    location = re.sub(r"(?i)^(ssh://(?:\w+@)?github\.com):(?!\d+/)", r"\1/", location)
    if address := WITH_SCHEME.fullmatch(location):
        host = f"{address['host']}/"
    elif address := WITHOUT_SCHEME.fullmatch(location):
        host = f"{address['host']}:" if "@" in address["host"] else "https://github.com/"
    else:
        return None
    parts = next(filter(None, (each.fullmatch(address["path"]) for each in SPLITS)), None)
    if not parts or not parts[1]:
        return None
    folder = posixpath.normpath(parts[2].lstrip("/") or ".")
    if folder.split("/")[0] == "..":
        return None
    options = {key: values[0] for key, values in parse_qs(query).items()}
    revision = options.get("ref") or options.get("version", "")
    return RemoteBase(
        host + parts[1], "" if folder == "." else folder, revision, options.get("submodules") not in FALSE
    )
