"""Lines up two sequences, so that an insertion does not look like a change of everything after it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from mergeops.core.resources import leaves

# Beyond this many candidate pairs, edited items are paired by position and not by likeness.
MAX_COMPARED_PAIRS = 10_000

# difflib is quadratic, and loses its way in long sequences that repeat themselves. Those are split first.
MAX_UNSPLIT = 200
# The more a sequence repeats itself, the longer a run must be to occur only once.
RUN_LENGTHS = (4, 32)
# A longer part in which nothing is sure to correspond counts as replaced.
MAX_COMPARED = 3000


class Stretch(NamedTuple):
    """Indexes of the old sequence that give way to indexes of the new one. Either range may be empty."""

    old: range
    new: range


def differing_stretches(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[Stretch]:
    """Yield where the sequences differ, from first to last. Everything between is equal."""
    return _stretches(old, new, Stretch(range(len(old)), range(len(new))), RUN_LENGTHS)


def _stretches(
    old: Sequence[Hashable], new: Sequence[Hashable], part: Stretch, run_lengths: tuple[int, ...]
) -> Iterator[Stretch]:
    was, now = part
    while was and now and old[was[0]] == new[now[0]]:
        was, now = was[1:], now[1:]
    while was and now and old[was[-1]] == new[now[-1]]:
        was, now = was[:-1], now[:-1]
    old_part, new_part = old[was.start : was.stop], new[now.start : now.stop]

    if run_lengths and max(len(was), len(now)) > MAX_UNSPLIT:
        old_at, new_at = 0, 0
        for old_anchor, new_anchor in (*_anchors(old_part, new_part, run_lengths[0]), (len(was), len(now))):
            if (old_at, new_at) != (old_anchor, new_anchor):
                between = Stretch(was[old_at:old_anchor], now[new_at:new_anchor])
                yield from _stretches(old, new, between, run_lengths[1:])
            old_at, new_at = old_anchor + 1, new_anchor + 1
    elif min(len(was), len(now)) > MAX_COMPARED:
        yield Stretch(was, now)
    else:
        for tag, old_from, old_to, new_from, new_to in SequenceMatcher(None, old_part, new_part).get_opcodes():
            if tag != "equal":
                yield Stretch(was[old_from:old_to], now[new_from:new_to])


def _anchors(old: Sequence[Hashable], new: Sequence[Hashable], run_length: int) -> list[tuple[int, int]]:
    """Return places that surely correspond: where a run starts that each side has just once.

    Of those, the longest chain that is in the same order on both sides is kept, as in a patience diff.
    """
    in_old, in_new = _unique_runs(old, run_length), _unique_runs(new, run_length)
    matches = [(index, in_new[run]) for run, index in in_old.items() if run in in_new]
    chain_ends: list[tuple[int, int]] = []
    previous: dict[tuple[int, int], tuple[int, int] | None] = {}
    for match in matches:
        length = bisect_left(chain_ends, match[1], key=lambda each: each[1])
        previous[match] = chain_ends[length - 1] if length else None
        chain_ends[length : length + 1] = [match]

    chain = []
    link = chain_ends[-1] if chain_ends else None
    while link:
        chain.append(link)
        link = previous[link]
    return chain[::-1]


def _unique_runs(items: Sequence[Hashable], length: int) -> dict[Hashable, int]:
    runs = [tuple(items[index : index + length]) for index in range(len(items))]
    counts = Counter(runs)
    return {run: index for index, run in enumerate(runs) if counts[run] == 1}


def paired_items(
    old: Sequence[Any], new: Sequence[Any], old_forms: Sequence[str], new_forms: Sequence[str], *, is_ordered: bool
) -> dict[int, int]:
    """Map the index of each old item that stays, edited or not, to its new index.

    Two items are the same if their forms are equal.
    """
    if is_ordered:
        stretches = list(differing_stretches(old_forms, new_forms))
    else:
        stretches = [Stretch(range(len(old)), range(len(new)))]
    gone = [index for each in stretches for index in each.old]
    added = [index for each in stretches for index in each.new]
    in_place = (sorted(set(range(len(old))) - set(gone)), sorted(set(range(len(new))) - set(added)))
    pairs = dict(zip(*in_place, strict=True))

    gone_by_form: dict[str, list[int]] = {}
    for index in gone:
        gone_by_form.setdefault(old_forms[index], []).append(index)
    for index in added:
        if twins := gone_by_form.get(new_forms[index]):
            pairs[twins.pop(0)] = index

    taken = set(pairs.values())
    for each in stretches:
        old_left = {index: old[index] for index in each.old if index not in pairs}
        new_left = {index: new[index] for index in each.new if index not in taken}
        if len(old_left) <= len(new_left):
            pairs.update(_most_alike(old_left, new_left))
        else:
            pairs.update((was, now) for now, was in _most_alike(new_left, old_left))
    return pairs


def _most_alike(fewer: dict[int, Any], more: dict[int, Any]) -> Iterator[tuple[int, int]]:
    """Pair each of the fewer items with one of the others, without changing their order."""
    if len(fewer) in (0, len(more)) or len(fewer) * len(more) > MAX_COMPARED_PAIRS:
        yield from zip(fewer, more, strict=False)
        return
    contents = {index: set(map(repr, leaves(item))) for index, item in more.items()}
    candidates = list(more)
    for done, (index, item) in enumerate(fewer.items(), 1):
        content = set(map(repr, leaves(item)))
        # Leave a candidate for each item that is still to be paired.
        available = candidates[: len(candidates) - (len(fewer) - done)]
        shared = [len(content & contents[each]) for each in available]
        best = shared.index(max(shared))
        yield index, available[best]
        candidates = candidates[best + 1 :]
