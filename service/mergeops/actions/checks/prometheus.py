"""That Prometheus has taken up an object, or that a PromQL condition holds."""

from typing import Literal

from pydantic import Field

from mergeops.actions.checks.base import BaseCheck, Data, ObjectCheck


class PlannedRule(Data):
    group: str
    name: str
    expr: str | None = None
    duration: str | None = None


class RulesLoaded(ObjectCheck):
    type: Literal["prometheus.rules"] = "prometheus.rules"
    rules: list[PlannedRule]

    @property
    def name(self) -> str:
        return f"Prometheus evaluates the planned rules of {self.ref} without errors"


class PlannedEndpoint(Data):
    port: str | None = None
    path: str | None = None
    interval: str | None = None
    dropped_labels: list[str] = Field([])


class TargetsUp(ObjectCheck):
    type: Literal["prometheus.targets"] = "prometheus.targets"
    endpoints: list[PlannedEndpoint]

    @property
    def name(self) -> str:
        dropped = ", ".join(dict.fromkeys(label for each in self.endpoints for label in each.dropped_labels))
        return f"The targets of {self.ref} are up" + (f", and their series have no {dropped}" if dropped else "")


Comparator = Literal["<", "<=", ">", ">=", "=="]


class ConditionHolds(BaseCheck):
    type: Literal["prometheus.condition"] = "prometheus.condition"
    query: str
    comparison: Comparator
    threshold: float
    seconds: int

    @property
    def name(self) -> str:
        time = f"{self.seconds} s" if self.seconds % 60 else f"{self.seconds // 60} min"
        return f"{' '.join(self.query.split())} stays {self.comparison} {self.threshold:.15g} for {time}"
