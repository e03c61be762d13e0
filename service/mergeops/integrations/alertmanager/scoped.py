"""Alertmanager as one repository may see it: what has a `namespace` label in its scope."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from mergeops.core.clusters import covers, matches
from mergeops.core.errors import InputError
from mergeops.integrations.alertmanager.client import ActiveAlert, Alertmanager, StoredSilence
from mergeops.integrations.alertmanager.matchers import EVERYWHERE, NAMESPACE, Labels, Matcher, all_match, namespaces_of
from mergeops.integrations.alertmanager.routing import Routing
from mergeops.kube.cluster import Reader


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
        return [each for each in self._client.silences() if self.holds(each.matchers)]

    def silences_of(self, labels: Labels) -> list[StoredSilence]:
        """Those that mute an alert in scope now. They may reach further, so show only their ids and times."""
        found = self._client.silences() if self.may_see(labels) else []
        return [each for each in found if each.state == "active" and all_match(each.matchers, labels)]

    def routing(self) -> Routing:
        """The whole tree. Show only the parts that alerts in scope can take."""
        return self._client.routing()
