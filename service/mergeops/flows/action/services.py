"""The services of one run: a single repository, a database of its own, and no way to write to a cluster."""

from pathlib import Path

from mergeops.core.caching import cached_property
from mergeops.core.settings import Settings
from mergeops.flows.services import Services
from mergeops.github.app import GitHubApp, WorkflowToken
from mergeops.store.effects import RepeatableEffects


class ActionServices(Services):
    is_action = True

    def __init__(self, settings: Settings, repo: str, data_dir: Path, token: str | None) -> None:
        """With no token, it acts as the App of the settings."""
        own = {"repos": frozenset([repo]), "data_dir": data_dir, "database_url": None, "role": "all"}
        super().__init__(settings.without_appliers().model_copy(update=own), secrets=[token] if token else [])
        self.effects = RepeatableEffects(self.database)
        self._token = token

    @cached_property
    def github(self) -> GitHubApp:
        return WorkflowToken(self.settings.github_api_url, self._token) if self._token else GitHubApp(self.settings)
