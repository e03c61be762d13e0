"""Checks on what pods need: that a claim has a volume, and that a workload has the config which was changed."""

from contextlib import suppress
from typing import Literal

from mergeops.contracts.check import MISSING, CheckContext, ObjectCheck, Observation
from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.objects import annotation
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader, Ref
from mergeops.kube.objects import Object, created, data_keys, deletion_time, last_written
from mergeops.kube.quantities import quantity
from mergeops.kube.selectors import selector_text

SELECTED_NODE = "volume.kubernetes.io/selected-node"


class ClaimBound(ObjectCheck):
    awaits_arrival = awaits_workloads = True

    type: Literal["bound"] = "bound"

    @property
    def name(self) -> str:
        return f"{self.ref} has its volume"

    def observe(self, context: CheckContext) -> Observation:
        if not (claim := self.read(context.reader)):
            return MISSING
        if (phase := dig(claim, "status", "phase")) == "Bound":
            size, wanted = (
                dig(claim, "status", "capacity", "storage"),
                claim["spec"]["resources"]["requests"]["storage"],
            )
            if (quantity(size) or 0) < (quantity(wanted) or 0):
                return Observation(
                    "skipped", f"It is bound, but has not grown from {size} to {wanted} yet.", restarts=0
                )
            return Observation("ok", f"It is bound, with {size}.")
        if phase == "Lost":
            return Observation("failed", "Its volume no longer exists.", faults=("lost",))
        return _judge_pending(claim, context.reader)


def _judge_pending(claim: Object, reader: Reader) -> Observation:
    def pending(reason: str, *, is_stuck: bool = False) -> Observation:
        return Observation("unready", f"It is Pending. {reason}".strip(), is_stuck=is_stuck, faults=("pending",))

    if not (name := dig(claim, "spec", "storageClassName")):
        return pending("It has no StorageClass, and no free volume fits it.", is_stuck=True)
    waits = None
    with suppress(ApiError):
        if not (storage_class := reader.get(Ref("storage.k8s.io/v1", "StorageClass", name))):
            return pending(f"There is no StorageClass {name}, and no free volume fits it.", is_stuck=True)
        waits = storage_class.get("volumeBindingMode") == "WaitForFirstConsumer"
    about_it = f"involvedObject.uid={claim['metadata']['uid']}"
    events = list(reader.list("Event", claim["metadata"]["namespace"], fields=about_it))
    waits = waits or any(each.get("reason") == "WaitForFirstConsumer" for each in events)
    if waits and not annotation(claim, SELECTED_NODE):
        return Observation("skipped", "Not checked: its class makes a volume only once a pod uses the claim.")
    return pending(events[-1].get("message", "") if events else "")


class NeedIsMet(ObjectCheck):
    """Its object is a workload or a pod. Running pods hide a loss, and keep the config that they started with."""

    awaits_arrival = awaits_workloads = True

    type: Literal["need"] = "need"
    needed: Ref
    is_required: bool
    keys: list[str]

    @property
    def name(self) -> str:
        return f"The pods of {self.ref} run with {self.needed.kind}/{self.needed.name} as it is now"

    def observe(self, context: CheckContext) -> Observation:
        reader = context.scoped_reader
        if not (workload := self.read(reader)):
            return MISSING
        needed = reader.get(self.needed)
        if not needed or deletion_time(needed):
            if not self.is_required:
                return Observation("skipped", "Not checked: it is gone, and the next pods will start without it.")
            return Observation("unready", "It is gone, so new pods will not start.", is_stuck=True, faults=("gone",))
        if lost := tuple(each for each in self.keys if each not in data_keys(needed)):
            detail = f"It has no key {', '.join(lost)}, so new pods will not start."
            return Observation("unready", detail, is_stuck=True, faults=lost)
        if self.needed.kind not in ("ConfigMap", "Secret"):
            return Observation("ok", "It exists.")
        pods = self._pods(workload, reader)
        if not pods or any(created(each) < last_written(needed) for each in pods):
            return Observation("skipped", "Not checked: not all of its pods have started since that changed.")
        return Observation("ok", "They all started after it changed.")

    def _pods(self, workload: Object, reader: Reader) -> list[Object]:
        if self.kind == "Pod":
            return [workload]
        labels = selector_text(dig(workload, "spec", "selector") or {})
        listed = reader.list("Pod", self.namespace, labels=labels, whole=False) if labels else ()
        return [each for each in listed if not deletion_time(each)]
