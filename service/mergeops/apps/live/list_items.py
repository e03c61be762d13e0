"""Finds the live item that each item of a manifest's list stands for."""

from typing import Any

from mergeops.apps.fields import merge_key
from mergeops.apps.live.server_habits import is_unknown
from mergeops.apps.live_values import is_live_as
from mergeops.core.resources import FieldPath


def matching_indexes(written: list[Any], live: list[Any], path: FieldPath) -> dict[int, int]:
    """From the index of a written item to that of its live one. An item that is new has none."""
    if key := merge_key(path[-1], written, live):
        indexes = {item[key]: index for index, item in enumerate(live)}
        return {index: indexes[item[key]] for index, item in enumerate(written) if item[key] in indexes}
    pairs: dict[int, int] = {}
    # The fullest first, since an item that says little also matches a live one that says more.
    free = sorted(range(len(live)), key=lambda index: len(str(live[index])))
    for index in sorted(range(len(written)), key=lambda index: -len(str(written[index]))):
        if (found := next((each for each in free if is_live_as(written[index], live[each], path)), None)) is not None:
            pairs[index] = found
            free.remove(found)
    # The rest are taken to be edited in place, so that they keep their defaults.
    edited = (n for n, item in enumerate(written) if n not in pairs and (isinstance(item, dict) or is_unknown(item)))
    return pairs | dict(zip(edited, sorted(free), strict=False))


def in_merged_order(stated: list[Any], pairs: dict[int, int], kept: dict[int, Any]) -> list[Any]:
    """The manifest's items in its own order. Each live item that stays is `kept` ahead of those that it preceded."""
    merged, waiting = [], sorted(kept)
    for index, item in enumerate(stated):
        while waiting and waiting[0] < pairs.get(index, -1):
            merged.append(kept[waiting.pop(0)])
        merged.append(item)
    return [*merged, *(kept[each] for each in waiting)]
