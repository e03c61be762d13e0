"""The App's identity, and the short-lived tokens that it is given."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache, partial
from typing import Any, Literal

import jwt
from github import Auth

from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.settings import Settings
from mergeops.github.api import Api

Purpose = Literal["read", "comment", "checks", "push"]
PERMISSIONS: dict[Purpose, dict[str, str]] = {
    "read": {"metadata": "read", "contents": "read"},
    "comment": {"contents": "read", "issues": "write", "pull_requests": "write"},
    "push": {"contents": "write"},
    "checks": {"checks": "write"},
}
# Enough for the longest fetch that a token may still have to serve.
RENEW_SECONDS_EARLY = 20 * 60


@dataclass(frozen=True)
class Token:
    value: str = field(repr=False)
    expires_at: float


@lru_cache(maxsize=1)
def _signer(pem: str) -> Callable[[dict[str, Any]], str]:
    """Checking an RSA key takes far longer than signing with it, and PyGithub would do so for every token."""
    return partial(jwt.encode, key=jwt.get_algorithm_by_name("RS256").prepare_key(pem), algorithm="RS256")


class GitHubApp:
    """Shared between threads. Tokens live in memory only, each narrowed to one repository and purpose."""

    def __init__(self, settings: Settings) -> None:
        if not settings.github_app_id or not settings.github_private_key_file:
            raise InputError("Set MERGEOPS_GITHUB_APP_ID and MERGEOPS_GITHUB_PRIVATE_KEY_FILE.")
        self.api_url = settings.github_api_url
        try:
            sign = _signer(settings.github_private_key_file.read_text("utf-8-sig"))
            self._auth = Auth.AppAuth(settings.github_app_id, sign_func=sign)
            self._auth.create_jwt()
        except OSError as error:
            raise InputError(f"Cannot read MERGEOPS_GITHUB_PRIVATE_KEY_FILE: {error}") from error
        except Exception as error:
            raise InputError(f"{settings.github_private_key_file} is not an RSA private key in PEM form.") from error
        self._tokens: dict[tuple[str, Purpose], Token] = {}

    def api(self) -> Api:
        """As the App itself, and not as one of its installations."""
        return Api(self.api_url, self._auth)

    @cached_property
    def slug(self) -> str:
        return str(self.api().call("GET", "/app")["slug"])

    @property
    def login(self) -> str:
        """The author of all that it posts."""
        return f"{self.slug}[bot]"

    def token(self, repo: str, purpose: Purpose, installation_id: int | None) -> str:
        token = self._tokens.get((repo, purpose))
        if not token or token.expires_at - time.time() < RENEW_SECONDS_EARLY:
            api = self.api()
            installation_id = installation_id or api.call("GET", f"/repos/{repo}/installation")["id"]
            wanted = {"repositories": [repo.split("/")[1]], "permissions": PERMISSIONS[purpose]}
            issued = api.call("POST", f"/app/installations/{installation_id}/access_tokens", wanted)
            token = Token(issued["token"], datetime.fromisoformat(issued["expires_at"]).timestamp())
            self._tokens[repo, purpose] = token
        return token.value

    def forget_token(self, repo: str, purpose: Purpose) -> None:
        self._tokens.pop((repo, purpose), None)


class WorkflowToken(GitHubApp):
    """GitHub's own App for Actions, of which a workflow holds one token and no key."""

    def __init__(self, api_url: str, token: str) -> None:
        self.api_url, self._token = api_url, token
        # Other tools answer to `@github-actions`.
        self.slug = "mergeops"

    def api(self) -> Api:
        raise MergeopsError("A workflow's token cannot act as an App.")

    @property
    def login(self) -> str:
        return "github-actions[bot]"

    def token(self, repo: str, purpose: Purpose, installation_id: int | None) -> str:
        return self._token

    def forget_token(self, repo: str, purpose: Purpose) -> None:
        raise MergeopsError("GitHub does not accept GITHUB_TOKEN.")
