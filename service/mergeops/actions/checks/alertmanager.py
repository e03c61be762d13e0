"""That Alertmanager mutes or routes as was planned."""

from typing import Literal

from mergeops.actions.checks.base import BaseCheck


class AlertmanagerCheck(BaseCheck):
    """It is judged without the Kubernetes API."""


class SilenceActive(AlertmanagerCheck):
    type: Literal["alertmanager.silenced"] = "alertmanager.silenced"
    matchers: list[str]

    @property
    def name(self) -> str:
        return f"The silence is active, and mutes every alert with {', '.join(self.matchers)}"


class SilenceEnded(AlertmanagerCheck):
    type: Literal["alertmanager.expired"] = "alertmanager.expired"
    silence: str

    @property
    def name(self) -> str:
        return f"The silence {self.silence} has expired, and mutes nothing"


class AlertReceived(AlertmanagerCheck):
    type: Literal["alertmanager.received"] = "alertmanager.received"
    labels: dict[str, str]

    @property
    def name(self) -> str:
        return f"{self.labels.get('alertname')} is firing, is not muted, and is routed to a receiver that notifies"
