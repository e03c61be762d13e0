"""The App's identity, and the short-lived tokens that it is given."""

import time
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from github import Auth

from mergeops.core.caching import cached_property
from mergeops.core.errors import MergeopsError
from mergeops.core.settings import Settings
from mergeops.github.api import Api
from mergeops.github.key import signer_for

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
class InstallationToken:
    value: str = field(repr=False)
    expires_at: float


class GitHubApp:
    """The App that mergeops acts as. It is shared between threads.

    Its tokens live in memory only, each narrowed to one repository and one purpose.
    """

    def __init__(self, settings: Settings) -> None:
        sign = signer_for(settings)
        self.api_url = settings.github_api_url
        self._auth = Auth.AppAuth(str(settings.github_app_id), sign_func=sign)
        self._tokens: dict[tuple[str, Purpose], InstallationToken] = {}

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
            token = InstallationToken(issued["token"], datetime.fromisoformat(issued["expires_at"]).timestamp())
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
