"""Follows an alert's labels through the routing tree."""

from collections.abc import Iterator

from mergeops.core.errors import InputError
from mergeops.integrations.alertmanager.actions.base import LabelSet
from mergeops.integrations.alertmanager.client import ScopedAlerts
from mergeops.integrations.alertmanager.matchers import NAMESPACE, all_match
from mergeops.integrations.alertmanager.routing import Route, Routing
from mergeops.integrations.alertmanager.tools.base import (
    AlertmanagerTool,
    require_in_scope,
    shown_matchers,
    shown_route,
    spell_labels,
)
from mergeops.kube.cluster import Reader


class WhoGetsPaged(AlertmanagerTool):
    """Which receivers an alert with these labels goes to, by the routing tree that is loaded now, and what could mute
    it. The alert need not be firing."""

    name = "who_gets_paged"
    labels: LabelSet
    """All of the alert's labels, with `namespace`. One that is left out counts as empty."""

    def read(self, reader: Reader, alertmanager: ScopedAlerts) -> tuple[str, str]:
        if not alertmanager.sees_all:
            if not self.labels.get(NAMESPACE):
                raise InputError("Give the `namespace` label. This repository may see only its own namespaces.")
            require_in_scope(reader, self.labels[NAMESPACE])
        routing = alertmanager.routing()
        receivers = ", ".join(map(routing.described, routing.receivers_of(self.labels)))
        lines = [
            f"{'It goes to' if routing.reaches_anybody(self.labels) else 'Nobody is told. It goes to'} {receivers}.",
            *(_explained(each, alertmanager) for each in routing.root.match(self.labels)),
            *self._mutings(routing, alertmanager),
        ]
        if missing := sorted(set(self._asked_about(routing.root)) - set(self.labels)):
            lines.append(f"Routes on the way also look at labels that were not given: {', '.join(missing)}.")
        return f"routing of {{{spell_labels(self.labels)}}}", "\n".join(lines)

    def _mutings(self, routing: Routing, alertmanager: ScopedAlerts) -> Iterator[str]:
        rules = [each for each in routing.inhibitions if all_match(each.target, self.labels)]
        firing = alertmanager.alerts() if rules else []
        for rule in rules:
            alike = f" and the same {', '.join(rule.equal)}" if rule.equal else ""
            sources = sorted({each.name for each in firing if rule.mutes(each.labels, self.labels)})
            now = f"That is so now: {', '.join(sources)}." if sources else "No such alert in scope is firing."
            yield f"It is inhibited while an alert fires with {shown_matchers(rule.source, alertmanager)}{alike}. {now}"
        for silence in alertmanager.silences_of(self.labels):
            yield f"The silence {silence.id} mutes it until {silence.ends_at:%Y-%m-%d %H:%M} UTC."

    def _asked_about(self, route: Route) -> Iterator[str]:
        """The labels on which the answer may turn: those of each route that the given ones do not rule out."""
        if all_match((each for each in route.matchers if each.name in self.labels), self.labels):
            yield from (each.name for each in route.matchers)
            for child in route.children:
                yield from self._asked_about(child)
                if not child.continues and all_match(child.matchers, self.labels):
                    break


def _explained(route: Route, alertmanager: ScopedAlerts) -> str:
    settings = route.settings
    notes = [
        f"grouped by {', '.join(settings['group_by']) or 'nothing'}",
        f"first after {settings['group_wait']}",
        f"repeated every {settings['repeat_interval']}",
        *([f"muted during {', '.join(route.muted_during)}"] if route.muted_during else []),
        *([f"sent only during {', '.join(route.active_during)}"] if route.active_during else []),
        *(["later routes are tried too"] if route.continues else []),
    ]
    return f"- {route.receiver}, by {shown_route(route, alertmanager)}: {'; '.join(notes)}."
