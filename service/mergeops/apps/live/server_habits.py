"""What the API server and the deployers do to a manifest on its way in, as far as no object tells it."""

import re
from typing import Any

from mergeops.apps.live_values import is_live_as
from mergeops.apps.render.unstable import GENERATED
from mergeops.core.resources import FieldPath
from mergeops.core.text import REDACTED

# They say which object it is, or belong to the server.
NOT_WRITTEN = frozenset(
    {("apiVersion",), ("kind",), ("status",), ("sops",)}
    | {("metadata", key) for key in ("name", "namespace", "uid", "resourceVersion", "generation", "managedFields")}
    | {("metadata", key) for key in ("creationTimestamp", "selfLink")}
)
# The labels and annotations by which deployers recognise their objects.
STAMP = re.compile(
    r"app\.kubernetes\.io/(instance|managed-by)|argocd\.argoproj\.io/(instance|tracking-id|installation-id)"
    r"|kubectl\.kubernetes\.io/last-applied-configuration|deployment\.kubernetes\.io/revision"
    r"|(kustomize|helm)\.toolkit\.fluxcd\.io/(name|namespace)|meta\.helm\.sh/.*|mergeops/.*"
)
# In a built-in kind, a write merges these lists item by item. It replaces every other list as a whole.
MERGED_LISTS = frozenset(
    {"containers", "initContainers", "ephemeralContainers", "env", "ports", "volumes", "volumeMounts", "volumeDevices"}
    | {"imagePullSecrets", "hostAliases", "topologySpreadConstraints", "resourceClaims", "schedulingGates"}
    | {"secrets", "webhooks", "finalizers", "ownerReferences"}
)
# A server-side apply replaces these mappings of a built-in kind as a whole.
ATOMIC_MAPPINGS = frozenset({"selector", "nodeSelector", "podSelector", "secretKeyRef", "configMapKeyRef", "fieldRef"})
# The server adds no member to these, except in a Pod.
WITHOUT_DEFAULTS = frozenset(
    {"env", "containers", "initContainers", "volumes", "volumeMounts", "ports"}
    | {"data", "binaryData", "nodeSelector", "limits"}
)
# What the server puts back inside a list or mapping that a write replaces as a whole.
DEFAULTS: dict[str, tuple[Any, ...]] = {
    "apiGroup": ("rbac.authorization.k8s.io",),
    "apiVersion": ("v1",),
    "protocol": ("TCP",),
    "scope": ("*",),
    "volumeMode": ("Filesystem",),
    "expirationSeconds": (3600,),
    "status": ({"phase": "Pending"},),
    "selectPolicy": ("Max",),
    # The Gateway API's.
    "group": ("gateway.networking.k8s.io",),
    "kind": ("PersistentVolumeClaim", "Gateway", "Service", "Secret"),
    "weight": (1,),
    "matches": ([{"path": {"type": "PathPrefix", "value": "/"}}],),
}
# The server or a controller fills these in where a manifest leaves them empty.
FILLED_IN = frozenset(
    {"clusterIP", "nodePort", "targetPort", "protocol", "type", "sessionAffinity", "imagePullPolicy", "dnsPolicy"}
    | {"schedulerName", "volumeName", "caBundle", "externalTrafficPolicy", "initialDelaySeconds", "timeoutSeconds"}
)
# Elsewhere the server drops a false, a zero or an empty value, which therefore means the same as none.
MEANT_WHEN_EMPTY = frozenset(
    {"allowPrivilegeEscalation", "automountServiceAccountToken", "enableServiceLinks", "hostUsers", "runAsUser"}
    | {"runAsGroup", "replicas", "backoffLimit", "ttlSecondsAfterFinished", "maxUnavailable", "minAvailable"}
    | {"emptyDir", "storageClassName", "namespaceSelector", "podSelector"}
)
FREE_MAPPINGS = frozenset({"data", "binaryData", "labels", "annotations", "matchLabels", "nodeSelector"})
DURATION = re.compile(r"(?=\d)(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?")


def is_bookkeeping(path: FieldPath) -> bool:
    is_mark = len(path) == 3 and path[:2] in (("metadata", "labels"), ("metadata", "annotations"))
    return bool(STAMP.fullmatch(str(path[2]))) if is_mark else path in NOT_WRITTEN


def is_default(key: str, value: Any) -> bool:
    return not value or value in DEFAULTS.get(key, ())


def is_meant_when_empty(path: FieldPath) -> bool:
    return path[-1] in MEANT_WHEN_EMPTY or (len(path) > 1 and path[-2] in FREE_MAPPINGS)


def is_unknown(value: Any) -> bool:
    """A chart makes it up, or it is decrypted only on its way into the cluster."""
    return isinstance(value, str) and (GENERATED in value or value.startswith("ENC[AES256_GCM,"))


def is_same_value(written: Any, live: Any, path: FieldPath) -> bool:
    """Of two scalars. A value that a reader masks is not known to differ."""
    if live == REDACTED or is_live_as(written, live, path):
        return True
    # A controller that writes `10m` back spells it `10m0s`.
    is_respelled = isinstance(live, str) and live.endswith("m0s") and path[0] == "spec"
    return is_respelled and _seconds(written) == _seconds(live) is not None


def _seconds(value: Any) -> int | None:
    if not (found := DURATION.fullmatch(str(value))):
        return None
    return sum(int(count or 0) * unit for count, unit in zip(found.groups(), (3600, 60, 1), strict=True))
