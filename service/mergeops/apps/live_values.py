"""Compares a written value with the live one, which the API server has completed and respelled."""

from typing import Any

from mergeops.apps.fields import Steps
from mergeops.kube.quantities import quantity

# Only below these keys is a text a quantity. Elsewhere, `1.10` and `1.1` are different tags.
QUANTITY_KEYS = frozenset(
    {"requests", "limits", "hard", "capacity", "overhead", "sizeLimit", "divisor", "target"}
    | {"default", "defaultRequest", "min", "max"}
)


def is_live_as(written: Any, live: Any, steps: Steps) -> bool:
    if live is None:
        return not written  # The server omits what is empty, zero or false.
    if isinstance(written, dict) and isinstance(live, dict):
        return all(is_live_as(value, live.get(key), (*steps, key)) for key, value in written.items())
    if isinstance(written, list) and isinstance(live, list):
        return len(written) == len(live) and all(is_live_as(*pair, steps) for pair in zip(written, live, strict=True))
    if not QUANTITY_KEYS.isdisjoint(steps) and (amount := quantity(written)) is not None:
        return amount == quantity(live)
    return bool(written == live)


def is_live_in_order(written: list[Any], live: Any, steps: Steps) -> bool:
    """Whether a live list has these items in this order. A controller may have put others between them."""
    if not isinstance(live, list):
        return False
    remaining = iter(live)
    return all(any(is_live_as(item, each, steps) for each in remaining) for item in written)
