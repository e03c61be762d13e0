"""Finds the line that causes a supplied change. Nothing can be rendered again, so it goes by origins and by words."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, Literal

from mergeops.apps.diff import FieldChange, ResourceChange
from mergeops.apps.fields import Steps, path_in, value_at
from mergeops.apps.source_lines import as_written, rows_of
from mergeops.apps.supplied import SuppliedChange, SuppliedTarget
from mergeops.apps.trace import Cause, Edits, Tracer
from mergeops.core.resources import SourceLine, leaves

QUOTED = re.compile(r"""(["'`])(.{3,}?)\1""")
MIN_TELLING_CHARS = 4


class SuppliedTracer(Tracer):
    def __init__(self, edits: Edits, supplied: SuppliedTarget, target: SuppliedChange, likely: Collection[str]) -> None:
        """`likely` are the changed files that are known to be sources of such an input."""
        super().__init__(edits, target)
        self._supplied, self._likely, self._changed = supplied, likely, set(edits.comparison.paths)
        self._changed_lines = {id(cause) for _, cause in self._all}

    def cause(self, change: ResourceChange, steps: Steps = (), *, is_important: bool = False) -> Cause:
        if change.resource.origins:
            return self._from_origins(change, steps) or self._unchanged_origin(change, steps)
        ranked = [cause for _, cause in self._ranked(change, steps)]
        telling = (each for each in ranked if _spells(each, change, steps))
        likely = (each for each in ranked if each.path in self._likely)
        return next(telling, None) or next(likely, None) or self._in_input(change)

    def cause_of_reorder(self, change: ResourceChange, reorder: FieldChange) -> Cause:
        return self.cause(change, reorder.steps)

    def narrowed(self, cause: Cause, clues: Sequence[str]) -> Cause:
        return super().narrowed(cause, clues) if id(cause) in self._changed_lines else cause

    def group_of(self, cause: Cause) -> tuple[str, str, int]:
        """Findings that are placed in the input itself are kept apart by their resources."""
        if id(cause) in self._changed_lines:
            return super().group_of(cause)
        return cause.path, cause.row.text or cause.side, cause.line

    def files_with_evidence(self) -> Iterator[str]:
        """The files in which a changed line spells a value that changes in the input."""
        for change in self._target.changes:
            for steps in [each.steps for each in change.fields] or [()]:
                yield from (each.path for _, each in self._ranked(change, steps) if _spells(each, change, steps))

    def _unchanged_origin(self, change: ResourceChange, steps: Steps) -> Cause:
        """A plan also holds what drifted, or follows from a value that is not in git."""
        resource = change.resource
        assert resource.origins
        if not (lines := resource.origins(path_in(resource.body, steps))):
            return self._in_input(change)
        return _cause_at(lines[0], "base" if not change.after and lines[0].path in self._changed else "head")

    def _in_input(self, change: ResourceChange) -> Cause:
        place = self._supplied.places.get(change.resource.identity, SourceLine(self._supplied.input.path, 1))
        return _cause_at(place, "head", change.resource.label)


def _cause_at(place: SourceLine, side: Literal["head", "base"], text: str = "") -> Cause:
    return Cause(place.path, place.line, side, *rows_of(place.path, [text]))


def _spells(cause: Cause, change: ResourceChange, steps: Steps) -> bool:
    """Whether a line holds the field's value on its side of the change, or a part that the other side lacks."""
    sides = (change.after, change.before) if cause.side == "head" else (change.before, change.after)
    if not (resource := sides[0]):
        return False
    text = cause.row.text
    if not steps:
        return not sides[1] and _has_word(text, resource.name.rpartition(".")[2])
    own, other = (_scalars(value_at(each.body, steps) if each else None) for each in sides)
    key = next((step for step in reversed(steps) if isinstance(step, str)), "")
    has_key = key.replace("_", "").lower() in text.replace("_", "").lower()
    for value in own:
        # A bare `true` or `3` could belong to anything.
        is_telling = has_key or (isinstance(value, str) and len(value) >= MIN_TELLING_CHARS)
        if value not in other and is_telling and _has_word(text, as_written(value)):
            return True
    parts = [found[2] for found in QUOTED.finditer(text)] or [cause.row.value]
    own_texts, other_texts = ([each for each in side if isinstance(each, str)] for side in (own, other))
    return any(
        len(part) > 2 and any(part in each for each in own_texts) and not any(part in each for each in other_texts)
        for part in parts
    )


def _scalars(value: Any) -> list[Any]:
    return [each for _, each in leaves(value) if isinstance(each, str | int | float) and each != ""]


def _has_word(text: str, word: str) -> bool:
    return word in text and bool(re.search(rf"(?<![\w.-]){re.escape(word)}(?![\w.-])", text))
