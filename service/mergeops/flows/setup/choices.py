"""Which App to create, from what was typed and from the checkout. A mistake is cheap only until the App exists."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import SplitResult, urlsplit

from pydantic import TypeAdapter, ValidationError

from mergeops.core.errors import InputError
from mergeops.core.settings import RepoName
from mergeops.github.manifest import MAX_NAME_CHARS
from mergeops.github.profile import WEBHOOK_PATH, web_url
from mergeops.repo.commands import GitError, git
from mergeops.repo.snapshot import Snapshot

GITHUB_COM = "https://github.com"


@dataclass(frozen=True)
class Choices:
    name: str
    organization: str | None
    api_url: str
    repos: list[str]
    """The allow-list."""

    @property
    def homepage(self) -> str:
        return f"{web_url(self.api_url)}/{self.repos[0] if self.repos else self.organization or ''}"

    def out_of_reach(self, owner: str) -> list[str]:
        """A private App can be installed only on its owner's repositories."""
        return [each for each in self.repos if each.partition("/")[0] != owner.lower()]


def choose(
    *, name: str | None, organization: str | None, api_url: str, allowed: Sequence[str], checkout: Snapshot | None
) -> Choices:
    organization = organization and organization.strip().removeprefix("@")
    if organization is not None and not re.fullmatch(r"[\w-]+", organization, re.ASCII):
        raise InputError("--org takes an organisation's login, such as `acme`.")
    typed = [word for each in allowed for word in each.replace(",", " ").split()]
    repos = list(dict.fromkeys(map(_repo_name, typed))) or _origin(checkout)
    owner = organization or (repos[0].partition("/")[0] if repos else "")
    name = (name or "").strip() or f"mergeops-{owner}"[:MAX_NAME_CHARS].rstrip("-")
    if len(name) > MAX_NAME_CHARS:
        raise InputError(f"GitHub allows an App's name {MAX_NAME_CHARS} characters, and --name has {len(name)}.")
    choices = Choices(name, organization, _api_address(api_url), repos)
    if organization and (foreign := choices.out_of_reach(organization)):
        raise InputError(f"An App of {organization} cannot be installed on {foreign[0]}. Change --org or --allow.")
    return choices


def webhook_address(typed: str, api_url: str) -> str:
    """One with a path of its own, such as a relay's, is kept as it is."""
    url = _address(typed, "--webhook-url")
    if web_url(api_url) == GITHUB_COM and _is_local(url.hostname or ""):
        raise InputError(f"GitHub cannot reach {url.hostname}. Give the server's public address, or a tunnel's.")
    return (url._replace(path=WEBHOOK_PATH) if url.path.rstrip("/") in ("", WEBHOOK_PATH) else url).geturl()


def _api_address(typed: str) -> str:
    url = _address(typed, "--github-api-url").geturl().rstrip("/")
    return "https://api.github.com" if url == GITHUB_COM else url


def _address(typed: str, option: str) -> SplitResult:
    text = typed.strip()
    try:
        url = urlsplit(text if "://" in text else f"https://{text}")
        if url.scheme in ("http", "https") and url.hostname and url.port != 0 and re.fullmatch(r"[!-~]+", text):
            return url
    except ValueError:
        pass
    raise InputError(f"{option} takes a web address, such as https://host.example.com.")


def _is_local(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local"))


def _repo_name(typed: str) -> str:
    try:
        return TypeAdapter(RepoName).validate_python(typed)
    except ValidationError:
        raise InputError(f"--allow takes OWNER/NAME, not {typed}.") from None


def _origin(checkout: Snapshot | None) -> list[str]:
    try:
        url = git(checkout.directory, "remote", "get-url", "origin") if checkout else ""
    except GitError:
        return []
    found = re.fullmatch(r"(?:\w+://[^/]+/|[^/]+:/?)([\w-]+/[\w.-]+?)(?:\.git)?/?", url)
    return [found[1].lower()] if found else []
