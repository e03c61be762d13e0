"""Recognises the fields that are in a pod template only so that its pods restart when their config changes."""

import re
from collections.abc import Sequence

from mergeops.apps.diff import FieldChange, ResourceChange
from mergeops.apps.render.unstable import GENERATED
from mergeops.core.resources import Resource, dig

ROLLED_OUT = {("apps", "Deployment"), ("apps", "StatefulSet"), ("apps", "DaemonSet"), ("argoproj.io", "Rollout")}
POD_TEMPLATE = ("spec", "template")
CHECKSUM_NAME = re.compile(r"checksum|hash\b", re.IGNORECASE)
CHECKSUM = re.compile(r"[0-9a-f]{8,128}")


def renamed_by_hash(changes: Sequence[ResourceChange]) -> set[tuple[str, str]]:
    """Return the old and new name of each ConfigMap and Secret that Kustomize names after its content."""
    generated = (each for each in changes if each.resource.kind in ("ConfigMap", "Secret"))
    renames = (field for each in generated for field in each.fields if field.steps == ("metadata", "name"))
    return {(str(field.before), str(field.after)) for field in renames}


def only_restarts_pods(workload: Resource, field: FieldChange, renames: set[tuple[str, str]]) -> bool:
    """Whether the field is a checksum annotation, or a reference that follows one of the renames."""
    if field.steps[:2] != POD_TEMPLATE or not _rolls_out(workload):
        return False
    match field.steps[2:]:
        case ["metadata", "annotations", str(name)] if CHECKSUM_NAME.search(name):
            values = (str(each) for each in (field.before, field.after) if each is not None)
            return all(each == GENERATED or CHECKSUM.fullmatch(each) for each in values)
        case ["spec", *_, "name" | "secretName"]:
            return (str(field.before), str(field.after)) in renames
    return False


def _rolls_out(workload: Resource) -> bool:
    spec = dig(workload.body, "spec")
    waits = dig(spec, "paused") or dig(spec, "updateStrategy", "type") == "OnDelete"
    return (workload.group, workload.kind) in ROLLED_OUT and not waits
