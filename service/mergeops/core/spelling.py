"""Tells which known name a mistyped one was meant to be."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

MAX_NAME_CHARS = 300
# From this length on, a name with two slips is still nearer to what was meant than to any other word.
LONG_NAME_CHARS = 12
MIN_SIMILARITY = 0.72


def mistyped(name: str, known: Iterable[str]) -> str | None:
    """The known name that differs from this one only by case, separators or a slip of the fingers."""
    allowed = 0 if len(name) < 3 else 1 if len(name) < LONG_NAME_CHARS else 2
    others = (each for each in known if each != name and abs(len(_plain(each)) - len(_plain(name))) <= allowed)
    # `worker1` is no misspelling of `worker2`.
    distances = [(_slips(name, each), each) for each in others if _without_digits(each) != _without_digits(name)]
    return min((pair for pair in distances if pair[0] <= allowed), default=(0, None))[1]


def similar(name: str, known: Iterable[str]) -> str | None:
    """Looser than `mistyped`: it also finds `replicaCount` for `replicas`. For a name that is known to be wrong."""
    others = sorted(set(known) - {name})
    if found := mistyped(name, others):
        return found
    best = max(others, key=lambda each: _similarity(name, each), default=None)
    return best if best and _similarity(name, best) >= MIN_SIMILARITY else None


def _similarity(one: str, other: str) -> float:
    shorter, longer = sorted((_plain(one), _plain(other)), key=len)
    ratio = SequenceMatcher(None, shorter, longer).ratio()
    is_stem = len(shorter) > max(3, len(longer) / 2) and longer.startswith(shorter.removesuffix("s"))
    return max(ratio, MIN_SIMILARITY) if is_stem else ratio


def _plain(name: str) -> str:
    return re.sub(r"[-_]", "", name[:MAX_NAME_CHARS]).lower()


def _without_digits(name: str) -> str:
    return re.sub(r"\d", "", name)


def _slips(typed: str, meant: str) -> int:
    """How many letters are missing, added, wrong, or swapped with their neighbour."""
    one, other = _plain(typed), _plain(meant)
    rows = [list(range(len(other) + 1))]
    for i, letter in enumerate(one, 1):
        row = [i]
        for j, wanted in enumerate(other, 1):
            cost = min(rows[-1][j] + 1, row[-1] + 1, rows[-1][j - 1] + (letter != wanted))
            if i > 1 and j > 1 and (letter, one[i - 2]) == (other[j - 2], wanted):
                cost = min(cost, rows[-2][j - 2] + 1)
            row.append(cost)
        rows.append(row)
    return rows[-1][-1]
