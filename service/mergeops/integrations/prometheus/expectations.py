"""The checks that show Prometheus itself to have taken up a monitor or a rule."""

from collections.abc import Iterator
from typing import Any

from mergeops.contracts.check import Check
from mergeops.core.resources import Resource
from mergeops.integrations.prometheus.checks import PlannedEndpoint, PlannedRule, RulesLoaded, TargetsUp
from mergeops.integrations.prometheus.objects import (
    VERSION_LABELS,
    Object,
    dropped_labels,
    endpoints_of,
    labels_of,
    rule_name,
    rules_of,
)


def expectations(
    before: Resource | None, after: Resource, beside: list[Resource], where: dict[str, Any]
) -> Iterator[Check]:
    """Only for what changes, so that a target that was always down fails no upgrade of its chart."""
    if before and _selected_as(before) != _selected_as(after):
        before = None
    known = list(rules_of(before)) if before else []
    if rules := [_rule(group, rule) for group, rule in rules_of(after) if (group, rule) not in known]:
        yield RulesLoaded(**where, rules=rules)
    if (endpoints := endpoints_of(after)) and (not before or before.body.get("spec") != after.body.get("spec")):
        yield TargetsUp(**where, endpoints=[_endpoint(each) for each in endpoints])


def _selected_as(resource: Resource) -> Object:
    return {key: value for key, value in labels_of(resource).items() if key not in VERSION_LABELS}


def _rule(group: str, rule: Object) -> PlannedRule:
    return PlannedRule(
        group=group, name=rule_name(rule), expr=_known(rule.get("expr")), duration=_known(rule.get("for"))
    )


def _endpoint(endpoint: Object) -> PlannedEndpoint:
    # A relabeling may set the path and the interval anew.
    as_written = {} if endpoint.get("relabelings") else endpoint
    return PlannedEndpoint(
        **{key: _known(as_written.get(key)) for key in ("port", "path", "interval")},
        dropped_labels=dropped_labels(endpoint),
    )


def _known(value: Any) -> str | None:
    """Flux fills in `${name}` from objects that may not be in git."""
    return None if value is None or "${" in str(value) else str(value)
