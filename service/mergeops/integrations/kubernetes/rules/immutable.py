"""Finds changes that the API server refuses, so that the object has to be deleted before they apply."""

from collections.abc import Iterator

from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import FieldPath, Resource, leaves
from mergeops.core.severity import Severity
from mergeops.integrations.kubernetes.rules.lifecycle import RECREATE_MARKS, find_mark, is_hook
from mergeops.integrations.kubernetes.rules.removals import claim_templates, contents_of
from mergeops.integrations.kubernetes.rules.roles import RBAC

IMMUTABLE = {
    ("apps", "Deployment"): ["spec.selector"],
    ("apps", "DaemonSet"): ["spec.selector"],
    ("apps", "ReplicaSet"): ["spec.selector"],
    ("apps", "StatefulSet"): ["spec.selector", "spec.serviceName", "spec.podManagementPolicy"],
    ("batch", "Job"): ["spec.selector", "spec.template", "spec.completionMode"],
    ("", "Service"): ["spec.clusterIP"],
    ("", "Secret"): ["type"],
    ("", "PersistentVolumeClaim"): [
        "spec.accessModes", "spec.storageClassName", "spec.volumeMode", "spec.volumeName",
        "spec.selector", "spec.dataSource",
    ],
    ("", "PersistentVolume"): ["spec.csi", "spec.nfs", "spec.hostPath", "spec.local", "spec.volumeMode"],
    (RBAC, "RoleBinding"): ["roleRef.kind", "roleRef.name"],
    (RBAC, "ClusterRoleBinding"): ["roleRef.name"],
    ("storage.k8s.io", "StorageClass"): ["provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"],
    ("scheduling.k8s.io", "PriorityClass"): ["value"],
    ("networking.k8s.io", "IngressClass"): ["spec.controller"],
    ("apiextensions.k8s.io", "CustomResourceDefinition"): ["spec.scope", "spec.names.kind"],
}  # fmt: skip
# Spelling out a default changes nothing.
DEFAULTS = {
    "podManagementPolicy": "OrderedReady",
    "completionMode": "NonIndexed",
    "type": "Opaque",
    "volumeMode": "Filesystem",
    "reclaimPolicy": "Delete",
    "volumeBindingMode": "Immediate",
}
# The cluster fills these in, so where one side leaves them out the live value may well match.
ASSIGNED = {"clusterIP", "storageClassName", "volumeName"}
# Replacing these interrupts nothing.
CHEAP_TO_REPLACE = {"Job", "RoleBinding", "ClusterRoleBinding", "StorageClass", "PriorityClass", "IngressClass"}


def changed_fields(step: Transition) -> Iterator[Violation]:
    if not step.before or not step.after or _is_recreated(step.after):
        return
    severity: Severity = "medium" if step.after.kind in CHEAP_TO_REPLACE else "high"
    for name, field in _changes(step.before, step.after):
        message = f"`{name}` cannot be changed, so the update is refused unless the {step.after.kind} is deleted first."
        yield Violation("loss/immutable-field", severity, field, message, name)


def _is_recreated(resource: Resource) -> bool:
    if is_hook(resource) or body(resource).at("spec", "ttlSecondsAfterFinished").text:
        return True
    return find_mark(resource, RECREATE_MARKS) is not None and not contents_of(resource)


def _changes(before: Resource, after: Resource) -> Iterator[tuple[str, FieldPath]]:
    names = IMMUTABLE.get((after.group, after.kind), [])
    if after.kind in ("ConfigMap", "Secret") and body(before).at("immutable").is_true:
        names = [*names, "data", "stringData", "binaryData", "immutable"]
    for name in names:
        old, new = (body(side).at(*name.split(".")) for side in (before, after))
        may_match = new.key in ASSIGNED and not (old and new) and new.text != "None"
        if not may_match and (field := _first_difference(old, new)):
            yield name, field
    if (after.group, after.kind) == ("apps", "StatefulSet"):
        yield from (("spec.volumeClaimTemplates", field) for field in _changed_claim_templates(before, after))


def _changed_claim_templates(before: Resource, after: Resource) -> Iterator[FieldPath]:
    old, new = claim_templates(before), claim_templates(after)
    if old.keys() - new.keys():
        return  # Reported as a removal.
    for name, template in new.items():
        if name not in old:
            yield template.path
        elif field := next(
            filter(None, (_first_difference(old[name].at(key), template.at(key)) for key in ("spec", "metadata"))), None
        ):
            yield field


def _first_difference(old: Node, new: Node) -> FieldPath | None:
    was, now = _settings(old), _settings(new)
    return next(((*new.path, *path) for path in (*now, *was) if was.get(path) != now.get(path)), None)


def _settings(node: Node) -> dict[FieldPath, str]:
    found = (Node(value, path) for path, value in leaves(node.value))
    return {leaf.path: leaf.text for leaf in found if leaf.text not in ("", DEFAULTS.get(leaf.key or node.key))}


RULES = RuleSet(
    "kubernetes", {"loss/immutable-field": "A field that cannot be updated is changed."}, change=[changed_fields]
)
