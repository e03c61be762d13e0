"""The values that a history follows, at one commit, and how two such states differ."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mergeops.answers.fields import Field
from mergeops.answers.files import as_word
from mergeops.apps.documents import plain_scalar
from mergeops.apps.source_lines import as_written
from mergeops.core.caching import cached_property


@dataclass(frozen=True, eq=False)
class Entry:
    """A field as it was rendered, with the edits that lead from there to an older value."""

    field: Field
    edits: tuple[tuple[str, str], ...] = ()

    @property
    def name(self) -> tuple[str, str]:
        return self.field.what, self.field.where

    @cached_property
    def text(self) -> str:
        """With any secret in it."""
        return as_written(self._edited(self.field.value))

    @property
    def shown(self) -> Any:
        return self._edited(self.field.shown)

    def before(self, new: str, old: str) -> "Entry | None":
        """What it was while its line had the old value. None if the two values do not tell."""
        if not isinstance(self.field.value, str | int | float):
            return None
        if as_word(new).search(self.text):
            return replace(self, edits=(*self.edits, (new, old)))
        start, found, end = new.partition(self.text)
        if found and old.startswith(start) and old.endswith(end):
            return replace(self, edits=(*self.edits, (self.text, old.removeprefix(start).removesuffix(end))))
        return None

    def _edited(self, value: Any) -> Any:
        for new, old in self.edits:
            text = as_word(new).sub(old.replace("\\", r"\\"), as_written(value))
            value = text if isinstance(value, str) else plain_scalar(text)
        return value


State = Sequence[Entry]


def are_same(one: State, other: State) -> bool:
    return {(each.name, each.text) for each in one} == {(each.name, each.text) for each in other}


def differences(before: State, after: State) -> Iterator[tuple[Entry | None, Entry | None]]:
    """A field that only moved to another resource has not changed, nor has a version that one more container runs."""
    old, new = ({(each.name, each.text): each for each in side} for side in (before, after))
    removed, added = ([side[key] for key in side if key not in other] for side, other in ((old, new), (new, old)))
    ways_to_pair: list[Callable[[Entry, Entry], bool]] = [
        lambda was, now: was.name == now.name,
        lambda was, now: (was.field.what, was.text) == (now.field.what, now.text),
        lambda was, now: was.field.what == now.field.what and len(before) == len(after) == 1,
    ]
    for is_match in ways_to_pair:
        for now in list(added):
            if was := next((each for each in removed if is_match(each, now)), None):
                removed.remove(was)
                added.remove(now)
                yield from [(was, now)] if was.text != now.text else []
    yield from ((None, each) for each in added if not _is_run_in(before, each))
    yield from ((each, None) for each in removed if not _is_run_in(after, each))


def _is_run_in(state: State, entry: Entry) -> bool:
    return entry.field.is_version and any(each.text == entry.text for each in state)
