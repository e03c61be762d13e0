"""A JSON merge patch in which named list items merge by name, so that a patch need not repeat their siblings."""

from typing import Any

from mergeops.core.resources import dig

REMOVAL = {"$patch": "delete"}
# Others add to these, so taking a patch back removes only its own keys.
SHARED_MAPS = ("labels", "annotations")


def merged(live: Any, patch: Any) -> Any:
    if isinstance(patch, dict):
        kept = live if isinstance(live, dict) else {}
        result = kept | {key: merged(kept.get(key), value) for key, value in patch.items()}
        return {key: value for key, value in result.items() if value is not None}
    if not merges_by_name(live, patch):
        return patch
    items, changes = _by_name(live), _by_name(patch)
    items |= {name: merged(items.get(name), change) for name, change in changes.items()}
    return [item for item in items.values() if not _is_removal(item)]


def reversed_patch(live: Any, patch: Any) -> Any:
    """The patch that takes this one back."""
    if isinstance(patch, dict) and isinstance(live, dict):
        return {
            key: reversed_patch(live.get(key, {} if key in SHARED_MAPS else None), value)
            for key, value in patch.items()
        }
    if not live or not merges_by_name(live, patch):
        return live
    items = _by_name(live)
    return [_reversed_item(items.get(name), change) for name, change in _by_name(patch).items()]


def as_merge_patch(live: Any, patch: Any) -> Any:
    """For the server, which replaces every list."""
    if isinstance(patch, dict):
        return {key: as_merge_patch(dig(live, key), value) for key, value in patch.items()}
    return merged(live, patch)


def _reversed_item(item: dict[str, Any] | None, change: dict[str, Any]) -> Any:
    if item is None:
        return {"name": change["name"], **REMOVAL}
    return item if _is_removal(change) else reversed_patch(item, change)


def _is_removal(item: dict[str, Any]) -> bool:
    return item.get("$patch") == REMOVAL["$patch"]


def merges_by_name(live: Any, patch: Any) -> bool:
    lists = (patch, live or [])
    return bool(patch) and all(isinstance(each, list) and len(_by_name(each)) == len(each) for each in lists)


def _by_name(items: list[Any] | None) -> dict[str, Any]:
    return {item["name"]: item for item in items or () if isinstance(dig(item, "name"), str)}
