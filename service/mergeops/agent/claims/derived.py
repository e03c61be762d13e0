"""Numbers that no line holds but that follow from the cited ones: counts, differences, sums and multiples."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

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


def counts(counted: frozenset[str], entries: Sequence[Entry]) -> tuple[set[int], set[int]]:
    """The sizes of the cited groups that the counted noun names, and the sizes of all groups."""
    groups: Counter[tuple[str, ...]] = Counter()
    for entry in (each for each in entries if not each.is_remark and re.search(r"\w", each.text)):
        indent = str(len(entry.text) - len(entry.text.lstrip()))
        groups[entry.parent, "items" if entry.is_item else "children", entry.location, indent] += 1
        groups[entry.scalar, "same value", entry.key] += 1
        groups[entry.key.partition(".")[0], "repeats"] += 1
        groups["", "items", indent] += entry.is_item
        if "," in entry.value.rstrip(", ") or re.match(r"\[.*\w.*\]", entry.value):
            groups[entry.subject, "listed", str(entry.line)] = len(re.findall(r"[^,]*\w[^,]*", entry.value))
    is_telling = {key: size > 1 or key[1] in ("items", "listed") for key, size in groups.items() if size}
    sizes = {key: groups[key] for key, telling in is_telling.items() if telling}
    named = {size for key, size in sizes.items() if meanings(key[0]) & counted and key[1] != "same value"}
    # "Three control-plane nodes" are those of the cited nodes that have `type: controlplane`.
    alike = {size for key, size in groups.items() if key[1] == "same value" and _is_named(key[0], counted)}
    return named and named | alike, {size for key, size in sizes.items() if key[1] != "same value"} | alike


def _is_named(value: str, counted: frozenset[str]) -> bool:
    return value.isalnum() and any(each in value.lower() for each in counted)


def _quantity(dimension: str, amount: float) -> Quantity:
    return Quantity(amount, ((dimension, amount),) if dimension else ())
