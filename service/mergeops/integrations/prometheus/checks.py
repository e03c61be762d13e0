"""Checks that Prometheus has loaded a plan's rules, scrapes its targets, and finds its conditions to hold.

`expectations` says which changes to a monitor or a rule get these checks.
"""

import operator
import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import isnan
from typing import Any, ClassVar, Literal
from urllib.parse import urlsplit

from pydantic import Field

from mergeops.contracts.check import Check, CheckContext, ObjectCheck, Observation, SustainedCheck
from mergeops.contracts.fields import PlanData
from mergeops.core.errors import InputError
from mergeops.core.http_api import quoted
from mergeops.core.resources import Resource
from mergeops.integrations.prometheus import promql
from mergeops.integrations.prometheus.client import LoadedRule, RuleGroup, Sample, ScrapeTarget
from mergeops.integrations.prometheus.exporters import EXPORTERS
from mergeops.integrations.prometheus.objects import (
    VERSION_LABELS,
    Object,
    dropped_labels,
    endpoints_of,
    labels_of,
    rule_name,
    rules_of,
)
from mergeops.integrations.prometheus.promql import is_same_query
from mergeops.integrations.prometheus.promql_text import spell_series
from mergeops.integrations.prometheus.scoped import ScopedMetrics

NOT_CONFIGURED = "Not checked: the server's settings give no `prometheus` address for this cluster."
NO_OPERATOR = "Not checked: this Prometheus is not run by the Prometheus Operator, so it does not read the object."
MAX_NAMED = 5


UP_GAUGES = ("probe_success", *(each.up for each in EXPORTERS.values() if each.up))

COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}


Comparator = Literal["<", "<=", ">", ">=", "=="]


class PrometheusCheck(ObjectCheck):
    """Checks that Prometheus has taken up one of the Prometheus Operator's objects."""

    awaits_arrival = True
    not_taken_up: ClassVar[str]
    """What to say while Prometheus has nothing from the object."""

    @abstractmethod
    def judge(self, metrics: ScopedMetrics) -> Observation | None:
        """None while Prometheus has nothing from the object."""

    def observe(self, context: CheckContext) -> Observation:
        if not (endpoint := context.reader.settings.prometheus):
            return Observation("skipped", NOT_CONFIGURED)
        metrics = ScopedMetrics.through(context.scoped_reader, endpoint)
        if found := self.judge(metrics):
            return found
        if metrics.client.is_configured_by_hand():
            return Observation("skipped", NO_OPERATOR)
        return Observation("unready", self.not_taken_up)


def _summed_up(faults: Sequence[str], success: str) -> Observation:
    if not faults:
        return Observation("ok", success)
    more = f"; and {len(faults) - MAX_NAMED} more" if len(faults) > MAX_NAMED else ""
    return Observation("unready", f"{'; '.join(faults[:MAX_NAMED])}{more}.")


class PlannedRule(PlanData):
    group: str
    name: str
    expr: str | None = None
    duration: str | None = None


class RulesLoaded(PrometheusCheck):
    not_taken_up = "Prometheus has none of its rules. It may not select the object's labels or namespace."

    type: Literal["prometheus.rules"] = "prometheus.rules"
    rules: list[PlannedRule]

    @property
    def name(self) -> str:
        return f"Prometheus evaluates the planned rules of {self.ref} without errors"

    def judge(self, metrics: ScopedMetrics) -> Observation | None:
        namespace = self.namespace or "default"
        # The operator names each file after its object: the namespace, the name and, in later releases, the uid.
        file = re.compile(rf"(.*/)?{re.escape(f'{namespace}-{self.object}')}(-[0-9a-f-]{{36}})?\.yaml")
        if not (groups := [each for each in metrics.client.rule_groups() if file.fullmatch(each.file)]):
            return None
        faults = [
            f"{each.name} {fault}" for each in self.rules if (fault := _rule_fault(each, groups, namespace, metrics))
        ]
        return _summed_up(faults, f"Rules that are loaded, and were evaluated without an error: {len(self.rules)}.")


def _rule_fault(
    planned: PlannedRule, groups: Sequence[RuleGroup], namespace: str, metrics: ScopedMetrics
) -> str | None:
    named = [
        each for group in groups if group.name == planned.group for each in group.rules if each.name == planned.name
    ]
    if not (rule := next((each for each in named if _is_as_planned(each, planned, namespace)), None)):
        return "is loaded, but not as planned" if named else "is not loaded"
    if rule.health == "ok":
        return None
    return f"fails: {metrics.error_of(rule)}" if rule.last_error else "has not been evaluated"


def _is_as_planned(rule: LoadedRule, planned: PlannedRule, namespace: str) -> bool:
    if planned.duration and not _lasts(planned.duration, rule.duration):
        return False
    # Prometheus is the judge of what the parser here cannot read.
    with suppress(InputError):
        return not planned.expr or is_same_query(promql.parse(planned.expr), promql.parse(rule.query), namespace)
    return True


def _lasts(duration: str, seconds: float) -> bool:
    is_zero = not re.search("[1-9]", duration)
    return (0 if is_zero else promql.duration(duration).total_seconds()) == seconds


class PlannedEndpoint(PlanData):
    port: str | None = None
    path: str | None = None
    interval: str | None = None
    dropped_labels: list[str] = Field([])


class TargetsUp(PrometheusCheck):
    not_taken_up = (
        "Prometheus has no target for it. It may match no pod, or its labels or namespace may not be selected."
    )

    type: Literal["prometheus.targets"] = "prometheus.targets"
    endpoints: list[PlannedEndpoint]

    @property
    def name(self) -> str:
        dropped = ", ".join(dict.fromkeys(label for each in self.endpoints for label in each.dropped_labels))
        return f"The targets of {self.ref} are up" + (f", and their series have no {dropped}" if dropped else "")

    def judge(self, metrics: ScopedMetrics) -> Observation | None:
        name = f"{self.kind[0].lower()}{self.kind[1:]}/{self.namespace or 'default'}/{self.object}"
        pools = {name if self.kind == "Probe" else f"{name}/{at}": each for at, each in enumerate(self.endpoints)}
        found = [(planned, targets) for pool, planned in pools.items() if (targets := metrics.client.targets(pool))]
        if not found:
            return None
        visible = [
            (planned, seen) for planned, targets in found if (seen := [t for t in targets if metrics.may_see(t.labels)])
        ]
        if not visible:
            return Observation("skipped", "Not checked: its targets are outside this repository's scope.")
        faults = [fault for planned, targets in visible for fault in _target_faults(planned, targets, metrics)]
        idle = f" Endpoints with no target: {len(pools) - len(found)}." if len(found) < len(pools) else ""
        return _summed_up(faults, f"Targets that are up: {sum(len(targets) for _, targets in visible)}.{idle}")


def _target_faults(planned: PlannedEndpoint, targets: Sequence[ScrapeTarget], metrics: ScopedMetrics) -> Iterator[str]:
    for target in targets:
        instance = target.labels.get("instance")
        if not _is_scraped_as(planned, target):
            yield f"{instance} is still scraped as before"
        elif target.health != "up":
            yield f"{instance} is down: {target.last_error}" if target.last_error else f"{instance} was not scraped yet"
    # A monitor's pods run the same code, so a few of them stand for all.
    for target in targets[:MAX_NAMED]:
        origin = ", ".join(f"{key}={quoted(target.labels.get(key, ''))}" for key in ("job", "instance", "namespace"))
        for sample in metrics.client.query(f'{{__name__=~"{"|".join(UP_GAUGES)}", {origin}}} == 0'):
            yield f"{target.labels.get('instance')} is scraped, but its {sample.metric['__name__']} is 0"
        for label in planned.dropped_labels:
            # Prometheus's own series about a target are not relabelled.
            if metrics.client.query(f'count({{{origin}, {label}!="", __name__!~"up|scrape_.*|ALERTS.*|.*:.*"}})'):
                yield f"the series of {target.labels.get('instance')} still have the label {label}"


def _is_scraped_as(planned: PlannedEndpoint, target: ScrapeTarget) -> bool:
    interval = target.scrape_interval
    return (
        planned.path in (None, urlsplit(target.scrape_url).path)
        and planned.port in (None, target.labels.get("endpoint", planned.port))
        and (not planned.interval or not interval or promql.duration(planned.interval) == promql.duration(interval))
    )


class ConditionHolds(SustainedCheck):
    type: Literal["prometheus.condition"] = "prometheus.condition"
    query: str
    comparison: Comparator
    threshold: float

    @property
    def name(self) -> str:
        time = f"{self.seconds} s" if self.seconds % 60 else f"{self.seconds // 60} min"
        return f"{' '.join(self.query.split())} stays {self.comparison} {self.threshold:.15g} for {time}"

    def observe(self, context: CheckContext) -> Observation:
        if not (endpoint := context.reader.settings.prometheus):
            return Observation("skipped", NOT_CONFIGURED)
        try:
            return judge_condition(self, ScopedMetrics.through(context.scoped_reader, endpoint).query(self.query))
        except InputError as error:
            return Observation("skipped", f"Not checked: {error}")


def judge_condition(condition: ConditionHolds, samples: Sequence[Sample]) -> Observation:
    if not samples:
        return Observation("unready", "The query gives no data, which is not success.")
    wrong = [each for each in samples if not COMPARISONS[condition.comparison](each.number, condition.threshold)]
    values = "; ".join(map(_spelled, (wrong or samples)[:MAX_NAMED]))
    if not wrong:
        return Observation("ok", f"It holds: {values}.")
    return Observation("unready", f"It does not hold for {len(wrong)} of {len(samples)} series: {values}.")


def _spelled(sample: Sample) -> str:
    value = "not a number" if isnan(sample.number) else f"{sample.number:.6g}"
    return f"{spell_series(sample.metric) if sample.metric else 'the value'} is {value}"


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
