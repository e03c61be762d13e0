"""The App's manifest: the least that it must be allowed, how a real App differs from that, and creating one from it.

To create an App, a browser posts the manifest to GitHub, and comes back with a code that buys the App's secrets.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from github import Github
from pydantic import SecretStr, ValidationError

from mergeops.core.errors import InputError, TransientError
from mergeops.github.api import API_VERSION, TIMEOUT_SECONDS
from mergeops.github.app import PERMISSIONS
from mergeops.github.profile import Profile

LEVELS = ("none", "read", "write", "admin")
# Those that `webhooks.job_for` acts on. GitHub sends each only to an App that may read what is beside it.
EVENTS = {
    "issue_comment": "issues",
    "issues": "issues",
    "merge_group": "merge_queues",
    "pull_request": "pull_requests",
    "pull_request_review_comment": "pull_requests",
    "push": "contents",
}
# It acts on these too. GitHub sends the first two to every App that may write checks, and the others to every App.
AUTOMATIC_EVENTS = frozenset({"check_run", "check_suite", "installation", "installation_repositories"})
# No token ever carries this one. A ruleset offers an App as a check's source only if the App has it.
CHECK_SOURCE_PERMISSION = ("statuses", "write")
# What is lost without each of the permissions and events that mergeops can do without.
OPTIONAL = {
    "statuses (write)": "a ruleset cannot name the App as the source of a required check",
    "pull_request_review_comment": "`/mergeops` in a comment on a line of the diff gets no answer",
}
MAX_NAME_CHARS = 34
CODE_SECONDS = 3600


def least_permissions() -> dict[str, str]:
    """Enough to be sent every event, to ask for every kind of token, and to be a required check's source."""
    wanted = [
        CHECK_SOURCE_PERMISSION,
        *((name, "read") for name in EVENTS.values()),
        *(one for each in PERMISSIONS.values() for one in each.items()),
    ]
    # The highest level comes last, and so stays.
    return dict(sorted(wanted, key=lambda each: (each[0], LEVELS.index(each[1]))))


@dataclass(frozen=True)
class Difference:
    missing: list[str]
    surplus: list[str]


def compare_permissions(granted: Mapping[str, str]) -> Difference:
    needed = least_permissions()
    return Difference(_beyond(needed, granted), _beyond(granted, needed))


def compare_events(subscribed: Collection[str]) -> Difference:
    return Difference(
        sorted(EVENTS.keys() - set(subscribed)), sorted(set(subscribed) - EVENTS.keys() - AUTOMATIC_EVENTS)
    )


def _beyond(these: Mapping[str, str], those: Mapping[str, str]) -> list[str]:
    return [
        f"{name} ({level})"
        for name, level in sorted(these.items())
        if LEVELS.index(level) > LEVELS.index(those.get(name, "none"))
    ]


class CreatedApp(Profile):
    """GitHub also gives an OAuth client secret, which mergeops has no use for and does not keep."""

    pem: SecretStr
    webhook_secret: SecretStr | None


def manifest(name: str, homepage: str, webhook_url: str, redirect_url: str) -> dict[str, Any]:
    return {
        "name": name,
        "description": "Ask in an issue. Get reviewed in a pull request. Merge to apply.",
        "url": homepage,
        "hook_attributes": {"url": webhook_url, "active": True},
        "redirect_url": redirect_url,
        "public": False,
        "default_permissions": least_permissions(),
        "default_events": list(EVENTS),
    }


def require_api(api_url: str) -> None:
    """GitHub's API, even in private mode, answers this with a demand for credentials."""
    if (status := _anonymously(api_url, "GET", "/app")[0]) != 401:
        raise InputError(
            f"{api_url} answers {status}, unlike GitHub's API. Enterprise Server's is https://HOST/api/v3."
        )


def convert(api_url: str, code: str) -> CreatedApp:
    status, body = _anonymously(api_url, "POST", f"/app-manifests/{quote(code, safe='')}/conversions")
    if status in (404, 422):
        raise InputError(f"GitHub does not accept the code: it answered {status}.")
    if status != 201:
        raise TransientError(f"GitHub answered {status} when asked for the App's key.")
    try:
        return CreatedApp.model_validate_json(body)
    except ValidationError:
        # Pydantic's own message would quote the secrets.
        raise InputError("GitHub's answer to the code does not describe an App.") from None


def _anonymously(api_url: str, verb: str, path: str) -> tuple[int, str]:
    """A code is as secret as the key that it buys, so no error repeats the path."""
    with Github(base_url=api_url, api_version=API_VERSION, timeout=TIMEOUT_SECONDS, retry=None) as client:
        try:
            status, _, body = client.requester.requestJson(verb, path)
        except OSError as error:
            raise TransientError(f"{api_url} is unreachable: {str(error).replace(path, '/…')}") from None
    if status >= 500:
        raise TransientError(f"{api_url} answered {status}.")
    return status, body
