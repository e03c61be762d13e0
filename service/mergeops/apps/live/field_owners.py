"""Reads an object's `managedFields`: which field managers own a field, and what kind of writer each is."""

import json
import re
from typing import Any, NamedTuple

from mergeops.core.resources import FieldPath, dig
from mergeops.kube.objects import Object, each_at

# These own only what a person changed. A manager that applies a manifest from the client's side owns the defaults too.
BY_HAND = frozenset(
    {"kubectl", "k9s", "Lens", "node-fetch", "headlamp", "dashboard", "Mozilla", "argocd-server"}
    | {f"kubectl-{verb}" for verb in ("annotate", "edit", "label", "patch", "rollout", "set")}
)
# These write whole manifests.
DEPLOYERS = frozenset(
    {"argocd-controller", "argocd-application-controller", "kustomize-controller", "helm-controller", "helm"}
    | {"mergeops", "kubectl", "kubectl-client-side-apply", "kubectl-create", "kubectl-replace"}
)
CONTROLLER = re.compile(
    r"controller|operator|injector|autoscaler|^(keda.*|flagger|pilot-discovery|reloader|manager)$", re.IGNORECASE
)


class FieldOwner(NamedTuple):
    manager: str
    time: str
    is_apply: bool
    """It got the field by a server-side apply."""
    subresource: str
    members: Object
    """What it owns inside the field."""

    @property
    def is_by_hand(self) -> bool:
        return self.manager in BY_HAND and not self.is_apply

    @property
    def is_deployer(self) -> bool:
        return self.manager in DEPLOYERS

    @property
    def is_controller(self) -> bool:
        """It sets fields as part of its work, as an autoscaler does."""
        return not self.is_deployer and bool(CONTROLLER.search(self.manager))

    @property
    def is_autoscaler(self) -> bool:
        return self.subresource == "scale" and self.manager not in BY_HAND


def owners_of(live: Object, path: FieldPath) -> list[FieldOwner]:
    """The managers that own the field, or anything inside it. The path is one into the live object."""
    owners = []
    for entry in each_at(live, "metadata", "managedFields"):
        owned, value = entry.get("fieldsV1"), live
        for step in path:
            value = dig(value, step)
            owned = _item(owned or {}, value) if isinstance(step, int) else dig(owned, f"f:{step}")
        if owned is not None:
            manager, time, subresource = (str(entry.get(key, "")) for key in ("manager", "time", "subresource"))
            owners.append(FieldOwner(manager, time, entry.get("operation") == "Apply", subresource, owned))
    return owners


def last_writer(live: Object, path: FieldPath) -> FieldOwner | None:
    """Of the field itself, or of the list or mapping around it if that is owned only as a whole."""
    for length in range(len(path), 0, -1):
        owners = [each for each in owners_of(live, path[:length]) if length == len(path) or not each.members]
        if owners:
            return max(owners, key=lambda each: each.time)
    return None


def _item(owned: Object, item: Any) -> Object | None:
    """An item is listed by its keys, as `k:{"name":"app"}`, or by its value, as `v:"x"`."""
    for name, members in owned.items():
        if name.startswith("v:") and json.loads(name[2:]) == item:
            return dict(members)
        if name.startswith("k:") and all(dig(item, key) == each for key, each in json.loads(name[2:]).items()):
            return dict(members)
    return None
