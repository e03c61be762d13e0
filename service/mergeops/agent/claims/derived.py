"""Numbers that no line holds but that follow from the cited ones: counts, differences, sums and multiples."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from mergeops.agent.claims.entries import Entry
from mergeops.agent.claims.keys import meanings
from mergeops.agent.claims.quantities import Quantity

MAX_OPERANDS = 40
COMPARATIVE = r"more|fewer|less|extra|additional|higher|lower|longer|shorter|larger|smaller|bigger|above|below|apart"
DIFFERENCE = re.compile(rf"\b(?:{COMPARATIVE}|differ\w*|by|gap|adds?|headroom|increase|decrease)\b", re.IGNORECASE)
TOTAL = re.compile(
    r"\b(?:totals?|totall?ing|together|combined|in all|sum|across|overall|adds? up|makes?|between them)\b"
)
RATIO = re.compile(r"\btimes\b|\d[x\u00d7%]|\bfactor\b|fold\b")


def calculated(clause: str, entries: Sequence[Entry]) -> Iterator[tuple[Quantity, Sequence[Entry]]]:
    """Only what the clause says that it calculates: among all results of all operations, most small numbers occur."""
    numbers = [(each, entry) for entry in entries if not entry.is_remark for each in entry.quantities][:MAX_OPERANDS]
    is_difference, is_total, is_ratio = (each.search(clause.lower()) for each in (DIFFERENCE, TOTAL, RATIO))
    for (one, first), (other, second) in combinations(numbers, 2):
        for dimension, a, b in ((d, a, b) for d, a in one.amounts for e, b in other.amounts if d == e):
            results = [(dimension, abs(a - b))] if is_difference else []
            results += [(dimension, a + b)] if is_total else []
            if is_ratio and a and b:
                results += [("", a / b), ("", b / a), ("", abs(a - b) / a), ("", abs(a - b) / b)]
            yield from ((_quantity(*each), (first, second)) for each in results)
        if is_total and not (one.readings and other.readings):
            amount, times = (one, other) if one.readings else (other, one)
            yield from ((_quantity(d, a * times.number), (first, second)) for d, a in amount.amounts)
    for key in {entry.key for _, entry in numbers} if is_total else ():
        alike = [(each, entry) for each, entry in numbers if entry.key == key]
        for dimension, _ in alike[0][0].amounts:
            total = sum(dict(each.amounts).get(dimension, 0) for each, _ in alike)
            yield _quantity(dimension, total), [entry for _, entry in alike]


class Sizes(NamedTuple):
    """How many members the groups in the cited lines have."""

    of_named_lists: set[int]
    named: set[int]
    """Of all groups that the counted noun names."""
    others: set[int]


def counts(counted: frozenset[str], entries: Sequence[Entry]) -> Sizes:
    # Each group goes by its name, and by what else tells it from others of that name.
    lists, blocks, alike = (Counter[tuple[str, object]]() for _ in range(3))
    for entry in (each for each in entries if not each.is_remark and re.search(r"\w", each.text)):
        level = (entry.location, len(entry.text) - len(entry.text.lstrip()))
        if entry.is_item:
            lists.update([(entry.parent, level), ("", level[1])] if entry.parent else [("", level[1])])
        elif entry.parent or not entry.scalar:
            blocks[entry.parent, level] += 1
        if "," in entry.value.rstrip(", ") or re.match(r"\[.*\w.*\]", entry.value):
            lists[entry.subject, entry] = len(re.findall(r"[^,]*\w[^,]*", entry.value))
        blocks[entry.key.partition(".")[0], "repeated"] += 1
        alike[entry.scalar, entry.key.rpartition("_")[2]] += bool(entry.scalar)
    groups = [*lists.items(), *(each for each in blocks.items() if each[1] > 1)]
    named = {size for (name, _), size in groups if meanings(name) & counted}
    # "Three control-plane nodes" are those of the cited nodes that have `type: controlplane`.
    subsets = {size for (value, _), size in alike.items() if _is_named(value, counted)}
    return Sizes(
        {size for (name, _), size in lists.items() if meanings(name) & counted},
        named and named | subsets,
        {size for _, size in groups} | subsets | {size for size in alike.values() if size > 1},
    )


def _is_named(value: str, counted: frozenset[str]) -> bool:
    return value.isalnum() and any(each in value.lower() for each in counted)


def _quantity(dimension: str, amount: float) -> Quantity:
    return Quantity(amount, ((dimension, amount),) if dimension else ())
