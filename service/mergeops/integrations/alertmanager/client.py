"""Reads Alertmanager's v2 API."""

from collections.abc import Iterable, Mapping

from pydantic import AliasPath, AwareDatetime, BaseModel, Field, TypeAdapter

from mergeops.core.clusters import Endpoint
from mergeops.core.http_api import TIMEOUT_SECONDS, HttpApi
from mergeops.integrations.alertmanager.matchers import Matcher
from mergeops.integrations.alertmanager.routing import Routing, parse_routing


class Status(BaseModel):
    state: str
    silenced_by: list[str] | None = Field(None, alias="silencedBy")
    inhibited_by: list[str] | None = Field(None, alias="inhibitedBy")
    muted_by: list[str] | None = Field(None, alias="mutedBy")
    """Time intervals. Older versions do not say."""


class Receiver(BaseModel):
    name: str


class ActiveAlert(BaseModel):
    fingerprint: str
    labels: dict[str, str]
    annotations: dict[str, str] = {}
    starts_at: AwareDatetime = Field(alias="startsAt")
    status: Status
    receivers: list[Receiver] = []

    @property
    def name(self) -> str:
        return self.labels.get("alertname", "An unnamed alert")

    @property
    def is_suppressed(self) -> bool:
        """Silenced, or inhibited by another alert."""
        return self.status.state == "suppressed"

    def is_silenced_by(self, silence: str) -> bool:
        return silence in (self.status.silenced_by or ())


class StoredMatcher(BaseModel):
    name: str
    value: str
    is_regex: bool = Field(alias="isRegex")
    is_equal: bool = Field(True, alias="isEqual")

    @property
    def matcher(self) -> Matcher:
        operators = ("=~", "!~") if self.is_regex else ("=", "!=")
        return Matcher(self.name, operators[not self.is_equal], self.value)


class StoredSilence(BaseModel):
    id: str
    stored_matchers: list[StoredMatcher] = Field(alias="matchers")
    starts_at: AwareDatetime = Field(alias="startsAt")
    ends_at: AwareDatetime = Field(alias="endsAt")
    created_by: str = Field("", alias="createdBy")
    comment: str = ""
    state: str = Field(validation_alias=AliasPath("status", "state"))
    """`pending`, `active` or `expired`."""

    @property
    def matchers(self) -> list[Matcher]:
        return [each.matcher for each in self.stored_matchers]

    @property
    def has_ended(self) -> bool:
        return self.state == "expired"


class _ServerStatus(BaseModel):
    config: str = Field(validation_alias=AliasPath("config", "original"))


_ALERTS = TypeAdapter(list[ActiveAlert])
_SILENCES = TypeAdapter(list[StoredSilence])
_STATUS = TypeAdapter(_ServerStatus)


class Alertmanager:
    def __init__(self, endpoint: Endpoint, seconds: float = TIMEOUT_SECONDS) -> None:
        self._api = HttpApi("Alertmanager", endpoint, seconds)

    def alerts(self, labels: Mapping[str, str]) -> list[ActiveAlert]:
        """Those that are firing and have all these labels, suppressed or not."""
        return self.matching(Matcher(name, "=", value) for name, value in labels.items())

    def matching(self, matchers: Iterable[Matcher]) -> list[ActiveAlert]:
        return self._api.get("/api/v2/alerts", {"filter": list(map(str, matchers))}, _ALERTS)

    def silences(self) -> list[StoredSilence]:
        """Also those that ended in the last few days."""
        return self._api.get("/api/v2/silences", {}, _SILENCES)

    def routing(self) -> Routing:
        """As it is loaded now, whatever git says."""
        return parse_routing(self._api.get("/api/v2/status", {}, _STATUS).config)


def probe(endpoint: Endpoint) -> None:
    Alertmanager(endpoint).alerts({"alertname": "MergeopsDoctor"})
