"""Reads Alertmanager's v2 API. `ScopedAlerts` shows only what has a `namespace` label in a repository's scope."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Self

from pydantic import AliasPath, AwareDatetime, BaseModel, Field, TypeAdapter

from mergeops.core.clusters import Endpoint, covers, matches
from mergeops.core.errors import InputError
from mergeops.core.http_api import TIMEOUT_SECONDS, HttpApi
from mergeops.integrations.alertmanager.matchers import (
    EVERYWHERE,
    NAMESPACE,
    Labels,
    Matcher,
    all_match,
    namespaces_of,
    with_labels,
)
from mergeops.integrations.alertmanager.routing import Routing, parse_routing
from mergeops.kube.cluster import Reader

# A test alert carries its plan in this label, so it can never stand in for a real alert, or resolve one.
PLAN_LABEL = "mergeops_test"
LONGEST_SILENCE = timedelta(hours=24)


class AlertStatus(BaseModel):
    state: str
    silenced_by: list[str] | None = Field(None, alias="silencedBy")
    inhibited_by: list[str] | None = Field(None, alias="inhibitedBy")
    muted_by: list[str] | None = Field(None, alias="mutedBy")
    """Time intervals. Older versions do not say."""


class ReceiverName(BaseModel):
    name: str


class ActiveAlert(BaseModel):
    fingerprint: str
    labels: dict[str, str]
    annotations: dict[str, str] = {}
    starts_at: AwareDatetime = Field(alias="startsAt")
    status: AlertStatus
    receivers: list[ReceiverName] = []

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

    def requires(self, labels: Labels) -> bool:
        """Whether it mutes only alerts that have these labels."""
        return all(
            any(each.name == name and each.values == [value] for each in self.matchers)
            for name, value in labels.items()
        )


class _ServerStatus(BaseModel):
    config: str = Field(validation_alias=AliasPath("config", "original"))


_ALERTS = TypeAdapter(list[ActiveAlert])
_SILENCES = TypeAdapter(list[StoredSilence])
_STATUS = TypeAdapter(_ServerStatus)


class Alertmanager:
    def __init__(self, endpoint: Endpoint, seconds: float = TIMEOUT_SECONDS) -> None:
        self._api = HttpApi("Alertmanager", endpoint, seconds)
        self.cluster_labels = endpoint.labels
        """What marks this cluster's alerts, if others send theirs here too."""

    def alerts(self, labels: Mapping[str, str]) -> list[ActiveAlert]:
        """Those that are firing and have all these labels, suppressed or not."""
        return self.matching(Matcher(name, "=", value) for name, value in labels.items())

    def matching(self, matchers: Iterable[Matcher]) -> list[ActiveAlert]:
        asked = with_labels(list(matchers), self.cluster_labels)
        found = self._api.get("/api/v2/alerts", {"filter": list(map(str, asked))}, _ALERTS)
        return [each for each in found if self.cluster_labels.items() <= each.labels.items()]

    def silences(self) -> list[StoredSilence]:
        """Also those that ended in the last few days."""
        return self._api.get("/api/v2/silences", {}, _SILENCES)

    def routing(self) -> Routing:
        """As it is loaded now, whatever git says."""
        return parse_routing(self._api.get("/api/v2/status", {}, _STATUS).config)


def probe(endpoint: Endpoint) -> None:
    Alertmanager(endpoint).alerts({"alertname": "MergeopsDoctor"})


@dataclass(frozen=True)
class ScopedAlerts:
    _client: Alertmanager
    _patterns: Sequence[str] = (EVERYWHERE,)

    @classmethod
    def through(cls, reader: Reader) -> Self:
        """The Alertmanager of the reader's cluster, kept to the namespaces that the reader may see."""
        if not (endpoint := reader.settings.alertmanager):
            raise InputError(f"No Alertmanager is configured for the cluster {reader.name}.")
        return cls(Alertmanager(endpoint), reader.namespace_patterns)

    @property
    def sees_all(self) -> bool:
        return EVERYWHERE in self._patterns

    @property
    def cluster_labels(self) -> Labels:
        return self._client.cluster_labels

    def may_see(self, labels: Labels) -> bool:
        return matches(labels.get(NAMESPACE, ""), self._patterns)

    def holds(self, matchers: Iterable[Matcher]) -> bool:
        """Whether these can match only alerts in scope."""
        return all(covers(self._patterns, each) for each in namespaces_of(matchers))

    def alerts(self, matchers: Sequence[Matcher] = ()) -> list[ActiveAlert]:
        # The API's filter is looser than a silence where a value is empty.
        found = self._client.matching(matchers)
        return [each for each in found if self.may_see(each.labels) and all_match(matchers, each.labels)]

    def silences(self) -> list[StoredSilence]:
        """Not those that reach further, whose matchers and comments are other people's."""
        in_cluster = (each for each in self._client.silences() if each.requires(self.cluster_labels))
        return [each for each in in_cluster if self.holds(each.matchers)]

    def silences_of(self, labels: Labels) -> list[StoredSilence]:
        """Those that mute an alert in scope now. They may reach further, so show only their ids and times."""
        labels = {**labels, **self.cluster_labels}
        found = self._client.silences() if self.may_see(labels) else []
        return [each for each in found if each.state == "active" and all_match(each.matchers, labels)]

    def routing(self) -> Routing:
        """The whole tree. Show only the parts that alerts in scope can take."""
        return self._client.routing()
