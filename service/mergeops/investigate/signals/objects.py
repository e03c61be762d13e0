"""Reads what all Kubernetes objects have in common."""

from datetime import UTC, datetime
from typing import Any

from mergeops.core.resources import dig
from mergeops.kube.cluster import Object

LONG_AGO = datetime.min.replace(tzinfo=UTC)


def name_of(body: Object) -> str:
    return str(body["metadata"]["name"])


def uid_of(body: Object) -> str:
    return str(body["metadata"]["uid"])


def title_of(body: Object) -> str:
    return f"{body['kind']}/{name_of(body)}"


def labels_of(body: Object) -> dict[str, str]:
    return dig(body, "metadata", "labels") or {}


def data_keys(body: Object) -> list[str]:
    """Of a ConfigMap or a Secret."""
    return [*(body.get("data") or ()), *(body.get("binaryData") or ())]


def listed(value: Any, *path: str | int) -> list[Any]:
    return dig(value, *path) or []


def condition(body: Object, name: str) -> Object:
    return next((each for each in listed(body, "status", "conditions") if each["type"] == name), {})


def has_condition(body: Object, name: str, status: str = "True") -> bool:
    return condition(body, name).get("status") == status


def controller_of(body: Object) -> Object:
    return next((each for each in listed(body, "metadata", "ownerReferences") if each.get("controller")), {})


def moment(text: str | None) -> datetime:
    return datetime.fromisoformat(text) if text else LONG_AGO


def created(body: Object) -> datetime:
    return moment(body["metadata"].get("creationTimestamp"))


def deletion_time(body: Object) -> datetime | None:
    text = body["metadata"].get("deletionTimestamp")
    return moment(text) if text else None


def changed(body: Object) -> datetime:
    """When one of its conditions last did."""
    return max(
        [created(body), *(moment(each.get("lastTransitionTime")) for each in listed(body, "status", "conditions"))]
    )


def last_seen(event: Object) -> datetime:
    """The scheduler fills in the newer fields, and the kubelet the older."""
    return moment(dig(event, "series", "lastObservedTime") or event.get("lastTimestamp") or event.get("eventTime"))
