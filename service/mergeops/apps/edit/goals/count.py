"""Scales a workload: sets its replicas, or the minimum of an autoscaler that owns them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mergeops.apps.edit.candidates import candidates
from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.goal import (
    CERTAIN,
    LIKELY,
    NEW_OVERRIDE,
    PLAUSIBLE,
    REMOTE,
    Candidate,
    Goal,
    Guess,
    SideEffect,
)
from mergeops.apps.edit.overlays import new_patch, overlays_for, written_name
from mergeops.apps.edit.places import Assignment, Sources
from mergeops.apps.edit.releases import EditableRelease
from mergeops.apps.edit.remote_bases import scale_by_entry
from mergeops.apps.edit.text.data import read
from mergeops.apps.edit.workload_fields import REPLICAS_KEY, EditSubject, Slot, replica_slots
from mergeops.apps.fields import path_in, spell, value_at
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.source_lines import as_written
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath, dig, leaves
from mergeops.kube.rollouts import autoscalers_of

MINIMUM_FIELDS = {"HorizontalPodAutoscaler": "minReplicas", "ScaledObject": "minReplicaCount"}
KUBERNETES_DEFAULT = 1


COUNTING_KEY = re.compile(r"replica|count|instances|scale|size|pods", re.IGNORECASE)
LIMIT_KEY = re.compile(r"min|max", re.IGNORECASE)
# The kinds that Kustomize's `replicas` knows.
COUNTED_BY_KUSTOMIZE = frozenset({"Deployment", "ReplicaSet", "ReplicationController", "StatefulSet"})


@dataclass(frozen=True)
class Count(Goal):
    wanted: int

    def describe(self) -> str:
        return f"the replica count of {self.slot.label}"

    def is_met(self, sources: Sources, rendered: Rendered) -> bool:
        now = self.slot.within(rendered)
        return bool(now and as_written(now.value) == str(self.wanted))

    def guesses(self, data: Any) -> Iterator[Guess]:
        for path, value in leaves(data):
            if path and (likelihood := self._likelihood(data, path, value)):
                yield Guess(likelihood, {path: str(self.wanted) if value and isinstance(value, str) else self.wanted})

    def conventions(self, release: EditableRelease) -> Iterator[Guess]:
        if not self.slot.is_rendered:
            yield Guess(LIKELY, {(*release.prefix_for(self.slot.resource), *self._path): self.wanted})
            return
        for path in sorted(release.keys_read_for(self._field)):
            if (value := read(release.values, path)) is None or as_written(value) == as_written(self.slot.value):
                yield Guess(PLAUSIBLE if value is None else LIKELY, {path: self.wanted})
        yield from (Guess(REMOTE, {(key,): self.wanted}) for key in ("replicaCount", "replicas"))

    def in_manifests(self, sources: Sources) -> Iterator[Candidate]:
        resource, name = self.slot.resource, written_name(sources, self.slot.resource)
        for definition in sources.definitions_of(resource):
            place = definition.at(*self._path)
            # A field that nothing sets is added to the manifest, which has a selector, before any patch of it.
            is_fitting = place.data is not None or dig(definition.data, "spec", "selector")
            if place.data == self.slot.value:
                yield Candidate(LIKELY + 1 if is_fitting else REMOTE, [Assignment(place, self.wanted)])
        for overlay in overlays_for(sources, resource):
            entries = [
                each for each in overlay.place.items("replicas") if dig(each.data, "name") in (name, resource.name)
            ]
            if resource.kind not in COUNTED_BY_KUSTOMIZE or overlay.owner == "flux":
                yield Candidate(NEW_OVERRIDE, [new_patch(sources, overlay, resource, {self._path: self.wanted})])
            elif entries:
                yield Candidate(CERTAIN, [Assignment(entries[-1].at("count"), self.wanted)])
            else:
                entry = {"name": name, "count": self.wanted}
                yield Candidate(NEW_OVERRIDE, [Assignment(overlay.place.after_last("replicas"), entry)])

    def side_effects(self, before: Rendered, after: Rendered) -> Iterator[SideEffect]:
        for other in replica_slots(before, ""):
            if other != self.slot and (now := other.within(after)) and now.value != other.value:
                yield SideEffect(f"the replica count of {other.label}", is_natural=False)

    @property
    def _path(self) -> FieldPath:
        known = path_in(self.slot.resource.body, self.slot.steps)
        return (*known, *map(str, self.slot.steps[len(known) :]))

    @property
    def _field(self) -> str:
        return str(self.slot.steps[-1])

    def _likelihood(self, data: Any, path: FieldPath, value: Any) -> float:
        key = str(path[-1])
        if value is None or as_written(value) != as_written(self.slot.value):
            return PLAUSIBLE if value in (None, "") and REPLICAS_KEY.fullmatch(key) else 0
        # A JSON patch and a parameter name the field beside the value.
        key = str(dig(data, *path[:-1], "path") or dig(data, *path[:-1], "name")) if key == "value" else key
        if bool(LIMIT_KEY.search(key)) != bool(LIMIT_KEY.search(self._field)):
            return REMOTE
        return LIKELY if "replica" in key.lower() else PLAUSIBLE if COUNTING_KEY.search(key) else REMOTE


def scale(draft: Draft, subject: EditSubject, replicas: int) -> Draft:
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
    advice = _advice(draft, minimum, replicas)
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


def _advice(draft: Draft, minimum: Slot, replicas: int) -> str:
    """Only what leaves the autoscaler valid."""
    if replicas == 0 and minimum.resource.kind != "ScaledObject":
        return "Its minimum cannot be 0, so remove the autoscaler first."
    command = _command(draft, Count(minimum, replicas))
    *settings, key = minimum.steps
    maximum = Slot(minimum.resource, (*settings, str(key).replace("min", "max")), minimum.workload)
    if not isinstance(maximum.value, int) or replicas <= maximum.value:
        return f"To change its minimum, use `{command}`."
    return (
        f"Its maximum is {maximum.value}, so first use `{_command(draft, Count(maximum, replicas))}`. "
        f"Once that is merged, raise its minimum with `{command}`."
    )


def _command(draft: Draft, goal: Count) -> str:
    for candidate in candidates(draft.sources, draft.rendered, goal):
        place, value = candidate.assignments[0]
        if not isinstance(value, dict):
            document = (place.document,) if len(draft.sources.documents_in(place.file)) > 1 else ()
            return f"set {spell((*document, *place.path))}={goal.wanted} in {place.file}"
    return "set KEY=VALUE in FILE"
