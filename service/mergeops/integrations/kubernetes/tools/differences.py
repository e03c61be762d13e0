"""Where a live object departs from its manifest, leaving out what the API server and controllers add."""

import json
from collections.abc import Iterator
from typing import Any

from mergeops.apps.diff import FieldChange
from mergeops.apps.equivalence import is_unordered
from mergeops.apps.fields import Selector, Steps, merge_key
from mergeops.apps.live_values import is_live_as
from mergeops.core.resources import Resource, dig
from mergeops.core.text import REDACTED
from mergeops.integrations.kubernetes.expectations import NOT_ITS_OWN
from mergeops.integrations.kubernetes.objects import is_generated
from mergeops.integrations.kubernetes.tools.objects import built_in_name
from mergeops.kube.objects import Object, each_at
from mergeops.secrets.places import LAST_APPLIED

# The server adds no member to these, except in a Pod.
WITHOUT_DEFAULTS = frozenset(
    {"env", "containers", "initContainers", "volumes", "volumeMounts", "ports"}
    | {"data", "binaryData", "nodeSelector", "limits"}
)
# Elsewhere, an absent field means false.
TRUE_IF_ABSENT = ("allowPrivilegeEscalation", "automountServiceAccountToken", "enableServiceLinks")
# These field managers own only what a person changed. One that applies a manifest owns the defaults too.
BY_HAND = ("kubectl-edit", "kubectl-patch", "kubectl-set", "kubectl-label", "kubectl-annotate", "k9s")
BOOKKEEPING = (*NOT_ITS_OWN, ("metadata", "annotations", LAST_APPLIED), ("metadata", "managedFields"))


def departures(manifest: Object, live: Object) -> list[FieldChange]:
    """`before` is what git says, and `after` what is live."""
    if built_in_name(live) == "Secret":
        manifest = _as_masked(manifest)
    group = str(manifest.get("apiVersion")).rpartition("/")[0]
    resource = Resource("kubernetes", str(manifest.get("kind")), "", manifest, group=group)
    found = _differences(resource, manifest, live, ())
    return [each for each in found if each.before is not None or _was_added(live, each.steps)]


def last_writer(live: Object, steps: Steps) -> dict[str, Any]:
    """The newest entry of `managedFields` that holds the field."""
    owners = (each for each in each_at(live, "metadata", "managedFields") if _holds(each.get("fieldsV1"), steps))
    return max(owners, key=lambda each: each.get("time", ""), default={})


def _as_masked(secret: Object) -> Object:
    """As a reader sees one: its keys, and none of its values or annotations."""
    keys = [*(secret.get("data") or ()), *(secret.get("stringData") or ())]
    metadata = {"labels": dig(secret, "metadata", "labels")}
    return secret | {"metadata": metadata, "data": dict.fromkeys(keys, REDACTED), "stringData": None}


def _differences(resource: Resource, written: Any, live: Any, steps: Steps) -> Iterator[FieldChange]:
    if steps in BOOKKEEPING:
        return
    is_lone_item = bool(steps) and isinstance(steps[-1], Selector) and (written is None or live is None)
    if is_lone_item:
        yield from () if is_generated(written) else [FieldChange(steps, written, live)]
    elif all(isinstance(each, dict | None) for each in (written, live)):
        for key in (written or {}) | (live or {}):
            yield from _differences(resource, dig(written, key), dig(live, key), (*steps, key))
    elif all(isinstance(each, list | None) for each in (written, live)):
        yield from _list_differences(resource, written or [], live or [], steps)
    elif not _agree(written, live, steps):
        yield FieldChange(steps, None if written == "" else written, live)


def _list_differences(resource: Resource, written: list[Any], live: list[Any], steps: Steps) -> Iterator[FieldChange]:
    is_ordered = not is_unordered(resource, steps, written, live)
    if key := merge_key(steps[-1], written, live):
        in_git, running = ({item[key]: item for item in items} for items in (written, live))
        for value in in_git | running:
            yield from _differences(resource, in_git.get(value), running.get(value), (*steps, Selector(key, value)))
        git_order = [item for value, item in in_git.items() if value in running]
        live_order = [item for value, item in running.items() if value in in_git]
        if is_ordered and [item[key] for item in git_order] != [item[key] for item in live_order]:
            yield FieldChange(steps, git_order, live_order, is_reorder=True)
    elif not is_ordered and _has_same_items(resource, written, live, steps):
        return
    elif len(written) == len(live) and all(isinstance(each, dict) for each in written):
        for index, (one, other) in enumerate(zip(written, live, strict=True)):
            yield from _differences(resource, one, other, (*steps, index))
    elif written != live and not is_generated(written):
        yield FieldChange(steps, written or None, live or None)


def _has_same_items(resource: Resource, written: list[Any], live: list[Any], steps: Steps) -> bool:
    """Whether each written item is live, wherever it stands, and the live list has no others."""
    if len(written) != len(live):
        return False
    unmatched = list(live)
    # The fullest first, since an item that says little matches a live one that says more.
    for item in sorted(written, key=lambda each: -len(str(each))):
        for candidate in sorted(unmatched, key=lambda each: len(str(each))):
            found = _differences(resource, item, candidate, (*steps, 0))
            if all(each.before is None for each in found):
                unmatched.remove(candidate)
                break
        else:
            return False
    return True


def _agree(written: Any, live: Any, steps: Steps) -> bool:
    if live is None:
        return not written and not (written is False and steps[-1] in TRUE_IF_ABSENT)
    return is_generated(written) or is_live_as(written, live, steps)


def _was_added(live: Object, steps: Steps) -> bool:
    if len(steps) > 1 and steps[-2] in WITHOUT_DEFAULTS and built_in_name(live) not in ("Pod", ""):
        return True
    return last_writer(live, steps).get("manager") in BY_HAND


def _holds(owned: dict[str, Any] | None, steps: Steps) -> bool:
    for step in steps:
        if not owned:
            break
        if isinstance(step, Selector):
            items = (key for key in owned if key.startswith("k:") and json.loads(key[2:]).get(step.key) == step.value)
            owned = owned.get(next(items, ""))
        else:
            owned = owned.get(f"f:{step}")
    # An empty set of fields stands for the whole of a value.
    return owned is not None
