"""Kubernetes' quantities, such as `500m` and `2Gi`."""

import re
from decimal import Decimal

from mergeops.core.resources import dig

QUANTITY = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,2})?)([numkMGTPE]|[KMGTPE]i)?")


UNITS = {unit: Decimal(1000) ** power for power, unit in enumerate(["n", "u", "m", "", *"kMGTPE"], -3)} | {
    f"{unit}i": Decimal(1024) ** power for power, unit in enumerate("KMGTPE", 1)
}


def quantity(value: object) -> Decimal | None:
    found = QUANTITY.fullmatch(str(value))
    return Decimal(found[1]) * UNITS[found[2] or ""] if found else None


def amount(body: object, *path: str) -> Decimal:
    """The quantity at a path, or zero."""
    return quantity(dig(body, *path)) or Decimal(0)
