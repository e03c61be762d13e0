"""Writes alerting and recording rules."""

from copy import deepcopy
from typing import Literal, Self

from pydantic import Field, model_validator

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import objects_of
from mergeops.contracts.app_objects import ObjectName
from mergeops.contracts.fields import PlanData
from mergeops.core.errors import InputError
from mergeops.core.resources import items_at
from mergeops.integrations.prometheus.actions.base import Duration, LabelName, PromQl, SelectedAction
from mergeops.integrations.prometheus.objects import Object, mapping_at, rule_name

METRIC_NAME = r"^[A-Za-z_:][A-Za-z0-9_:]*$"


class Rule(PlanData):
    alert: str | None = Field(None, pattern=METRIC_NAME, max_length=200)
    record: str | None = Field(None, pattern=METRIC_NAME, max_length=200)
    expr: PromQl
    duration: Duration | None = Field(None, description="An alert's `for`.")
    labels: dict[LabelName, str] = Field({}, max_length=20)
    annotations: dict[LabelName, str] = Field({}, max_length=20)

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if bool(self.alert) == bool(self.record):
            raise ValueError("give either `alert` or `record`")
        if self.record and (self.duration or self.annotations):
            raise ValueError("a recording rule has no duration and no annotations")
        return self

    @property
    def body(self) -> Object:
        return {"for" if key == "duration" else key: value for key, value in self.model_dump().items() if value}


class WriteRules(SelectedAction):
    """Adds alerting or recording rules to a PrometheusRule of the app. Each replaces the rule of its name."""

    op: Literal["prometheus.rules"] = "prometheus.rules"
    rules: list[Rule] = Field(min_length=1, max_length=30)
    name: ObjectName | None = None
    """The object's. By default the app's only one, or a new one."""

    def describe(self) -> str:
        names = dict.fromkeys(rule_name(each.body) for each in self.rules)
        return f"Set the rule{'s' if len(names) > 1 else ''} {', '.join(names)} for {self.place}"

    def written(self, draft: Draft) -> Draft:
        objects = {each.name: each for each in objects_of(draft, "PrometheusRule")}
        name = self.name or (next(iter(objects)) if len(objects) == 1 else draft.target.app)
        spec = deepcopy(mapping_at(objects[name].body, "spec")) if name in objects else {}
        groups = [each for _, each in items_at(spec, "groups")] or [{"name": name, "rules": []}]
        if not all(isinstance(mapping_at(each).get("rules"), list) for each in groups):
            raise InputError(f"PrometheusRule/{name} has a group with no list of rules. Fix that first.")
        old = [(group["rules"], at) for group in groups for at in range(len(group["rules"]))]
        for rule in (each.body for each in self.rules):
            if place := _place_of(rule, old):
                old.remove(place)
                place[0][place[1]] = rule
            else:
                groups[-1]["rules"].append(rule)
        return self.with_selected(draft, "PrometheusRule", name, spec | {"groups": groups})


def _place_of(rule: Object, places: list[tuple[list[Object], int]]) -> tuple[list[Object], int] | None:
    """Rules often share a name, and differ in a label such as `severity`."""
    named = [(rules, at) for rules, at in places if rule_name(mapping_at(rules[at])) == rule_name(rule)]
    alike = [(rules, at) for rules, at in named if mapping_at(rules[at], "labels") == mapping_at(rule, "labels")]
    if len(named) > 1 and not alike:
        raise InputError(f"Several rules are called {rule_name(rule)}. Give the labels of the one to replace.")
    return next(iter(alike or named), None)
