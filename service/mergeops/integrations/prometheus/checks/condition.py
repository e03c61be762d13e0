"""Checks that a PromQL condition holds."""

import operator
from collections.abc import Sequence
from math import isnan
from typing import Literal

from mergeops.contracts.check import (
    CheckContext,
    Observation,
    SustainedCheck,
)
from mergeops.core.errors import InputError
from mergeops.integrations.prometheus.checks.base import MAX_NAMED, NOT_CONFIGURED
from mergeops.integrations.prometheus.client import Sample
from mergeops.integrations.prometheus.promql_text import spell_series
from mergeops.integrations.prometheus.scoped import ScopedMetrics

COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}


Comparator = Literal["<", "<=", ">", ">=", "=="]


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
