"""Sets the replicas of a workload that is not in git."""

from typing import Literal

from pydantic import Field

from mergeops.contracts.action import LiveAction
from mergeops.contracts.fields import Namespace
from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.actions.patching import PatchAction
from mergeops.kube.cluster import Object
from mergeops.plans.edits.scale import MAX_REPLICAS


class ScaleWorkload(PatchAction):
    """Sets the replicas of a live workload that is not in git. For one that is, use `scale`."""

    git_action = "scale"

    op: Literal["kubernetes.scale"] = "kubernetes.scale"
    kind: Literal["Deployment", "StatefulSet"] = "Deployment"
    namespace: Namespace
    replicas: int = Field(ge=0, le=MAX_REPLICAS)

    @property
    def _patch(self) -> Object:
        return {"spec": {"replicas": self.replicas}}

    def describe(self) -> str:
        return f"Scale {self._ref} to {self.replicas}"

    def rollback_note(self) -> str:
        return f"{undo.describe()}." if (undo := self.undo()) else "Scale it back."

    def undo(self) -> LiveAction | None:
        replicas = dig(self.previous, "spec", "replicas")
        return None if replicas is None else self.unpinned().model_copy(update={"replicas": replicas})
