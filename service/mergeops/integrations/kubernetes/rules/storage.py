"""Finds volumes that stop being durable, shrink, or will be deleted with their claim."""

from collections.abc import Iterator

from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.pod_parts import pod_of
from mergeops.integrations.kubernetes.rules.removals import claim_templates, contents_of
from mergeops.kube.quantities import quantity

SIZES = [("spec", "resources", "requests", "storage"), ("spec", "capacity", "storage"), ("spec", "storage", "size")]
# Each with what holds when it is not set.
RECLAIM_POLICIES = {
    ("spec", "persistentVolumeReclaimPolicy"): "Retain",
    ("spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted"): "Retain",
    ("spec", "persistentVolumeClaimRetentionPolicy", "whenScaled"): "Retain",
    ("spec", "databaseReclaimPolicy"): "retain",
    ("spec", "deletionPolicy"): "Delete",
    ("reclaimPolicy",): "Delete",
}


def swapped_claims(step: Transition) -> Iterator[Violation]:
    old = _volumes(step.before)
    for name, volume in _volumes(step.after).items():
        claim = old[name].at("persistentVolumeClaim", "claimName").text if name in old else ""
        new_claim = volume.at("persistentVolumeClaim", "claimName")
        if new_claim.text and claim not in ("", new_claim.text) and not _is_removed(step, claim):
            message = (
                f"Volume `{name}` moves from the claim `{claim}` to `{new_claim.text}`, and leaves its data behind."
            )
            yield Violation("loss/persistence", "medium", new_claim.path, message, name)
        for source in volume:
            if source.key in ("emptyDir", "ephemeral") and (claim or name in claim_templates(step.before)):
                message = f"Volume `{name}` swaps its claim for `{source.key}`, so its data is lost with each pod."
                yield Violation("loss/persistence", "high", source.path, message, name)


def _volumes(resource: Resource | None) -> dict[str, Node]:
    pod = pod_of(resource) if resource else None
    return {volume.at("name").text: volume for volume in pod.spec.node.at("volumes")} if pod else {}


def _is_removed(step: Transition, claim: str) -> bool:
    """Then the removal is the finding."""
    was_there, is_there = (
        any((resource.kind, resource.name) == ("PersistentVolumeClaim", claim) for resource in side)
        for side in (step.all_before, step.all_after)
    )
    return was_there and not is_there


def shrunk_storage(step: Transition) -> Iterator[Violation]:
    if not step.after or not contents_of(step.after):
        return
    old = {"": body(step.before), **claim_templates(step.before)}
    for name, holder in {"": body(step.after), **claim_templates(step.after)}.items():
        for size in SIZES if name in old else ():
            yield from shrunk(old[name].at(*size), holder.at(*size), name)


def shrunk(old: Node, new: Node, subject: str) -> Iterator[Violation]:
    if 0 < (quantity(new.text) or 0) < (quantity(old.text) or 0):
        message = f"Storage shrinks from {old.text} to {new.text}, which only works by replacing the volume."
        yield Violation("loss/storage-shrunk", "high", new.path, message, subject)


def reclaim_policy(step: Transition) -> Iterator[Violation]:
    if not step.before or not step.after or not (step.after.kind == "StorageClass" or contents_of(step.after)):
        return
    for path, default in RECLAIM_POLICIES.items():
        old, new = (body(side).at(*path).text or default for side in (step.before, step.after))
        if old.lower() in ("retain", "orphan") and new.lower() in ("delete", "recycle"):
            message = f"`{path[-1]}` becomes `{new}`, so the data is deleted along with what claims it."
            yield Violation("loss/reclaim-policy", "high", path, message, path[-1], fix=old)


RULES = RuleSet(
    "kubernetes",
    {
        "loss/persistence": "A workload stops using the volume that holds its data.",
        "loss/storage-shrunk": "A volume is made smaller.",
        "loss/reclaim-policy": "Data that was retained is now deleted with its claim.",
    },
    change=[swapped_claims, shrunk_storage, reclaim_policy],
)
