"""Counts and lists of names, in words."""

from collections.abc import Iterable


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(names: Iterable[str], at_most: int = 8) -> str:
    """Each name once, and how many more there are if they are too many to read."""
    every = list(dict.fromkeys(names))
    return ", ".join(every[:at_most]) + (f" and {len(every) - at_most} more" if every[at_most:] else "")
