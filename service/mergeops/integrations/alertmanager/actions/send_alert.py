"""`alertmanager.test_alert`: fires an alert that ends by itself, to see who is told."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from typing import Literal, Self

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import Level, Touch
from mergeops.contracts.check import Check
from mergeops.contracts.fields import Pinned
from mergeops.contracts.run import Run
from mergeops.core.errors import InputError, MergeopsError
from mergeops.integrations.alertmanager.actions.base import SHORTEST, AlertmanagerAction, Duration, length_of
from mergeops.integrations.alertmanager.checks import AlertReceived, counted
from mergeops.integrations.alertmanager.client import PLAN_LABEL, ScopedAlerts
from mergeops.integrations.alertmanager.matchers import (
    EVERYWHERE,
    NAMESPACE,
    LabelSet,
    Matcher,
    all_match,
    spell_matchers,
)
from mergeops.integrations.alertmanager.routing import Routing
from mergeops.integrations.alertmanager.writer import AlertmanagerWriter
from mergeops.kube.cluster import Reader
from mergeops.kube.writer import Writer

NAME = "MergeopsTest"
LONGEST = timedelta(minutes=15)
MARKER = "mergeops_marker"


class SendTestAlert(AlertmanagerAction):
    """Fire an alert that ends by itself. It pages real people, so only when a test alert is asked for."""

    at_most_once = True
    is_known_by_marker = True

    op: Literal["alertmanager.test_alert"] = "alertmanager.test_alert"
    labels: LabelSet
    """With `namespace`, and what the route looks at. `alertname` is by default MergeopsTest."""
    duration: Duration = "5m"
    """At most `15m`."""
    receivers: Pinned[list[str]] = None
    """Each with its kinds."""

    def describe(self) -> str:
        labels = spell_matchers(Matcher(name, "=", value) for name, value in self._named.items())
        return f"Fire the test alert {labels} for {self.duration}"

    def denials(self) -> Iterator[str]:
        if not SHORTEST <= length_of(self.duration) <= LONGEST:
            yield f"A test alert lasts between 1 and 15 minutes, and this one would last {self.duration}."

    def risks(self) -> list[tuple[Level, str]]:
        return [("high", "The test alert may page real people.")]

    def warnings(self) -> list[str]:
        unknown = "Alertmanager could not be read, so I cannot say whom."
        whom = f"It goes to {', '.join(self.receivers)}." if self.receivers else unknown
        return [f"A test alert pages real people, as a real one does. {whom} Tell whoever is on call before you merge."]

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        receivers = obstacle = None
        with suppress(MergeopsError):
            if reader and (alertmanager := ScopedAlerts.through(reader)).may_see(self.labels):
                routing = alertmanager.routing()
                receivers, obstacle = (
                    self._receivers(alertmanager, routing),
                    self._obstacle(alertmanager, routing, "planned"),
                )
        if obstacle:
            raise InputError(obstacle)
        return self.model_copy(update={"receivers": receivers})

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        namespaces = {self.labels.get(NAMESPACE) or EVERYWHERE, self.labels.get("exported_namespace", "")} - {""}
        return [Touch("create", "Alert", self._named["alertname"], each) for each in sorted(namespaces)]

    def checks(self, catalog: Catalog) -> list[Check]:
        return [AlertReceived(cluster=self.cluster, labels=self._named)]

    def rollback_note(self) -> str:
        return f"The test alert ends by itself after {self.duration}. A page that was sent cannot be taken back."

    def moved(self, reader: Reader, run: Run) -> str | None:
        routing = (alertmanager := ScopedAlerts.through(reader)).routing()
        if self.receivers and self.receivers != (now := self._receivers(alertmanager, routing)):
            return f"It would now go to {', '.join(now)}, and its plan says {', '.join(self.receivers)}."
        return self._obstacle(alertmanager, routing, run.plan_id)

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        sent = ScopedAlerts.through(reader).alerts([Matcher(PLAN_LABEL, "=", run.plan_id)])
        return self._done if any(each.annotations.get(MARKER) == marker for each in sent) else None

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        annotations = {"summary": f"This is only a test. It ends by itself after {self.duration}.", MARKER: marker}
        labels = self._named | {PLAN_LABEL: run.plan_id}
        AlertmanagerWriter(writer).fire(labels, annotations, length_of(self.duration))
        return self._done

    @property
    def _named(self) -> dict[str, str]:
        """Alertmanager drops a label that is empty."""
        given = {name: value for name, value in self.labels.items() if value and name != PLAN_LABEL}
        return {"alertname": NAME} | given

    @property
    def _done(self) -> str:
        return f"Fired the test alert, for {self.duration}."

    def _as_sent(self, alertmanager: ScopedAlerts, plan: str) -> dict[str, str]:
        return {**self._named, **alertmanager.cluster_labels, PLAN_LABEL: plan}

    def _receivers(self, alertmanager: ScopedAlerts, routing: Routing) -> list[str]:
        return list(map(routing.described, routing.receivers_of(self._as_sent(alertmanager, "planned"))))

    def _obstacle(self, alertmanager: ScopedAlerts, routing: Routing, plan: str) -> str | None:
        """An alert that inhibits others is a silence by another name."""
        labels = self._as_sent(alertmanager, plan)
        if foreign := next((name for name, value in self._named.items() if labels[name] != value), None):
            return f"The alerts of this cluster have {foreign}={labels[foreign]}. Leave that label out."
        rules = [each for each in routing.inhibitions if all_match(each.source, labels)]
        # Under its own name, and a rule that compares names, it can inhibit only other tests.
        harmless = {NAMESPACE, "alertname"} if labels["alertname"] == NAME else {NAMESPACE}
        if not alertmanager.sees_all and any(harmless.isdisjoint(each.equal) for each in rules):
            return "With these labels it could inhibit alerts outside this repository's namespaces. Choose others."
        spares_others = {*alertmanager.cluster_labels, *(harmless - {NAMESPACE})}
        if alertmanager.cluster_labels and any(spares_others.isdisjoint(each.equal) for each in rules):
            return "With these labels it could inhibit the alerts of other clusters. Choose others."
        firing = alertmanager.alerts() if rules else []
        if muted := [each for each in firing if any(rule.mutes(labels, each.labels) for rule in rules)]:
            return f"With these labels it would inhibit {counted(muted, 'real alert')}. Choose others."
        return None
