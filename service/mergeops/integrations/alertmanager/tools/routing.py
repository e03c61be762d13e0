"""The tools that read Alertmanager's routing tree: who an alert would reach, and what is wrong with the tree.

The audit may miss a route that no alert can take, but each one that it names is certain.
"""

from collections.abc import Iterable, Iterator, Sequence

from mergeops.contracts.output import table
from mergeops.core.errors import InputError
from mergeops.core.severity import Severity, rank
from mergeops.integrations.alertmanager.client import LONGEST_SILENCE, ScopedAlerts
from mergeops.integrations.alertmanager.matchers import (
    NAMESPACE,
    LabelSet,
    Matcher,
    all_match,
    is_broad,
    spell_matchers,
)
from mergeops.integrations.alertmanager.routing import AlertRoute, Routing
from mergeops.integrations.alertmanager.tools.listing import AlertmanagerTool, spell_labels
from mergeops.kube.cluster import Reader

CRITICAL = {"severity": "critical"}
# These always fire, and are meant to be dropped.
PLUMBING = ("Watchdog", "InfoInhibitor")

Problem = tuple[Severity, str]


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
            reader.require(self.labels[NAMESPACE])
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
            source = _shown_matchers(rule.source, alertmanager)
            yield f"It is inhibited while an alert fires with {source}{alike}. {now}"
        for silence in alertmanager.silences_of(self.labels):
            yield f"The silence {silence.id} mutes it until {silence.ends_at:%Y-%m-%d %H:%M} UTC."

    def _asked_about(self, route: AlertRoute) -> Iterator[str]:
        """The labels on which the answer may turn: those of each route that the given ones do not rule out."""
        if all_match((each for each in route.matchers if each.name in self.labels), self.labels):
            yield from (each.name for each in route.matchers)
            for child in route.children:
                yield from self._asked_about(child)
                if not child.continues and all_match(child.matchers, self.labels):
                    break


def _explained(route: AlertRoute, alertmanager: ScopedAlerts) -> str:
    settings = route.settings
    notes = [
        f"grouped by {', '.join(settings['group_by']) or 'nothing'}",
        f"first after {settings['group_wait']}",
        f"repeated every {settings['repeat_interval']}",
        *([f"muted during {', '.join(route.muted_during)}"] if route.muted_during else []),
        *([f"sent only during {', '.join(route.active_during)}"] if route.active_during else []),
        *(["later routes are tried too"] if route.continues else []),
    ]
    return f"- {route.receiver}, by {_shown_route(route, alertmanager)}: {'; '.join(notes)}."


class AuditAlerting(AlertmanagerTool):
    """Finds critical alerts that would reach nobody, unreachable routes, receivers that are unused or notify nobody,
    and silences that are broad, long or unexplained."""

    name = "audit_alerting"

    def read(self, reader: Reader, alertmanager: ScopedAlerts) -> tuple[str, str]:
        routing = alertmanager.routing()
        places = [{}] if alertmanager.sees_all else [{NAMESPACE: each} for each in reader.namespaces()]
        dead = {each: reason for each, reason in unreachable(routing.root) if _is_open_to(each, places)}
        lost = {below for each in dead for below in each.walk()}
        routes = [each for each in routing.root.walk() if _is_open_to(each, places) and each not in lost]
        findings: list[Problem] = [
            *_unheard(routing, routes, places, alertmanager),
            *(("medium", f"No alert takes {_shown_route(each, alertmanager)}: {why}.") for each, why in dead.items()),
            *_of_receivers(routing, routes, sees_all=alertmanager.sees_all),
            *_of_silences(alertmanager),
        ]
        ranked = sorted(dict.fromkeys(findings), key=lambda each: -rank(each[0]))
        lines = [f"Routes checked: {len(routes) + len(lost)}. Findings:", table(("SEVERITY", "FINDING"), ranked)]
        if not alertmanager.sees_all:
            lines.append("Not checked: unused receivers, and routes and silences beyond this repository's namespaces.")
        return "audit of Alertmanager", "\n".join(lines)


def _is_open_to(route: AlertRoute, places: Sequence[dict[str, str]]) -> bool:
    return any(all_match((each for each in route.conditions if each.name in place), place) for place in places)


def _unheard(
    routing: Routing, routes: Sequence[AlertRoute], places: Sequence[dict[str, str]], alertmanager: ScopedAlerts
) -> Iterator[Problem]:
    """Those that are firing, and one made up for each route."""
    for alert in alertmanager.alerts():
        if CRITICAL.items() <= alert.labels.items() and not routing.reaches_anybody(alert.labels):
            where = f" in {alert.labels[NAMESPACE]}" if NAMESPACE in alert.labels else ""
            yield "critical", f"The critical alert {alert.name} is firing{where}, and reaches nobody."
    for route in (each for each in routes if not routing.receivers[each.receiver]):
        tries = (_example(route.conditions) | place | CRITICAL for place in places)
        taken = (each for each in tries if each.get("alertname") not in PLUMBING and route in routing.root.match(each))
        if labels := next((each for each in taken if not routing.reaches_anybody(each)), None):
            ending = f"it ends at {_shown_route(route, alertmanager)}, with the receiver {route.receiver}"
            yield "high", f"An alert with {spell_labels(labels)} would reach nobody: {ending}."


def _of_receivers(routing: Routing, routes: Sequence[AlertRoute], *, sees_all: bool) -> Iterator[Problem]:
    used = {each.receiver for each in routes}
    for name, kinds in routing.receivers.items():
        if name in used and not kinds:
            places = ", ".join(each.place for each in routes if each.receiver == name)
            yield "low", f"The receiver {name} notifies nobody. Routes that use it: {places}."
        elif name not in used and sees_all:
            yield "low", f"No route that an alert can take uses the receiver {routing.described(name)}."


def _of_silences(alertmanager: ScopedAlerts) -> Iterator[Problem]:
    for silence in (each for each in alertmanager.silences() if not each.has_ended):
        label = f"The silence {silence.id} {spell_matchers(silence.matchers)} by {silence.created_by or 'nobody known'}"
        if is_broad(silence.matchers):
            yield "high", f"{label} is broad: it names no alert, service or workload."
        if silence.ends_at - silence.starts_at > LONGEST_SILENCE:
            yield "medium", f"{label} lasts longer than a day, until {silence.ends_at:%Y-%m-%d %H:%M} UTC."
        if not any(map(str.isalnum, silence.comment.partition("[mergeops:")[0])):
            yield "low", f"{label} has no comment that says why."


def unreachable(route: AlertRoute) -> Iterator[tuple[AlertRoute, str]]:
    """Each with the reason. The children of such a route are not named as well."""
    for index, child in enumerate(route.children):
        conditions = child.conditions
        stoppers = (each for each in route.children[:index] if not each.continues)
        if label := next((each.name for each in conditions if _possible(each.name, conditions) == []), None):
            yield child, f"no value of {label} meets all its conditions"
        elif first := next((each for each in stoppers if all(_follows(m, conditions) for m in each.matchers)), None):
            yield child, f"route {first.place} takes all its alerts first, and does not continue"
        else:
            yield from unreachable(child)


def _example(conditions: Sequence[Matcher]) -> dict[str, str]:
    """Labels that meet those of the conditions which list their values."""
    return {each.name: values[0] for each in conditions if (values := _possible(each.name, conditions))}


def _possible(label: str, conditions: Sequence[Matcher]) -> list[str] | None:
    """None if they cannot be listed."""
    about = [each for each in conditions if each.name == label]
    listed = next((each.values for each in about if each.values), None)
    return listed and [value for value in listed if all(each.accepts(value) for each in about)]


def _follows(matcher: Matcher, conditions: Sequence[Matcher]) -> bool:
    if values := _possible(matcher.name, conditions):
        return all(map(matcher.accepts, values))
    return matcher in conditions or (matcher.operator, matcher.value) == ("=~", ".*")


def _shown_route(route: AlertRoute, alertmanager: ScopedAlerts) -> str:
    return f"route {route.place} {_shown_matchers(route.conditions, alertmanager)}".removesuffix(" {}")


def _shown_matchers(matchers: Iterable[Matcher], alertmanager: ScopedAlerts) -> str:
    """The configuration is shared, and may name other people's namespaces."""
    shown = (
        str(each) if each.name != NAMESPACE or alertmanager.holds([each]) else f"{NAMESPACE}{each.operator}…"
        for each in matchers
    )
    return f"{{{', '.join(shown)}}}"
