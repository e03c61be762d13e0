"""Audits the receivers, the routes and the silences."""

from collections.abc import Iterator, Sequence

from mergeops.contracts.output import table
from mergeops.core.severity import Severity, rank
from mergeops.integrations.alertmanager.actions.silence import LONGEST
from mergeops.integrations.alertmanager.matchers import NAMESPACE, all_match, is_broad, spell_matchers
from mergeops.integrations.alertmanager.routing import Route, Routing
from mergeops.integrations.alertmanager.scoped import ScopedAlerts
from mergeops.integrations.alertmanager.tools.base import AlertmanagerTool, shown_route, spell_labels
from mergeops.integrations.alertmanager.tools.reachability import example, unreachable
from mergeops.kube.cluster import Reader

CRITICAL = {"severity": "critical"}
# These always fire, and are meant to be dropped.
PLUMBING = ("Watchdog", "InfoInhibitor")

Finding = tuple[Severity, str]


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
        findings: list[Finding] = [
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
) -> Iterator[Finding]:
    """Those that are firing, and one made up for each route."""
    for alert in alertmanager.alerts():
        if CRITICAL.items() <= alert.labels.items() and not routing.reaches_anybody(alert.labels):
            where = f" in {alert.labels[NAMESPACE]}" if NAMESPACE in alert.labels else ""
            yield "critical", f"The critical alert {alert.name} is firing{where}, and reaches nobody."
    for route in (each for each in routes if not routing.receivers[each.receiver]):
        tries = (example(route.conditions) | place | CRITICAL for place in places)
        taken = (each for each in tries if each.get("alertname") not in PLUMBING and route in routing.root.match(each))
        if labels := next((each for each in taken if not routing.reaches_anybody(each)), None):
            ending = f"it ends at {shown_route(route, alertmanager)}, with the receiver {route.receiver}"
            yield "high", f"An alert with {spell_labels(labels)} would reach nobody: {ending}."


def _of_receivers(routing: Routing, routes: Sequence[Route], *, sees_all: bool) -> Iterator[Finding]:
    used = {each.receiver for each in routes}
    for name, kinds in routing.receivers.items():
        if name in used and not kinds:
            places = ", ".join(each.place for each in routes if each.receiver == name)
            yield "low", f"The receiver {name} notifies nobody. Routes that use it: {places}."
        elif name not in used and sees_all:
            yield "low", f"No route that an alert can take uses the receiver {routing.described(name)}."


def _of_silences(alertmanager: ScopedAlerts) -> Iterator[Finding]:
    for silence in (each for each in alertmanager.silences() if not each.has_ended):
        label = f"The silence {silence.id} {spell_matchers(silence.matchers)} by {silence.created_by or 'nobody known'}"
        if is_broad(silence.matchers):
            yield "high", f"{label} is broad: it names no alert, service or workload."
        if silence.ends_at - silence.starts_at > LONGEST:
            yield "medium", f"{label} lasts longer than a day, until {silence.ends_at:%Y-%m-%d %H:%M} UTC."
        if not any(map(str.isalnum, silence.comment.partition("[mergeops:")[0])):
            yield "low", f"{label} has no comment that says why."
