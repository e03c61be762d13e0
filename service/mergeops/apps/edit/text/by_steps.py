"""Says how to set or take out a field that is named by its steps, as in `containers[name=app].env[name=DEBUG]`."""

from itertools import takewhile
from typing import Any

from mergeops.apps.edit.text.data import Settings, with_value
from mergeops.apps.edit.text.removal import REMOVED
from mergeops.apps.fields import Selector, Steps, path_in, value_at
from mergeops.core.resources import dig


def settings_for(data: Any, steps: Steps, wanted: Any) -> Settings:
    """A `wanted` of None takes the field out. Empty if the data has no place for the change."""
    path = path_in(data, steps)
    missing = steps[len(path) :]
    if wanted is None:
        return {path: REMOVED} if path and not missing else {}
    if not missing:
        return {path: wanted}
    holder, first = dig(data, *path), missing[0]
    if any(isinstance(each, int) for each in missing):
        return {}
    if isinstance(first, Selector):
        is_list = isinstance(holder, list | None)
        return {(*path, len(holder or ())): as_strategic_patch(missing, wanted)[0]} if is_list else {}
    return {(*path, first): as_strategic_patch(missing[1:], wanted)} if isinstance(holder, dict | None) else {}


def as_strategic_patch(steps: Steps, wanted: Any, data: Any = None) -> Any:
    """The value inside the mappings and the named list items that lead to it.

    Kustomize moves the items that a patch names to the front, so those that come earlier in the `data` are named too.
    """
    if not steps:
        return wanted
    step, inner = steps[0], as_strategic_patch(steps[1:], wanted, value_at(data, steps[:1]))
    if not isinstance(step, Selector):
        return {step: inner}
    names = (dig(each, step.key) for each in (data if isinstance(data, list) and inner is not None else ()))
    earlier = [{step.key: name} for name in takewhile(lambda name: name != step.value, names)]
    return [*earlier, {step.key: step.value} | ({"$patch": "delete"} if inner is None else inner)]


def with_field(data: Any, steps: Steps, wanted: Any) -> Any:
    """A copy."""
    for path, value in settings_for(data, steps, wanted).items():
        if value is not REMOVED:
            return with_value(data, path, value)
        holder = dig(data, *path[:-1]).copy()
        del holder[path[-1]]
        return with_value(data, path[:-1], holder)
    return data
