"""The fields in which a live object differs from what a write would make of it."""

from dataclasses import replace

from mergeops.apps.diff import FieldChange, ResourceChange, diff_values
from mergeops.apps.fields import path_in
from mergeops.apps.live.field_owners import FieldOwner, last_writer
from mergeops.apps.live.prediction import WriteMethod, after_write
from mergeops.apps.live.server_habits import NOT_WRITTEN
from mergeops.core.resources import Resource
from mergeops.kube.objects import Object
from mergeops.secrets.places import LAST_APPLIED

IDENTITY = {("apiVersion",), ("kind",), ("metadata", "name"), ("metadata", "namespace")}


def change_by_write(resource: Resource, live: Object, method: WriteMethod) -> ResourceChange:
    """From the live object to what it will be. Both sides lack the status and the server's bookkeeping."""
    sides = (live, after_write(live, resource.body, method))
    before, after = (replace(resource, body=without_bookkeeping(each), origins=None) for each in sides)
    return ResourceChange(before, after, list(diff_values(before.body, after.body, after)))


def writer_of(live: Object, field: FieldChange) -> FieldOwner | None:
    """Who last wrote the live side of a change. None if the field is not there."""
    path = path_in(live, field.old_steps)
    return last_writer(live, path) if len(path) == len(field.old_steps) else None


def is_autoscaled(live: Object, field: FieldChange) -> bool:
    return field.steps == ("spec", "replicas") and bool((writer := writer_of(live, field)) and writer.is_autoscaler)


def without_bookkeeping(body: Object) -> Object:
    dropped = NOT_WRITTEN - IDENTITY
    metadata = {key: each for key, each in body.get("metadata", {}).items() if ("metadata", key) not in dropped}
    if annotations := {
        key: each for key, each in (metadata.pop("annotations", None) or {}).items() if key != LAST_APPLIED
    }:
        metadata["annotations"] = annotations
    return {key: each for key, each in body.items() if (key,) not in dropped} | {"metadata": metadata}
