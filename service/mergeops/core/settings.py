"""The server's settings, from the environment and an optional TOML file."""

import os
import re
import tomllib
from collections import Counter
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
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)

from mergeops.core.clusters import Binding, Cluster, Endpoint, Section, matches, with_mixed_stores_closed
from mergeops.core.errors import InputError
from mergeops.core.extension_settings import CommandSettings, PluginName, PluginSettings, ScannerName, ScannerSettings
from mergeops.core.lists import Listed
from mergeops.core.remote_settings import HostCredential
from mergeops.core.roles import AnyCaseRole
from mergeops.core.tokens import read_token
from mergeops.core.variables import overridden_by_variables

# GitHub ignores case in these names, so they are compared in lower case.
RepoName = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, pattern=r"^[\w-]+/[\w.-]+$")]

BEDROCK_SECRETS = ("AWS_BEARER_TOKEN_BEDROCK", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")


class AlertReceiver(Section):
    """The token that a delivery bears decides its repository and its cluster. No label does."""

    token_file: Path
    repo: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)]
    cluster: str


class Alerting(Section):
    """Where alerts may come from, and how much they may cause."""

    receivers: tuple[AlertReceiver, ...] = ()
    issues_per_ten_minutes: int = Field(5, ge=0, le=20)
    """In one repository. Further groups are listed in a storm issue."""
    reuse_hours: NonNegativeFloat = 24
    """A group that fires again within this time of resolving keeps its issue."""
    daily_usd: NonNegativeFloat = 5
    """What all alerts together may spend on the model in any 24 hours."""
    playbook_usd: NonNegativeFloat = 1
    """What one alert may spend."""
    observe_minutes: PositiveFloat = 5


class ModelPrice(BaseModel):
    """US dollars per million tokens."""

    model_config = ConfigDict(extra="forbid")

    input: NonNegativeFloat
    output: NonNegativeFloat
    cache_read: NonNegativeFloat
    cache_write: NonNegativeFloat


def _default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share") / "mergeops"


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, validate_default=True)

    github_app_id: str | None = Field(None, coerce_numbers_to_str=True, description="needed by `serve`")
    github_private_key_file: Path | None = Field(None, description="needed by `serve`")
    github_webhook_secret: SecretStr | None = Field(None, description="needed by `serve`, but not by an applier")
    github_api_url: str = Field("https://api.github.com", description="for Enterprise Server, `https://HOST/api/v3`")

    repos: frozenset[RepoName] = Field(frozenset(), description="the allow-list: `owner/name`, separated by commas")
    links: dict[RepoName, Listed[RepoName]] = Field({}, description="the other repositories that each one may read")
    min_permission: AnyCaseRole = Field(
        "write", description="the lowest role that may ask; in a public repository, everyone has `read`"
    )
    refresh_minutes: PositiveFloat = Field(30, description="how often clones are fetched without a push")
    fetch: bool = Field(True, description="`false` turns off all downloads of charts and other remote sources")
    chart_hosts: frozenset[str] = Field(
        frozenset(), description="if set, the only hosts that are read, with `*` and any port: `*.github.io,ghcr.io`"
    )
    private_hosts: frozenset[str] = Field(
        frozenset(), description="the hosts of remote sources that may have a private address, or speak plain HTTP"
    )
    credentials: tuple[HostCredential, ...] = Field(
        (), description="[logins](remote-sources.md#private-sources) to registries, chart repositories and git hosts"
    )
    schema_catalog: str | None = Field(
        None, description="a folder or https address with [schemas of custom kinds](deploy-checks.md#custom-kinds)"
    )

    clusters: dict[str, Cluster] = Field({}, description="[clusters](#clusters), by name")
    bindings: dict[RepoName, Binding] = Field({}, description="what each repository [may do](#clusters) in them")
    plan_hours: PositiveFloat = Field(72, description="how long a plan may wait for its merge")
    verify_seconds: PositiveFloat = Field(600, description="how long to wait for a change to be live")
    settle_seconds: NonNegativeFloat = Field(30, description="how long new pods must stay ready")
    receipt_hours: NonNegativeFloat = Field(
        72, description="how long the [receipt of a merge](receipts.md) waits for its change; `0` turns those off"
    )

    alerts: Alerting = Field(Alerting(), description="receivers and limits of [alerts](alerts.md#settings)")
    plugins: dict[PluginName, PluginSettings] = Field({}, description="[plugins](plugins.md#settings), by name")
    commands: dict[RepoName, CommandSettings] = Field(
        {}, description="the repositories in which [guarded commands](commands.md) run, and their credentials"
    )
    scanners: dict[ScannerName, ScannerSettings] = Field(
        {}, description="the [scanners](deploy-checks.md#scanners) that add findings to reviews, by name"
    )

    role: Literal["all", "reader", "applier"] = Field(
        "all", description="[`all`, `reader` or `applier`](server.md#roles)"
    )
    shutdown_seconds: NonNegativeFloat = Field(25, description="how long running jobs get when the server stops")
    takeover_seconds: float = Field(30, ge=2, description="how long a replica may be silent before it counts as dead")
    recovery_minutes: PositiveFloat = Field(
        5, description="how often [missed events](server.md#missed-events) are sought"
    )
    retention_days: float = Field(90, ge=2, description="how long transcripts are [kept](operations.md#retention)")

    data_dir: Path = Field(default_factory=_default_data_dir, description="the default follows `XDG_DATA_HOME`")
    cache_megabytes: NonNegativeInt = Field(500, description="the size of [the cache](cache.md); `0` turns it off")
    database_url: SecretStr | None = Field(
        None, description="`postgresql://…`; without it, SQLite in the data directory"
    )

    model_provider: Literal["anthropic", "bedrock", "vertex"] = Field(
        "anthropic", description="`anthropic`, or [`bedrock` or `vertex`](questions.md#bedrock-and-vertex)"
    )
    anthropic_api_key: SecretStr | None = Field(
        None,
        validation_alias=AliasChoices("anthropic_api_key"),
        description="the key for Anthropic's API; without it or another provider, no model is used",
    )
    anthropic_base_url: str | None = Field(
        None, validation_alias=AliasChoices("anthropic_base_url"), description="another server of the Messages API"
    )
    routine_model: str = Field("claude-sonnet-5-5", description="the model for most requests")
    deep_model: str = Field("claude-opus-5-5", description="the model for trouble and diagnosis")
    model_prices: dict[str, ModelPrice] = Field(
        {}, description="overrides genai-prices; a model with no known price is charged at a high guess"
    )

    thread_usd: NonNegativeFloat = Field(5, description="the dollars that one issue or PR may spend on the model")
    max_turns: PositiveInt = Field(20, description="model calls per question, over all its operators")
    deadline_seconds: PositiveFloat = Field(180, description="how long one question may take")
    max_concurrent_questions: PositiveInt = Field(4, description="how many questions one replica answers at once")

    @field_validator("repos", "chart_hosts", "private_hosts", mode="before")
    @classmethod
    def _split_commas(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("chart_hosts", "private_hosts")
    @classmethod
    def _only_hosts(cls, hosts: frozenset[str]) -> frozenset[str]:
        if address := next((each for each in hosts if "/" in each), None):
            raise ValueError(f"give the host alone, with no scheme or path, not {address.rpartition('@')[2]}")
        return frozenset(map(str.lower, hosts))

    @field_validator("clusters")
    @classmethod
    def _never_mixed(cls, clusters: dict[str, Cluster]) -> dict[str, Cluster]:
        return with_mixed_stores_closed(clusters)

    @field_validator("schema_catalog")
    @classmethod
    def _folder_or_address(cls, place: str | None) -> str | None:
        if not place or "://" not in place:
            return place and str(Path(place).expanduser().absolute())
        if not re.fullmatch(r"(https://[^/@?#\s]+|http://(localhost|127\.0\.0\.1)(:\d+)?)(/[^?#\s]*)?", place):
            raise ValueError("give a folder, or an https address with no login or query")
        return place

    @field_validator("role", "model_provider", mode="before")
    @classmethod
    def _any_case(cls, value: object) -> object:
        return value.strip().lower() if isinstance(value, str) else value

    @field_validator("links", "bindings", "commands", mode="before")
    @classmethod
    def _each_repository_once(cls, table: object) -> object:
        names = Counter(str(name).strip().lower() for name in table) if isinstance(table, dict) else Counter()
        if repeated := [name for name, times in names.items() if times > 1]:
            raise ValueError(f"{repeated[0]} is there twice, as GitHub ignores case; keep one")
        return table

    @field_validator("data_dir", "github_private_key_file")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()

    @model_validator(mode="before")
    @classmethod
    def _under_the_environment(cls, given: dict[str, Any]) -> dict[str, Any]:
        """The file's values arrive as arguments, and the environment overrides them."""
        return overridden_by_variables(cls, given, "MERGEOPS_")

    def repos_and_their_links(self) -> set[str]:
        return {*self.repos, *(linked for repo in self.repos for linked in self.links.get(repo, []))}

    def bound_clusters(self, repo: str) -> dict[str, Cluster]:
        binding = self.bindings.get(repo)
        return {name: each for name, each in self.clusters.items() if binding and matches(name, binding.clusters)}

    def shows_live_data(self, repo: str, *, is_private: bool) -> bool:
        binding = self.bindings.get(repo)
        return is_private or bool(binding and binding.live_data_in_public)

    def without_appliers(self) -> "Settings":
        clusters = {name: each.without_appliers() for name, each in self.clusters.items()}
        return self.model_copy(update={"clusters": clusters})

    @property
    def has_model(self) -> bool:
        return self.model_provider != "anthropic" or bool(self.anthropic_api_key)

    def without_model(self) -> "Settings":
        return self.model_copy(update={"model_provider": "anthropic", "anthropic_api_key": None})

    def for_role(self) -> "Settings":
        """Without what the role must not use, in case both were handed the same settings."""
        if self.role == "reader":
            return self.without_appliers()
        return self.without_model() if self.role == "applier" else self

    def secrets(self) -> list[str]:
        """Every configured credential, for redaction."""
        configured = (self.github_webhook_secret, self.anthropic_api_key, self.database_url)
        handed_out = (secret for each in (*self.plugins.values(), *self.commands.values()) for secret in each.secrets())
        passwords = filter(None, (each.password.value for each in self.credentials))
        for_bedrock = filter(None, map(os.environ.get, BEDROCK_SECRETS)) if self.model_provider == "bedrock" else ()
        own = (each.get_secret_value() for each in configured if each)
        return [*own, *for_bedrock, *self._tokens(), *handed_out, *passwords]

    def private_paths(self) -> list[Path]:
        """What no renderer or scanner may be able to read."""
        passwords = (each.password.file.expanduser() for each in self.credentials if each.password.file)
        return [self.data_dir, *filter(None, [self.github_private_key_file]), *self._token_files(), *passwords]

    def _token_files(self) -> list[Path]:
        endpoints = [each for cluster in self.clusters.values() for _, each in cluster if isinstance(each, Endpoint)]
        files = [*(each.token_file for each in endpoints), *(each.token_file for each in self.alerts.receivers)]
        return [each for each in files if each]

    def _tokens(self) -> Iterator[str]:
        for file in self._token_files():
            # Whatever needs a token that cannot be read says so itself.
            with suppress(InputError):
                yield read_token(file)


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
