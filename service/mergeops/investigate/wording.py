"""Phrases that findings share."""

from collections.abc import Iterable
from difflib import get_close_matches

from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.workload import Workload

MAX_NAMED = 5


def who(workload: Workload, container: Container) -> str:
    return f"The {'init ' if container.is_init else ''}container {container.name} of {workload.title}"


def some(things: Iterable[object]) -> str:
    names = sorted(set(map(str, things)))
    if len(names) > MAX_NAMED:
        names = [*names[: MAX_NAMED - 1], f"{len(names) - MAX_NAMED + 1} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:]))) or "none"


def near_miss(wanted: str, known: Iterable[str]) -> str | None:
    """The one that was probably meant. Of two that are as near, neither."""

    def plain(text: str) -> str:
        return "".join(filter(str.isalnum, text.lower()))

    others = {each: plain(each) for each in known if each != wanted}
    # In a short name, two swapped letters are too much for a ratio.
    close = [each for each, text in others.items() if sorted(text) == sorted(plain(wanted))]
    close = close or [each for each, text in others.items() if get_close_matches(plain(wanted), [text], cutoff=0.8)]
    return close[0] if len(close) == 1 else None


def hint(nearest: str | None) -> str:
    return f" The nearest is {nearest}." if nearest else ""


def sentence(text: str | None) -> str:
    """Someone else's message, to end one of ours."""
    return " ".join((text or "no reason was given").split()).rstrip(".") + "."
