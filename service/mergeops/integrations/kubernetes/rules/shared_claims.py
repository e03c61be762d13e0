"""Finds volumes that only one node can mount, where pods on two nodes will ask for them."""

import re
from collections.abc import Iterator, Sequence

from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import RuleSet
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.conflicts import Conflict, Setting, introduced
from mergeops.integrations.kubernetes.rules.replicas import BOUNDS, SCALABLE, replica_range

SHARED_CLAIM = "harm/shared-claim"
CLAIM = "PersistentVolumeClaim"
# A volume on a node's own disk draws all of its pods to that node, and a file share has no such limit.
NEVER_ATTACHED = re.compile(r"local|host-?path|lvm|zfs|nfs|efs|smb|file|cephfs")


def shared_claims(objects: Sequence[Resource]) -> Iterator[Conflict]:
    claims = {(each.name, each.namespace): each for each in objects if each.kind == CLAIM}
    for workload in (each for each in objects if each.kind in SCALABLE):
        pod = body(workload).at("spec", "template", "spec")
        for name in (volume.at("persistentVolumeClaim", "claimName") for volume in pod.at("volumes")):
            claim = claims.get((name.text, workload.namespace))
            if claim and _is_exclusive(claim, pod):
                yield from _contention(workload, claim, Setting(workload, name.path), objects)


def _is_exclusive(claim: Resource, pod: Node) -> bool:
    spec = body(claim).at("spec")
    modes = spec.at("accessModes").texts
    may_be_shared = (
        pod.at("nodeName")
        or pod.at("affinity", "podAffinity")
        or "kubernetes.io/hostname" in str([pod.at("nodeSelector").value, pod.at("affinity", "nodeAffinity").value])
        or NEVER_ATTACHED.search(spec.at("storageClassName").text)
    )
    # Nothing here tells what kind of volume a claim gets if it names that volume itself.
    may_be_shared = may_be_shared or spec.at("volumeName") or spec.at("storageClassName").value == ""
    return modes == ["ReadWriteOncePod"] or (modes == ["ReadWriteOnce"] and not may_be_shared)


def _contention(workload: Resource, claim: Resource, mount: Setting, objects: Sequence[Resource]) -> Iterator[Conflict]:
    modes = body(claim).at("spec", "accessModes")
    most = replica_range(workload, objects)[1]
    strategy = body(workload).at("spec", "strategy")
    uses = f"{claim.label}, which is {modes.texts[0]}"
    causes = [Setting(claim, modes.path), mount]
    if most.pods and most.pods > 1:
        message = (
            f"Up to {most.pods} pods of {workload.label} mount {uses}, so those that cannot attach it never start."
        )
        yield Conflict(SHARED_CLAIM, "medium", message, f"{workload.label}:{claim.name}", [most.setting, *causes])
    elif most.pods == 1 and workload.kind == "Deployment" and _starts_new_pod_first(strategy):
        message = (
            f"{workload.label} starts its new pod while the old one still holds {uses}, so an update hangs if the "
            "new pod cannot attach it. Use `strategy.type: Recreate`."
        )
        settings = [Setting(workload, strategy.at("type").path), *causes]
        yield Conflict(SHARED_CLAIM, "medium", message, f"{workload.label}:{claim.name}:update", settings)


def _starts_new_pod_first(strategy: Node) -> bool:
    """With one replica, any share below 100% rounds down to no pod."""
    most_down = strategy.at("rollingUpdate", "maxUnavailable").text or "25%"
    has_no_room = most_down == "0" or (most_down.endswith("%") and most_down != "100%")
    can_surge = strategy.at("rollingUpdate", "maxSurge").text not in ("0", "0%")
    return strategy.at("type").text in ("", "RollingUpdate") and has_no_room and can_surge


RULES = RuleSet(
    "kubernetes",
    {SHARED_CLAIM: "A claim that one node can mount is shared by several replicas, or by both pods of an update."},
    change=[introduced(shared_claims, {CLAIM, *SCALABLE, *BOUNDS})],
)
