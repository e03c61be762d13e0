"""What a check looks for, to show that a list's new order is live."""

import json
from typing import Any

from mergeops.apps.diff import FieldChange
from mergeops.apps.display import shown
from mergeops.apps.fields import merge_key
from mergeops.apps.live_values import is_live_in_order
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.objects import is_generated
from mergeops.secrets.redactor import Redactor

MAX_MEMBER_CHARS = 500


def planned_order(resource: Resource, reorder: FieldChange, redactor: Redactor) -> list[Any] | None:
    """Return as much of each item as tells it apart and may be written down.

    Return None if the old order would pass the same check, as when the items differ only in secrets.
    """
    key = merge_key(reorder.steps[-1], reorder.before, reorder.after)
    items = [{key: item[key]} for item in reorder.after] if key else reorder.after
    order = []
    for item, visible in zip(items, shown(resource, reorder.steps, items, redactor), strict=True):
        if isinstance(item, dict):
            order.append({name: member for name, member in item.items() if _is_checkable(member, visible.get(name))})
        elif _is_checkable(item, visible):
            order.append(item)
    if "${" in json.dumps(reorder.steps) or is_live_in_order(order, reorder.before, reorder.steps):
        return None
    return order


def _is_checkable(value: Any, visible: Any) -> bool:
    if value is None or value != visible or is_generated(value):
        return False
    text = json.dumps(value)
    # Flux fills in `${name}` from objects that may not be in git.
    return "${" not in text and len(text) <= MAX_MEMBER_CHARS
