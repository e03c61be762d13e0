"""Phrases that findings share, and the near misses that they point out."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import NamedTuple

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


class Mismatch(NamedTuple):
    key: str
    wanted: str
    found_key: str | None
    found: str | None

    @property
    def is_slip(self) -> bool:
        return self.found is not None and (self.found == self.wanted or bool(near_miss(self.wanted, [self.found])))

    @property
    def better(self) -> str | None:
        return self.found if self.found_key == self.key else None

    def __str__(self) -> str:
        return f"{self.found_key}={self.found}" if self.found_key else f"no label {self.key}"


def mismatches(selector: Mapping[str, str], labels: Mapping[str, str]) -> list[Mismatch]:
    def mismatch(key: str, wanted: str) -> Mismatch:
        alike = (
            each
            for each, value in labels.items()
            if value == wanted and each not in selector and value not in ("true", "")
        )
        found_key = key if key in labels else near_miss(key, labels.keys() - selector.keys()) or next(alike, None)
        return Mismatch(key, wanted, found_key, labels[found_key] if found_key else None)

    return [mismatch(key, wanted) for key, wanted in selector.items() if labels.get(key) != wanted]
