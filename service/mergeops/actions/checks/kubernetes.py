"""Checks that the API server alone can answer."""

from typing import Literal

from pydantic import JsonValue

from mergeops.actions.checks.base import Data, ObjectCheck
from mergeops.apps.fields import Selector, Steps, spell

MAX_NAMED_FIELDS = 3


class Expected(Data):
    path: list[str | int | dict[str, str | int]]
    """A step such as `{name: api}` picks an item of a list."""
    value: JsonValue = None
    """None if the field must be absent."""
    sha256: str | None = None
    """Stands in for a long text."""
    order: list[JsonValue] | None = None
    """What tells apart items of a list that must come in this order. Others may stand between them."""

    @property
    def steps(self) -> Steps:
        return tuple(Selector(*next(iter(step.items()))) if isinstance(step, dict) else step for step in self.path)


class FieldsHold(ObjectCheck):
    type: Literal["fields"] = "fields"
    fields: list[Expected]

    @property
    def name(self) -> str:
        if len(self.fields) > MAX_NAMED_FIELDS:
            return f"{self.ref} has the planned values in {len(self.fields)} fields"
        return f"{self.ref} has the planned {', '.join(spell(each.steps) for each in self.fields)}"


class WorkloadReady(ObjectCheck):
    type: Literal["ready"] = "ready"

    @property
    def name(self) -> str:
        return (
            f"{self.ref} completes" if self.kind == "Job" else f"The pods of {self.ref} are up to date and stay ready"
        )


class ObjectExists(ObjectCheck):
    type: Literal["exists"] = "exists"

    @property
    def name(self) -> str:
        return f"{self.ref} exists"


class ObjectAbsent(ObjectCheck):
    type: Literal["absent"] = "absent"
    uid: str | None = None
    """If set, a new object may take the name, as a StatefulSet's next pod does."""

    @property
    def name(self) -> str:
        return f"{self.ref} is gone"


class PodSucceeded(ObjectCheck):
    type: Literal["succeeded"] = "succeeded"

    @property
    def name(self) -> str:
        return f"{self.ref} exits with 0"


class RolloutStopped(ObjectCheck):
    type: Literal["rollout.stopped"] = "rollout.stopped"
    how: Literal["paused", "aborted"]

    @property
    def name(self) -> str:
        return f"{self.ref} is {self.how}" + (", and its stable pods serve" if self.how == "aborted" else "")


class NodeDrained(ObjectCheck):
    type: Literal["drained"] = "drained"

    @property
    def name(self) -> str:
        return f"{self.ref} runs only DaemonSet and static pods"


class OperatorReady(ObjectCheck):
    """Of a collector or a Tempo."""

    type: Literal["operator.ready"] = "operator.ready"

    @property
    def name(self) -> str:
        return f"The operator runs {self.ref}, and its pods stay ready"


class PodsInjected(ObjectCheck):
    type: Literal["opentelemetry.injected"] = "opentelemetry.injected"
    languages: list[str]

    @property
    def name(self) -> str:
        return f"The pods of {self.ref} carry the instrumentation for {', '.join(self.languages)}"
