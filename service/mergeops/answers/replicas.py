"""How many pods a target runs, and who decides that."""

import re
from collections.abc import Iterator

from mergeops.answers.deployed import Deployed
from mergeops.answers.fields import Field, fields_in, keys_of
from mergeops.apps.edit.workload_fields import Slot, replica_slots
from mergeops.apps.fields import Steps, value_at
from mergeops.core.resources import Resource, dig
from mergeops.kube.rollouts import AUTOSCALERS, autoscalers_of

BOUND = re.compile(r"(?:^|\.)(min|max)Replica(?:s|Count)$")


def replica_fields(app: Deployed) -> Iterator[Field]:
    slots = [each for each in replica_slots(app.rendered, app.target.app) if not each.obstacle]
    for slot in sorted(slots, key=lambda each: app.neutral(each.workload) != app.target.app):
        where = app.neutral(slot.workload) or slot.workload
        if scalers := autoscalers_of(slot.resource, app.objects):
            if slot.value is not None:
                yield Field(app, slot.resource, slot.steps, "replicas", where, note=f"{scalers[0].label} overrides it.")
        elif slot.value is not None:
            yield Field(app, slot.resource, slot.steps, "replicas", where, note=_overridden_in_values(slot))
        elif slot.is_rendered:
            note = "Not set, so this is Kubernetes' default."
            yield Field(
                app, slot.resource, slot.steps, "replicas", where, lambda each: 1 if each is None else each, note=note
            )
    for resource in (each for each in app.objects if each.kind in AUTOSCALERS or each.family == "values"):
        scaled = str(dig(resource.body, "spec", "scaleTargetRef", "name") or resource.name)
        for steps, _ in fields_in(resource.body):
            if (bound := BOUND.search(keys_of(steps))) and not _is_switched_off(resource, steps):
                yield Field(app, resource, steps, f"{bound[1]} replicas", app.neutral(scaled), note="Autoscaled.")
    for resource in app.objects:
        if resource.family == "kubernetes" and type(dig(resource.body, "spec", "instances")) is int:
            yield Field(app, resource, ("spec", "instances"), "replicas", app.neutral(resource.label))
        if resource.kind == "DaemonSet":
            yield Field(app, resource, ("kind",), "replicas", app.neutral(resource.name), lambda _: "one on each node")


def _overridden_in_values(slot: Slot) -> str | None:
    is_on = value_at(slot.resource.body, (*slot.steps[:-1], "autoscaling", "enabled")) is True
    return "Autoscaling is on, and overrides it." if is_on else None


def _is_switched_off(resource: Resource, steps: Steps) -> bool:
    return value_at(resource.body, (*steps[:-1], "enabled")) is False
