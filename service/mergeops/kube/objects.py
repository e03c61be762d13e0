"""Reads what all Kubernetes objects have in common: names, owners, conditions and times."""

import hashlib
import json
from datetime import UTC, datetime
from typing import Any

from mergeops.core.resources import dig

Object = dict[str, Any]
"""An object as the API server returns it, or a part of one."""

LONG_AGO = datetime.min.replace(tzinfo=UTC)


def name_of(body: Object) -> str:
    return str(body["metadata"]["name"])


def namespace_of(body: Object) -> str | None:
    return body["metadata"].get("namespace") or None


def uid_of(body: Object) -> str:
    return str(body["metadata"]["uid"])


def title_of(body: Object) -> str:
    return f"{body['kind']}/{name_of(body)}"


def labels_of(body: Object) -> dict[str, str]:
    return dig(body, "metadata", "labels") or {}


def data_keys(body: Object) -> list[str]:
    """The keys of a ConfigMap or a Secret."""
    return [*(body.get("data") or ()), *(body.get("binaryData") or ())]


def each_at(value: Any, *path: str | int) -> list[Any]:
    """The list at a path. It is empty if anything else is there."""
    found = dig(value, *path)
    return found if isinstance(found, list) else []


def condition(body: Object, name: str) -> Object:
    """The status condition of that type, or an empty one."""
    return next((each for each in each_at(body, "status", "conditions") if dig(each, "type") == name), {})


def has_condition(body: Object, name: str, status: str = "True") -> bool:
    return condition(body, name).get("status") == status


def is_owned_by(body: Object, owner: Object) -> bool:
    return any(dig(each, "uid") == uid_of(owner) for each in each_at(body, "metadata", "ownerReferences"))


def controller_of(body: Object) -> Object:
    """The reference to the owner that controls it, or an empty one."""
    return next((each for each in each_at(body, "metadata", "ownerReferences") if each.get("controller")), {})


def moment(text: str | None) -> datetime:
    return datetime.fromisoformat(text) if text else LONG_AGO


def created(body: Object) -> datetime:
    return moment(body["metadata"].get("creationTimestamp"))


def deletion_time(body: Object) -> datetime | None:
    text = body["metadata"].get("deletionTimestamp")
    return moment(text) if text else None


def changed(body: Object) -> datetime:
    """When one of its conditions last changed, or else when it was created."""
    return max(
        [created(body), *(moment(each.get("lastTransitionTime")) for each in each_at(body, "status", "conditions"))]
    )


def last_written(body: Object) -> datetime:
    """When anything but its status was last changed."""
    writes = (each for each in each_at(body, "metadata", "managedFields") if not each.get("subresource"))
    return max([created(body), *(moment(each.get("time")) for each in writes)])


def content_digest(body: Object) -> str:
    """Changes with an object's spec or data. A Secret's values are masked, so any write to it counts."""
    content = {key: each for key, each in body.items() if key not in ("apiVersion", "kind", "metadata", "status")}
    version = dig(body, "metadata", "resourceVersion") if body.get("kind") == "Secret" else None
    return hashlib.sha256(json.dumps(version or content, sort_keys=True, default=str).encode()).hexdigest()


def last_seen(event: Object) -> datetime:
    """When an event last happened. The scheduler fills in the newer fields, and the kubelet the older."""
    seen = dig(event, "series", "lastObservedTime") or event.get("lastTimestamp") or event.get("eventTime")
    return moment(seen) if seen else created(event)
