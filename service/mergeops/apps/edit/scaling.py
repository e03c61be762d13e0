"""Scales a workload, minding any autoscaler that owns its replicas."""

from mergeops.apps.edit.candidates import candidates
from mergeops.apps.edit.choice import Subject
from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.goals.count import Count
from mergeops.apps.edit.remote_bases import scale_by_entry
from mergeops.apps.edit.slots import Slot, replica_slots
from mergeops.apps.fields import spell, value_at
from mergeops.apps.render.rendered import Rendered
from mergeops.core.errors import InputError
from mergeops.kube.rollouts import autoscalers_of

MINIMUM_FIELDS = {"HorizontalPodAutoscaler": "minReplicas", "ScaledObject": "minReplicaCount"}
KUBERNETES_DEFAULT = 1


def scale(draft: Draft, subject: Subject, replicas: int) -> Draft:
    if by_entry := scale_by_entry(draft, subject, replicas):
        return by_entry
    draft.require_rendering()
    slot, *rivals = subject.likeliest(replica_slots(draft.rendered, subject.target.app))
    if rivals:
        raise subject.question([slot, *rivals])
    if not (minimum := _autoscaler_minimum(draft.rendered, slot)):
        is_default = slot.is_rendered and slot.value is None and replicas == KUBERNETES_DEFAULT
        return draft if is_default else draft.meeting(Count(slot, replicas))
    owner = f"{minimum.resource.label if slot.is_rendered else 'An autoscaler'} owns the replicas of {slot.label}"
    advice = f"To change its minimum, use `{_command(draft, Count(minimum, replicas))}`."
    if slot.value is None or not slot.is_rendered:
        raise InputError(f"{owner}, so there is no count to set. {advice}")
    return draft.meeting(Count(slot, replicas)).warning(f"{owner}, and will override this count. {advice}")


def _autoscaler_minimum(rendered: Rendered, slot: Slot) -> Slot | None:
    if not slot.is_rendered:
        settings = (*slot.steps[:-1], "autoscaling")
        is_on = value_at(slot.resource.body, (*settings, "enabled"))
        return Slot(slot.resource, (*settings, "minReplicas"), slot.workload) if is_on else None
    for each in autoscalers_of(slot.resource, rendered.resources):
        if each.namespace == slot.resource.namespace:
            return Slot(each, ("spec", MINIMUM_FIELDS[each.kind]), slot.workload)
    return None


def _command(draft: Draft, goal: Count) -> str:
    for candidate in candidates(draft.sources, draft.rendered, goal):
        place, value = candidate.assignments[0]
        if not isinstance(value, dict):
            document = (place.document,) if len(draft.sources.documents_in(place.file)) > 1 else ()
            return f"set {spell((*document, *place.path))}={goal.wanted} in {place.file}"
    return "set KEY=VALUE in FILE"
