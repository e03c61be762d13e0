"""The parts of a module's address, as Terraform and Terragrunt both read it."""

from typing import NamedTuple
from urllib.parse import parse_qsl


class Address(NamedTuple):
    package: str
    """What is downloaded: a repository, an archive, or a name in a registry."""
    folder: str
    """The module's folder in the package, which follows `//`."""
    query: dict[str, str]


def split_address(source: str) -> Address:
    path, _, query = source.partition("?")
    start = path.index("://") + 3 if "://" in path else 0
    package, _, folder = path[start:].partition("//")
    return Address(path[:start] + package, folder.strip("/"), dict(parse_qsl(query.replace("+", "%2B"))))
