"""The ops that cordon, uncordon and drain a node.

A drain works as `kubectl drain` does, but evicts only the pods that its plan lists.
"""

import time
from abc import ABC
from collections.abc import Sequence
from typing import ClassVar, Literal, Self

from pydantic import Field

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import Level, LiveAction, Touch
from mergeops.contracts.check import Check, about
from mergeops.contracts.fields import Name, Pinned, PlanData
from mergeops.contracts.run import Run
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import dig, items_at
from mergeops.integrations.kubernetes.checks.objects import Expected, FieldsHold
from mergeops.integrations.kubernetes.checks.pods import NodeDrained
from mergeops.integrations.kubernetes.objects import annotation, existing, replaced
from mergeops.kube.api import DisruptionBudgetError
from mergeops.kube.cluster import Reader, Ref
from mergeops.kube.objects import Object, controller_of
from mergeops.kube.writer import Writer

MARKER = "mergeops/scheduling"

MAX_DRAIN_SECONDS = 1800
MAX_NAMED_PODS = 10
FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 5


class NodeAction(LiveAction, ABC):
    is_told_by_touches = True
    cordons: ClassVar[bool] = True

    node: Name
    uid: Pinned[str] = None
    was_cordoned: Pinned[bool] = None

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        if not reader:
            return self
        live = existing(reader, self._ref)
        pins = {"uid": live["metadata"]["uid"], "was_cordoned": bool(dig(live, "spec", "unschedulable"))}
        return self.model_copy(update=pins)

    def warnings(self) -> list[str]:
        return [f"The node {self.node} is {self._state} already."] if self.was_cordoned == self.cordons else []

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        return [Touch("apply", "Node", self.node, None)]

    def checks(self, catalog: Catalog) -> list[Check]:
        fields = [Expected(path=["spec", "unschedulable"], value=self.cordons or None)]
        return [FieldsHold(**about(self._ref, self.cluster), fields=fields)]

    def rollback_note(self) -> str:
        return f"{undo.describe()}." if (undo := self.undo()) else f"The node was {self._state} before, and stays so."

    def undo(self) -> LiveAction | None:
        opposite = Uncordon if self.cordons else Cordon
        return None if self.was_cordoned == self.cordons else opposite(cluster=self.cluster, node=self.node)

    def moved(self, reader: Reader, run: Run) -> str | None:
        return replaced(self._ref, reader.get(self._ref), self.uid)

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        return self._set_scheduling(writer, "dry-run", dry_run=True)

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        return self._done if annotation(reader.get(self._ref), MARKER) == marker else None

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        self._set_scheduling(writer, marker, dry_run=False)
        return self._done

    @property
    def _ref(self) -> Ref:
        return Ref("v1", "Node", self.node)

    @property
    def _state(self) -> str:
        return "cordoned" if self.cordons else "schedulable"

    @property
    def _done(self) -> str:
        return f"The node {self.node} is now {self._state}."

    def _set_scheduling(self, writer: Writer, marker: str, *, dry_run: bool) -> list[str]:
        metadata = {"uid": existing(writer, self._ref, self.uid)["metadata"]["uid"], "annotations": {MARKER: marker}}
        return writer.patch(self._ref, {"metadata": metadata, "spec": {"unschedulable": self.cordons}}, dry_run=dry_run)


class Cordon(NodeAction):
    """Stops new pods from being scheduled on a node. Those that run there stay."""

    op: Literal["kubernetes.cordon"] = "kubernetes.cordon"

    def describe(self) -> str:
        return f"Cordon the node {self.node}"


class Uncordon(NodeAction):
    """Lets pods be scheduled on a cordoned or drained node again."""

    cordons = False

    op: Literal["kubernetes.uncordon"] = "kubernetes.uncordon"

    def describe(self) -> str:
        return f"Uncordon the node {self.node}"


class PlannedPod(PlanData):
    namespace: str
    name: str
    uid: str

    @classmethod
    def of(cls, pod: Object) -> Self:
        return cls(**{key: pod["metadata"][key] for key in cls.model_fields})

    @property
    def ref(self) -> Ref:
        return Ref("v1", "Pod", self.name, self.namespace)


class Drain(NodeAction):
    """Cordons a node and evicts its pods, within their disruption budgets. DaemonSet and static pods stay."""

    op: Literal["kubernetes.drain"] = "kubernetes.drain"
    evict_unmanaged: bool = False
    """Also evict pods that no controller will replace. Only if the request accepts that loss."""
    delete_local_data: bool = False
    """Also evict pods with emptyDir volumes, whose data is lost. Only if the request accepts that."""
    timeout_seconds: int = Field(default=300, ge=1, le=MAX_DRAIN_SECONDS)
    pods: Pinned[list[PlannedPod]] = None
    """All that it may evict."""

    def describe(self) -> str:
        return f"Drain the node {self.node}"

    def risks(self) -> list[tuple[Level, str]]:
        risks: list[tuple[Level, str]] = [("medium", f"It evicts {_counted(self.pods or ())} from {self.node}.")]
        if self.evict_unmanaged:
            risks.append(("high", "It may evict pods that nothing will replace."))
        if self.delete_local_data:
            risks.append(("high", "It may delete the data in emptyDir volumes."))
        return risks

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        if not reader:
            raise InputError(f"This is planned from the pods on {self.node}, which cannot be read from here.")
        found, pods = super().prepared(catalog, reader), reader.pods_to_evict(self.node)
        if losses := self._unaccepted_losses(pods):
            raise InputError(losses)
        return found.model_copy(update={"pods": sorted(map(PlannedPod.of, pods), key=lambda each: each.ref)})

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        if reader:
            reader.pods_to_evict(self.node)  # A bound reader refuses if any is outside the binding.
        evictions = (Touch("evict", "Pod", each.name, each.namespace) for each in self.pods or ())
        return [*super().touches(catalog, reader), *evictions]

    def checks(self, catalog: Catalog) -> list[Check]:
        return [*super().checks(catalog), NodeDrained(**about(self._ref, self.cluster))]

    def rollback_note(self) -> str:
        return f"{super().rollback_note()} Evicted pods do not move back."

    def moved(self, reader: Reader, run: Run) -> str | None:
        if gone := super().moved(reader, run):
            return gone
        pods = reader.pods_to_evict(self.node)
        # They are not named, since they may be outside the binding.
        if new := [each for each in pods if PlannedPod.of(each) not in (self.pods or ())]:
            return f"The node {self.node} now runs {_counted(new)} that the plan does not list. Plan it again."
        return self._unaccepted_losses(pods)

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        if moved := self.moved(writer, run):
            raise MergeopsError(moved)
        warnings = super().dry_run(writer, run)
        if held := _evict(writer, self._remaining(writer), dry_run=True):
            warnings.append(f"For now, a disruption budget holds back {_named(held)}.")
        return warnings

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        return self._done if super().find(reader, run, marker) and not self._remaining(reader) else None

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        if moved := self.moved(writer, run):
            raise MergeopsError(moved)
        super().apply(writer, run, marker)
        deadline, pause = time.monotonic() + self.timeout_seconds, FIRST_PAUSE_SECONDS
        held: list[Object] = []
        while pods := self._remaining(writer):
            if (left := deadline - time.monotonic()) <= 0:
                cause = f"a disruption budget holds back {_named(held)}" if held else f"{_named(pods)} did not stop"
                raise MergeopsError(f"After {self.timeout_seconds} s, {cause}. The node stays cordoned.")
            held = _evict(writer, pods, dry_run=False)
            time.sleep(min(pause, left))
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
        return self._done

    @property
    def _done(self) -> str:
        return f"Drained the node {self.node} of {_counted(self.pods or ())}."

    def _remaining(self, reader: Reader) -> list[Object]:
        return [each for each in reader.pods_to_evict(self.node) if PlannedPod.of(each) in (self.pods or ())]

    def _unaccepted_losses(self, pods: Sequence[Object]) -> str | None:
        losses = []
        if not self.evict_unmanaged and (unmanaged := [each for each in pods if not controller_of(each)]):
            losses.append(f"Nothing would replace {_named(unmanaged)}, so this needs evict_unmanaged.")
        if not self.delete_local_data and (with_data := list(filter(_has_local_data, pods))):
            losses.append(f"The emptyDir data of {_named(with_data)} would be lost, so this needs delete_local_data.")
        return " ".join(losses) or None


def _evict(writer: Writer, pods: Sequence[Object], *, dry_run: bool) -> list[Object]:
    """Gives those that a disruption budget holds back."""
    held = []
    for pod in (each for each in pods if not dig(each, "metadata", "deletionTimestamp")):
        try:
            writer.evict(PlannedPod.of(pod).ref, pod["metadata"]["uid"], dry_run=dry_run)
        except DisruptionBudgetError:
            held.append(pod)
    return held


def _has_local_data(pod: Object) -> bool:
    return any("emptyDir" in each for _, each in items_at(pod, "spec", "volumes"))


def _counted(pods: Sequence[object]) -> str:
    return "1 pod" if len(pods) == 1 else f"{len(pods)} pods"


def _named(pods: Sequence[Object]) -> str:
    names = [f"{each['metadata']['namespace']}/{each['metadata']['name']}" for each in pods]
    more = len(names) - MAX_NAMED_PODS
    return ", ".join(names[:MAX_NAMED_PODS]) + (f" and {more} more" if more > 0 else "")
