"""The server's settings, from the environment and an optional TOML file."""

import os
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AliasChoices,
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    StringConstraints,
    ValidationError,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict

from mergeops.core.alerting import Alerting
from mergeops.core.clusters import Binding, Cluster, Endpoint
from mergeops.core.errors import InputError
from mergeops.core.extension_settings import CommandSettings, PluginName, PluginSettings
from mergeops.core.roles import AnyCaseRole
from mergeops.core.tokens import read_token

# GitHub ignores case in these names, so they are compared in lower case.
RepoName = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, pattern=r"^[\w-]+/[\w.-]+$")]


class ModelPrice(BaseModel):
    """US dollars per million tokens."""

    model_config = ConfigDict(extra="forbid")

    input: NonNegativeFloat
    output: NonNegativeFloat
    cache_read: NonNegativeFloat
    cache_write: NonNegativeFloat


def _default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share") / "mergeops"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="MERGEOPS_", env_ignore_empty=True, frozen=True)

    github_app_id: str | None = Field(None, coerce_numbers_to_str=True)
    github_private_key_file: Path | None = None
    github_webhook_secret: SecretStr | None = None
    github_api_url: str = "https://api.github.com"

    repos: Annotated[frozenset[RepoName], NoDecode] = frozenset()
    links: dict[RepoName, list[RepoName]] = {}
    min_permission: AnyCaseRole = "write"
    refresh_minutes: PositiveFloat = 30

    chart_hosts: Annotated[frozenset[str], NoDecode] = frozenset()

    clusters: dict[str, Cluster] = {}
    bindings: dict[RepoName, Binding] = {}
    plan_hours: PositiveFloat = 72
    verify_seconds: PositiveFloat = 600
    settle_seconds: NonNegativeFloat = 10

    alerts: Alerting = Alerting()

    plugins: dict[PluginName, PluginSettings] = {}
    commands: dict[RepoName, CommandSettings] = {}

    role: Literal["all", "reader", "applier"] = "all"
    development: bool = False
    shutdown_seconds: NonNegativeFloat = 25
    takeover_seconds: float = Field(30, ge=2)
    recovery_minutes: PositiveFloat = 5
    retention_days: float = Field(90, ge=2)

    data_dir: Path = Field(default_factory=_default_data_dir)
    database_url: SecretStr | None = None

    anthropic_api_key: SecretStr | None = Field(None, validation_alias=AliasChoices("anthropic_api_key"))
    anthropic_base_url: str | None = Field(None, validation_alias=AliasChoices("anthropic_base_url"))
    routine_model: str = "claude-sonnet-5-5"
    deep_model: str = "claude-opus-5-5"
    model_prices: dict[str, ModelPrice] = {}

    thread_usd: NonNegativeFloat = 5
    max_turns: PositiveInt = 20
    deadline_seconds: PositiveFloat = 180
    max_concurrent_questions: PositiveInt = 4

    @field_validator("repos", "chart_hosts", mode="before")
    @classmethod
    def _split_commas(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("data_dir", "github_private_key_file")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # The file's values arrive as arguments, and the environment overrides them.
        return env_settings, init_settings

    def for_role(self) -> "Settings":
        """Without what the role must not use, in case both were handed the same settings."""
        if self.role == "reader":
            clusters = {name: each.without_appliers() for name, each in self.clusters.items()}
            return self.model_copy(update={"clusters": clusters})
        return self.model_copy(update={"anthropic_api_key": None}) if self.role == "applier" else self

    def secrets(self) -> list[str]:
        """Every configured credential, for redaction."""
        configured = (self.github_webhook_secret, self.anthropic_api_key, self.database_url)
        handed_out = (secret for each in (*self.plugins.values(), *self.commands.values()) for secret in each.secrets())
        return [*(secret.get_secret_value() for secret in configured if secret), *self._tokens(), *handed_out]

    def _tokens(self) -> Iterator[str]:
        endpoints = [each for cluster in self.clusters.values() for _, each in cluster if isinstance(each, Endpoint)]
        for file in [*(each.token_file for each in endpoints), *(each.token_file for each in self.alerts.receivers)]:
            # Whatever needs a token that cannot be read says so itself.
            with suppress(InputError):
                yield from [read_token(file)] if file else []


def load_settings() -> Settings:
    from_file: dict[str, Any] = {}
    if name := os.environ.get("MERGEOPS_SETTINGS_FILE"):
        try:
            from_file = tomllib.loads(Path(name).read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot read the settings file {name}: {error}") from error
    try:
        return Settings(**from_file)
    except ValidationError as error:
        # Pydantic's own message repeats the value, which may be a credential.
        problems = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        raise InputError(f"Bad setting {'; '.join(problems)}") from None
    except ValueError as error:
        raise InputError(f"Bad setting: {error}. Write it as JSON.") from None
