"""GitHub's record of the App's webhook deliveries."""

from collections.abc import Iterator
from datetime import datetime

from pydantic import BaseModel

from mergeops.github.app import GitHubApp


class Attempt(BaseModel):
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


def attempts(app: GitHubApp) -> Iterator[Attempt]:
    """Newest first. GitHub keeps three days of them."""
    return map(Attempt.model_validate, app.api().cursor_pages("/app/hook/deliveries"))


def redeliver(app: GitHubApp, attempt: Attempt) -> None:
    app.api().call("POST", f"/app/hook/deliveries/{attempt.id}/attempts")
