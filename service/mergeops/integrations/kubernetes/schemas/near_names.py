"""Guesses which name was meant by one that does not exist."""

import difflib
from collections.abc import Iterable

MAX_NAME_CHARS = 80


def nearest(typed: str, names: Iterable[str], cutoff: float = 0.75) -> str | None:
    """The likeliest of the names, if any is close. Case, `_` and `-` count for nothing."""
    by_letters = {_letters(name): name for name in names}
    wanted = _letters(typed[:MAX_NAME_CHARS])
    slips = [letters for letters in by_letters if is_slip(wanted, letters)]
    close = difflib.get_close_matches(wanted, slips or by_letters, n=1, cutoff=0 if slips else cutoff)
    return by_letters[close[0]] if close else None


def is_slip(typed: str, name: str) -> bool:
    """Whether the two differ by no more than case, one letter, or two neighbouring letters that are swapped."""
    one, other = typed.lower(), name.lower()
    same = next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
    one, other = one[same:], other[same:]
    is_swap = one[:2] == other[1::-1] and one[2:] == other[2:]
    return is_swap or one[1:] in (other, other[1:]) or one == other[1:]


def _letters(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")
