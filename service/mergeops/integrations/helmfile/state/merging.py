"""How Helmfile reads and merges YAML, where that differs from Helm."""

import re
from functools import lru_cache
from itertools import zip_longest
from typing import Any

from mergeops.apps.documents import CONSTANTS, parse, plain_scalar

OLD_BOOLEAN = re.compile("y|yes|on|n|no|off", re.IGNORECASE)


class Unquoted(str):
    """A scalar as it is written. `version: 1.10` is this text, while the same among values is the number 1.1."""


@lru_cache(maxsize=256)
def read_fields(text: str) -> tuple[Any, ...]:
    """The documents of a helmfile, with each scalar as text. The results are shared, so never change them."""
    return tuple(root.value for root in parse(text, _unquoted))


def _unquoted(text: str) -> Unquoted | None:
    return None if CONSTANTS.get(text, text) is None else Unquoted(text)


def as_values(data: Any) -> Any:
    """Gives each scalar its type. Unlike Helm, Helmfile reads `yes` and `off` as words."""
    if isinstance(data, dict):
        return {key: as_values(each) for key, each in data.items()}
    if isinstance(data, list):
        return list(map(as_values, data))
    if isinstance(data, Unquoted):
        return str(data) if OLD_BOOLEAN.fullmatch(data) else plain_scalar(str(data))
    return data


def is_true(field: Any) -> bool:
    return CONSTANTS.get(str(field).strip()) is True


def is_false(field: Any) -> bool:
    return CONSTANTS.get(str(field).strip()) is False


def merge_fields(base: dict[str, Any], over: dict[str, Any], *, appends: bool) -> dict[str, Any]:
    """For bases, parts and `inherit`. A field that is empty or false overrides nothing."""
    merged = dict(base)
    for key, new in over.items():
        old = base.get(key)
        if key in ("templates", "environments", "labels", "commonLabels") and isinstance(old, dict):
            merged[key] = old | (new or {})
        elif isinstance(old, dict) and isinstance(new, dict):
            merged[key] = merge_fields(old, new, appends=appends)
        elif isinstance(old, list) and isinstance(new, list) and appends:
            merged[key] = old + new
        elif old is None or (new and not (isinstance(new, Unquoted) and is_false(new))):
            merged[key] = new
    return merged


def merge_values(base: Any, over: Any) -> Any:
    """For the layers of an environment. A null overrides nothing, and a list that holds one is merged item by item."""
    if isinstance(base, dict) and isinstance(over, dict):
        return base | {key: merge_values(base.get(key), each) for key, each in over.items()}
    if isinstance(base, list) and isinstance(over, list) and None in over:
        return [merge_values(*pair) for pair in zip_longest(base, over)]
    return base if over is None else over
