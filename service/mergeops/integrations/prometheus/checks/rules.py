"""Checks that Prometheus has loaded a plan's alerting and recording rules, and evaluates them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from mergeops.contracts.check import Observation
from mergeops.contracts.fields import PlanData
from mergeops.core.errors import InputError
from mergeops.integrations.prometheus import promql
from mergeops.integrations.prometheus.checks.base import PrometheusCheck, summed_up
from mergeops.integrations.prometheus.client import Rule, RuleGroup
from mergeops.integrations.prometheus.promql_shape import is_same_query
from mergeops.integrations.prometheus.scoped import ScopedMetrics

NO_RULES = "Prometheus has none of its rules. It may not select the object's labels or namespace."


class PlannedRule(PlanData):
    group: str
    name: str
    expr: str | None = None
    duration: str | None = None


class RulesLoaded(PrometheusCheck):
    not_taken_up = NO_RULES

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
        return summed_up(faults, f"Rules that are loaded, and were evaluated without an error: {len(self.rules)}.")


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


def _is_as_planned(rule: Rule, planned: PlannedRule, namespace: str) -> bool:
    if planned.duration and not _lasts(planned.duration, rule.duration):
        return False
    # Prometheus is the judge of what the parser here cannot read.
    with suppress(InputError):
        return not planned.expr or is_same_query(promql.parse(planned.expr), promql.parse(rule.query), namespace)
    return True


def _lasts(duration: str, seconds: float) -> bool:
    is_zero = not re.search("[1-9]", duration)
    return (0 if is_zero else promql.duration(duration).total_seconds()) == seconds
