"""Lines up two sequences, so that an insertion does not look like a change of everything after it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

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
