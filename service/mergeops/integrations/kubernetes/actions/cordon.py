"""Closes a node to new pods, or opens it again."""

from abc import ABC
from typing import ClassVar, Literal, Self

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import LiveAction, Touch
from mergeops.contracts.check import Check, about
from mergeops.contracts.fields import Name, Pinned
from mergeops.contracts.run import Run
from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.checks.objects import Expected, FieldsHold
from mergeops.integrations.kubernetes.objects import annotation, existing, replaced
from mergeops.kube.cluster import Reader, Ref
from mergeops.kube.writer import Writer

MARKER = "mergeops/scheduling"


class NodeAction(LiveAction, ABC):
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
