"""Writes the Prometheus query by which a Rollout judges a new revision."""

from typing import Any, Literal, Self

from pydantic import Field, FiniteFloat, model_validator

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import with_object
from mergeops.contracts.app_objects import AppObjectsAction, ObjectName
from mergeops.core.errors import InputError
from mergeops.integrations.rollouts.client import API_VERSION

POD_HASH = "pod-hash"
PLACEHOLDER = "{{args." + POD_HASH + "}}"


class AnalysisTemplate(AppObjectsAction):
    """Add or replace an AnalysisTemplate: a PromQL query, and the range that its result must stay in."""

    op: Literal["rollouts.analysis_template"] = "rollouts.analysis_template"
    name: ObjectName
    address: str = Field(pattern=r"^https?://[\w.-]+(:\d+)?(/[\w./-]*)?$", max_length=500)
    """Prometheus, as the Rollouts controller reaches it."""
    query: str
    """`{{args.pod-hash}}` stands for the hash in the names of the new revision's pods."""
    at_least: FiniteFloat | None = None
    at_most: FiniteFloat | None = None
    interval: str = Field(default="1m", pattern=r"^[1-9]\d{0,4}[smh]$")
    count: int = Field(default=5, ge=1, le=1000)
    failure_limit: int = Field(default=0, ge=0)

    @model_validator(mode="after")
    def _can_pass_and_fail(self) -> Self:
        if self.at_least is None and self.at_most is None:
            raise ValueError("give at_least, at_most or both")
        if self.at_least is not None and self.at_most is not None and self.at_least > self.at_most:
            raise ValueError("at_least is above at_most, so nothing could pass")
        if self.failure_limit >= self.count:
            raise ValueError("failure_limit must be below count, or nothing could fail")
        return self

    def describe(self) -> str:
        return f"Write the AnalysisTemplate {self.name} for {self.place}"

    def written(self, draft: Draft) -> Draft:
        _require_fit(self.query.replace(PLACEHOLDER, "hash"))
        arguments = {"args": [{"name": POD_HASH}]} if PLACEHOLDER in self.query else {}
        header = {"apiVersion": API_VERSION, "kind": "AnalysisTemplate", "metadata": {"name": self.name}}
        return with_object(draft, header | {"spec": {**arguments, "metrics": [self._metric()]}})

    def _metric(self) -> dict[str, Any]:
        """No series, or NaN, meets neither condition. That is inconclusive, and the Rollout waits for a person."""
        bounds = [each for each in ((">=", "<", self.at_least), ("<=", ">", self.at_most)) if each[2] is not None]
        inside = " && ".join(f"# {within} {bound}" for within, _, bound in bounds)
        outside = " || ".join(f"# {beyond} {bound}" for _, beyond, bound in bounds)
        return {
            "name": self.name,
            # At first, a rate over the new pods has nothing to go by.
            "initialDelay": self.interval,
            "interval": self.interval,
            "count": self.count,
            "failureLimit": self.failure_limit,
            "successCondition": f"len(result) > 0 && all(result, {{{inside}}})",
            "failureCondition": f"any(result, {{{outside}}})",
            "provider": {"prometheus": {"address": self.address, "query": self.query}},
        }


def _require_fit(query: str) -> None:
    from mergeops.integrations.prometheus import promql
    from mergeops.integrations.prometheus.promql_counters import advice_by_name

    if "{{" in query:
        raise InputError(f"The only argument that a query may use is {PLACEHOLDER}.")
    expression = promql.parse(query)
    promql.require_numbers(expression)
    promql.require_bounded(expression)
    try:
        # Only the parser's check of an argument tells a vector from a scalar.
        promql.parse(f"abs({query}\n)")
    except InputError:
        raise InputError("The query must give series, and not a scalar. Put it in vector().") from None
    if advice := advice_by_name(expression):
        raise InputError(advice[0])
