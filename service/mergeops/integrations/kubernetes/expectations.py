"""The checks that show a rendered change to be live."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from mergeops.apps.diff import FieldChange, ResourceChange
from mergeops.apps.display import is_secret_field, secrets_in, shown
from mergeops.apps.fields import Selector, Steps, merge_key, path_in, value_at
from mergeops.apps.live_values import is_live_in_order
from mergeops.apps.shown_change import shown_in_place
from mergeops.contracts.check import Check, Expectations, about
from mergeops.core.resources import Resource, dig
from mergeops.integrations.kubernetes.checks.objects import Expected, FieldsHold, ObjectExists, text_digest
from mergeops.integrations.kubernetes.checks.workloads import WORKLOADS, WorkloadReady
from mergeops.integrations.kubernetes.objects import annotation, is_generated, is_hook, ref_of
from mergeops.kube.rollouts import refers_to, scales_down
from mergeops.registry import concerned_with
from mergeops.secrets.redactor import Redactor

AUTOSCALERS = ("HorizontalPodAutoscaler", "ScaledObject")
MAX_VALUE_CHARS = 200
# Elsewhere, the server may fill in a default for a key that was removed.
WITHOUT_DEFAULTS = ("data", "labels", "annotations", "nodeSelector", "limits")
# These say which object it is, or are rewritten by the server or by the tool that delivers it.
NOT_ITS_OWN: tuple[Steps, ...] = (
    ("apiVersion",),
    ("status",),
    ("metadata", "name"),
    ("metadata", "namespace"),
    ("metadata", "creationTimestamp"),
    ("metadata", "labels", "app.kubernetes.io/instance"),
    ("metadata", "labels", "app.kubernetes.io/managed-by"),
)

MAX_MEMBER_CHARS = 500


def object_checks(
    changes: Sequence[ResourceChange], beside: Sequence[Resource], cluster: str | None, via: str | None = None
) -> list[Check]:
    """For the objects that were added or modified. `beside` is everything that is deployed with them."""
    redactor = Redactor(secrets_in(beside))
    checks: list[Check] = []
    for change in changes:
        if not (resource := change.after) or not is_checkable(resource):
            continue
        where = located(resource, cluster, via)
        values = (each for each in change.fields if not each.is_reorder)
        fit = (each for each in values if _is_fit_to_check(resource, each, beside, redactor))
        expected = [each for field in fit for each in _expected(resource, field)]
        for reorder in (each for each in change.fields if each.is_reorder and _is_its_own(resource, each)):
            if order := planned_order(resource, reorder, redactor):
                expected.append(Expected(path=_written(reorder.steps), order=order))
        by_path = {str(each.path): each for each in expected}
        if by_path:
            checks.append(FieldsHold(**where, fields=list(by_path.values())))
        # That a Secret exists is too little to learn for the right to read it.
        elif resource.kind != "Secret" and (not change.before or ref_of(change.before) != ref_of(resource)):
            checks.append(ObjectExists(**where))
        if (resource.group, resource.kind) in WORKLOADS:
            checks.append(WorkloadReady(**where))
        checks += [WorkloadReady(**located(each, cluster, via)) for each in _rollouts_alongside(resource, beside)]
        for integration in concerned_with([change.before, resource]):
            if integration.expectations:
                expectations: Expectations = integration.load(integration.expectations)
                checks += expectations(change.before, resource, list(beside), where)
    return checks


def presence_checks(resources: Sequence[Resource], cluster: str | None, via: str | None = None) -> list[Check]:
    return object_checks([ResourceChange(None, each, []) for each in resources], resources, cluster, via)


def is_checkable(resource: Resource) -> bool:
    if resource.family != "kubernetes" or is_hook(resource):
        return False
    name = ref_of(resource).name
    return bool(name) and not is_generated(name) and not annotation(resource.body, "config.kubernetes.io/local-config")


def located(resource: Resource, cluster: str | None, via: str | None) -> dict[str, Any]:
    return about(ref_of(resource), cluster, via)


def _is_its_own(resource: Resource, field: FieldChange) -> bool:
    """Whether the field can be read back from the cluster as it was written."""
    return resource.kind != "Secret" and not any(field.steps[: len(each)] == each for each in NOT_ITS_OWN)


def _is_fit_to_check(resource: Resource, field: FieldChange, beside: Sequence[Resource], redactor: Redactor) -> bool:
    if not _is_its_own(resource, field) or shown_in_place(resource, field.steps, field.after, redactor) != field.after:
        return False
    if field.steps == ("spec", "replicas"):
        return not any(_scales(each, resource) for each in beside)
    text = " ".join(map(str, field.after)) if isinstance(field.after, list) else str(field.after)
    # Flux fills in `${name}` from objects that may not be in git.
    is_unknown = is_generated(field.after) or "${" in text or "${" in json.dumps(field.steps)
    return not is_unknown and not is_secret_field(resource, field.steps, field.after) and redactor.text(text) == text


def _rollouts_alongside(workload: Resource, beside: Sequence[Resource]) -> list[Resource]:
    """Once a Deployment has no pods of its own, its own check looks at the Rollout."""
    has_pods = dig(workload.body, "spec", "replicas") != 0
    return [each for each in beside if has_pods and refers_to(each, workload) and not scales_down(each)]


def _scales(autoscaler: Resource, workload: Resource) -> bool:
    if refers_to(autoscaler, workload):
        return scales_down(autoscaler)
    scaled = dig(autoscaler.body, "spec", "scaleTargetRef")
    named = (dig(scaled, "kind") or "Deployment", dig(scaled, "name"), autoscaler.namespace)
    return autoscaler.kind in AUTOSCALERS and named == (workload.kind, workload.name, workload.namespace)


def _expected(resource: Resource, field: FieldChange) -> Iterator[Expected]:
    steps, value = field.steps, field.after
    if isinstance(value, str) and len(value) > MAX_VALUE_CHARS:
        yield Expected(path=_written(steps), sha256=text_digest(value))
    elif value is not None:
        yield Expected(path=_written(steps), value=value)
    elif value_at(resource.body, steps) is not None:
        return  # An item with no merge key was removed, and another has taken its index.
    elif len(steps) > 1 and steps[-2] in WITHOUT_DEFAULTS:
        yield Expected(path=_written(steps))
    else:
        kept = len(path_in(resource.body, steps))
        if item := next((n for n, step in enumerate(steps) if n >= kept and isinstance(step, Selector)), None):
            yield Expected(path=_written(steps[: item + 1]))


def _written(steps: Steps) -> list[Any]:
    return [{step.key: step.value} if isinstance(step, Selector) else step for step in steps]


def planned_order(resource: Resource, reorder: FieldChange, redactor: Redactor) -> list[Any] | None:
    """Return as much of each item as tells it apart and may be written down.

    Return None if the old order would pass the same check, as when the items differ only in secrets.
    """
    key = merge_key(reorder.steps[-1], reorder.before, reorder.after)
    items = [{key: item[key]} for item in reorder.after] if key else reorder.after
    order = []
    for item, visible in zip(items, shown(resource, reorder.steps, items, redactor), strict=True):
        if isinstance(item, dict):
            order.append(
                {name: member for name, member in item.items() if _is_checkable_member(member, visible.get(name))}
            )
        elif _is_checkable_member(item, visible):
            order.append(item)
    if "${" in json.dumps(reorder.steps) or is_live_in_order(order, reorder.before, reorder.steps):
        return None
    return order


def _is_checkable_member(value: Any, visible: Any) -> bool:
    if value is None or value != visible or is_generated(value):
        return False
    text = json.dumps(value)
    # Flux fills in `${name}` from objects that may not be in git.
    return "${" not in text and len(text) <= MAX_MEMBER_CHARS
