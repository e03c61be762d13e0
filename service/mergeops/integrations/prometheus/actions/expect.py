"""A PromQL condition: approved with a plan, and verified after its merge."""

from typing import Literal, Self

from pydantic import FiniteFloat, model_validator

from mergeops.contracts.action import CheckAction
from mergeops.core.errors import InputError
from mergeops.integrations.prometheus import promql
from mergeops.integrations.prometheus.actions.base import Duration, PromQl, seconds_in
from mergeops.integrations.prometheus.checks import Comparator, ConditionHolds

MAX_MINUTES = 15


class Expect(CheckAction):
    """Adds a PromQL condition to the plan's checks. Once the change is live, every series of the query must compare so
    with `threshold`, unbroken for `duration`. Otherwise, or with no data, the plan fails and a revert is proposed."""

    op: Literal["prometheus.expect"] = "prometheus.expect"
    query: PromQl
    comparison: Comparator
    threshold: FiniteFloat
    duration: Duration = "2m"

    @model_validator(mode="after")
    def _is_bounded(self) -> Self:
        if seconds_in(self.duration) > MAX_MINUTES * 60:
            raise ValueError(f"a condition may have to hold for at most {MAX_MINUTES}m")
        try:
            promql.require_bounded(promql.parse(self.query))
        except InputError as error:
            raise ValueError(str(error)) from None
        return self

    def describe(self) -> str:
        return f"Expect that {self.check(None).name}"

    def check(self, cluster: str | None) -> ConditionHolds:
        return ConditionHolds(
            cluster=cluster,
            query=self.query,
            comparison=self.comparison,
            threshold=self.threshold,
            seconds=seconds_in(self.duration),
        )
