"""Audits the receivers, the routes and the silences."""

from collections.abc import Iterator, Sequence

from mergeops.contracts.output import table
from mergeops.core.severity import Severity, rank
from mergeops.integrations.alertmanager.actions.silences import LONGEST
from mergeops.integrations.alertmanager.client import ScopedAlerts
from mergeops.integrations.alertmanager.matchers import NAMESPACE, Matcher, all_match, is_broad, spell_matchers
from mergeops.integrations.alertmanager.routing import Route, Routing
from mergeops.integrations.alertmanager.tools.base import AlertmanagerTool, shown_route, spell_labels
from mergeops.kube.cluster import Reader

CRITICAL = {"severity": "critical"}
# These always fire, and are meant to be dropped.
PLUMBING = ("Watchdog", "InfoInhibitor")

_Finding = tuple[Severity, str]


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
        findings: list[_Finding] = [
            *_unheard(routing, routes, places, alertmanager),
            *(("medium", f"No alert takes {shown_route(each, alertmanager)}: {why}.") for each, why in dead.items()),
            *_of_receivers(routing, routes, sees_all=alertmanager.sees_all),
            *_of_silences(alertmanager),
        ]
        ranked = sorted(dict.fromkeys(findings), key=lambda each: -rank(each[0]))
        lines = [f"Routes checked: {len(routes) + len(lost)}. Findings:", table(("SEVERITY", "FINDING"), ranked)]
        if not alertmanager.sees_all:
            lines.append("Not checked: unused receivers, and routes and silences beyond this repository's namespaces.")
        return "audit of Alertmanager", "\n".join(lines)


def _is_open_to(route: Route, places: Sequence[dict[str, str]]) -> bool:
    return any(all_match((each for each in route.conditions if each.name in place), place) for place in places)


def _unheard(
    routing: Routing, routes: Sequence[Route], places: Sequence[dict[str, str]], alertmanager: ScopedAlerts
) -> Iterator[_Finding]:
    """Those that are firing, and one made up for each route."""
    for alert in alertmanager.alerts():
        if CRITICAL.items() <= alert.labels.items() and not routing.reaches_anybody(alert.labels):
            where = f" in {alert.labels[NAMESPACE]}" if NAMESPACE in alert.labels else ""
            yield "critical", f"The critical alert {alert.name} is firing{where}, and reaches nobody."
    for route in (each for each in routes if not routing.receivers[each.receiver]):
        tries = (_example(route.conditions) | place | CRITICAL for place in places)
        taken = (each for each in tries if each.get("alertname") not in PLUMBING and route in routing.root.match(each))
        if labels := next((each for each in taken if not routing.reaches_anybody(each)), None):
            ending = f"it ends at {shown_route(route, alertmanager)}, with the receiver {route.receiver}"
            yield "high", f"An alert with {spell_labels(labels)} would reach nobody: {ending}."


def _of_receivers(routing: Routing, routes: Sequence[Route], *, sees_all: bool) -> Iterator[_Finding]:
    used = {each.receiver for each in routes}
    for name, kinds in routing.receivers.items():
        if name in used and not kinds:
            places = ", ".join(each.place for each in routes if each.receiver == name)
            yield "low", f"The receiver {name} notifies nobody. Routes that use it: {places}."
        elif name not in used and sees_all:
            yield "low", f"No route that an alert can take uses the receiver {routing.described(name)}."


def _of_silences(alertmanager: ScopedAlerts) -> Iterator[_Finding]:
    for silence in (each for each in alertmanager.silences() if not each.has_ended):
        label = f"The silence {silence.id} {spell_matchers(silence.matchers)} by {silence.created_by or 'nobody known'}"
        if is_broad(silence.matchers):
            yield "high", f"{label} is broad: it names no alert, service or workload."
        if silence.ends_at - silence.starts_at > LONGEST:
            yield "medium", f"{label} lasts longer than a day, until {silence.ends_at:%Y-%m-%d %H:%M} UTC."
        if not any(map(str.isalnum, silence.comment.partition("[mergeops:")[0])):
            yield "low", f"{label} has no comment that says why."


def unreachable(route: Route) -> Iterator[tuple[Route, str]]:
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
