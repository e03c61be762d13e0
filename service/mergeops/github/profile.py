"""What GitHub has on record about the App: its rights, its installations, its webhook and the deliveries to it."""

from collections.abc import Iterator
from datetime import datetime

from pydantic import BaseModel, Field

from mergeops.github.api import NotFoundError
from mergeops.github.app import GitHubApp

WEBHOOK_PATH = "/webhooks/github"


class AppOwner(BaseModel):
    login: str = "an enterprise"
    type: str = "Enterprise"


class Profile(BaseModel):
    id: int
    slug: str
    owner: AppOwner
    html_url: str
    permissions: dict[str, str]
    events: list[str]

    @property
    def install_url(self) -> str:
        return f"{self.html_url}/installations/new"

    def settings_url(self, api_url: str) -> str:
        return f"{apps_url(api_url, self.owner.login if self.owner.type == 'Organization' else None)}/{self.slug}"


class Installation(BaseModel):
    account: AppOwner | None
    html_url: str
    repository_selection: str
    permissions: dict[str, str]
    events: list[str]
    suspended_at: datetime | None = None


class Webhook(BaseModel):
    url: str = ""
    content_type: str = "form"
    secret: str | None = None
    """Only ever asterisks."""
    insecure_ssl: str = Field("0", coerce_numbers_to_str=True)


def web_url(api_url: str) -> str:
    """Enterprise Server has its API under a path. The others have it on a host of its own."""
    api_url = api_url.rstrip("/")
    return api_url.removesuffix("/api/v3") if api_url.endswith("/api/v3") else api_url.replace("://api.", "://", 1)


def apps_url(api_url: str, organization: str | None) -> str:
    return f"{web_url(api_url)}{f'/organizations/{organization}' if organization else ''}/settings/apps"


def profile(app: GitHubApp) -> Profile:
    return Profile.model_validate(app.api().call("GET", "/app"))


def installations(app: GitHubApp) -> list[Installation]:
    return [Installation.model_validate(each) for each in app.api().pages("/app/installations")]


def is_installed_on(app: GitHubApp, repo: str) -> bool:
    return _found(app, f"/repos/{repo}/installation") is not None


def webhook(app: GitHubApp) -> Webhook:
    """With no address if it is switched off."""
    return Webhook.model_validate(_found(app, "/app/hook/config") or {})


def _found(app: GitHubApp, path: str) -> object:
    try:
        return app.api().call("GET", path)
    except NotFoundError:
        return None


class DeliveryAttempt(BaseModel):
    id: int
    guid: str
    """The same for every attempt at one event."""
    delivered_at: datetime
    event: str
    status: str
    status_code: int
    """0 when nothing answered."""

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status_code < 300


def attempts(app: GitHubApp) -> Iterator[DeliveryAttempt]:
    """Newest first. GitHub keeps three days of them."""
    return map(DeliveryAttempt.model_validate, app.api().cursor_pages("/app/hook/deliveries"))


def redeliver(app: GitHubApp, attempt: DeliveryAttempt) -> None:
    app.api().call("POST", f"/app/hook/deliveries/{attempt.id}/attempts")
