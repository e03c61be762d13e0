"""Terraform's module registry protocol: from a name and a version constraint to the address of a package."""

import json
import re
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urljoin

from mergeops.core.resources import dig, items_at
from mergeops.integrations.terraform.render.remote.constraints import newest_allowed
from mergeops.remote.errors import FetchError
from mergeops.remote.fetcher import Fetcher
from mergeops.remote.sources import MODULE_REGISTRY, RemoteSource

if TYPE_CHECKING:
    from mergeops.remote.session import Page

# Terraform reads an address on one of these two hosts as a git repository.
ADDRESS = re.compile(
    r"(?:tfr://)?(?:(?!github\.com/|bitbucket\.org/)(?P<host>[\w-]+(?:\.[\w-]+)+(?::\d+)?))?/?"
    r"(?<![^/])(?P<name>[\w-]+/[\w-]+/[a-z0-9]+)",
    re.ASCII,
)


def registry_module(package: str) -> RemoteSource | None:
    """Takes Terraform's `[HOST/]NAMESPACE/NAME/SYSTEM`, and Terragrunt's `tfr://[HOST]/NAMESPACE/NAME/SYSTEM`."""
    found = ADDRESS.fullmatch(package)
    return RemoteSource.of(f"{found['host'] or MODULE_REGISTRY}/{found['name']}") if found else None


def location_in_registry(fetcher: Fetcher, module: RemoteSource, constraint: str) -> str:
    """Where the newest version that is allowed can be downloaded, as another module address."""
    fetcher.require_permitted(module)
    from mergeops.remote.session import LOOPBACK

    scheme = "http" if module.host.partition(":")[0] in LOOPBACK else "https"
    discovery = fetcher.download(module, f"{scheme}://{module.host}/.well-known/terraform.json")
    if not isinstance(service := dig(_json_in(discovery), "modules.v1"), str):
        raise FetchError(f"{module.host} has no module registry")
    base = f"{urljoin(discovery.url, service).rstrip('/')}/{module.name}"
    listed = items_at(_json_in(fetcher.download(module, f"{base}/versions")), "modules", 0, "versions")
    if not (version := newest_allowed(constraint, [str(dig(each, "version")) for _, each in listed])):
        raise FetchError(f"{module} has no version {constraint}".strip())
    page = fetcher.download(module, f"{base}/{quote(version, safe='+')}/download")
    if not (location := location_in(page)):
        raise FetchError(f"{module.host} does not say where version {version} is")
    return location


def location_in(page: "Page") -> str | None:
    """The module address that a page points to."""
    location = dig(_json_in(page), "location") or page.headers.get("x-terraform-get")
    if not isinstance(location, str):
        return None
    return urljoin(page.url, location) if location.startswith(("/", "./", "../")) else location


def _json_in(page: "Page") -> Any:
    try:
        return json.loads(page.body)
    except (ValueError, RecursionError):
        return None
