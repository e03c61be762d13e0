"""Names in a sentence, of which there may be too many to read."""

from collections.abc import Iterable

MAX_LISTED = 8


def listed(names: Iterable[str]) -> str:
    every = list(dict.fromkeys(names))
    return ", ".join(every[:MAX_LISTED]) + (f" and {len(every) - MAX_LISTED} more" if every[MAX_LISTED:] else "")
