"""Works out which item of a new list is which item of the old one, where items have no merge key."""

from collections.abc import Iterator, Sequence
from typing import Any

from mergeops.apps.alignment import Stretch, differing_stretches
from mergeops.core.resources import leaves

# Beyond this many candidate pairs, edited items are paired by position and not by likeness.
MAX_COMPARED_PAIRS = 10_000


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
