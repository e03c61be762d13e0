"""Renders the targets of a comparison with one edit taken back, which shows what that edit causes in each."""

from itertools import dropwhile, islice
from typing import NamedTuple

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.render.threads import rendering_threads

MAX_BATCH = 64


class Undoing(NamedTuple):
    """A file without one of its edits."""

    path: str
    content: bytes


class Experiments:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._results: dict[Undoing, dict[TargetChange, Rendered]] = {}

    def result(self, undoing: Undoing, target: TargetChange, *, looks_ahead: bool) -> Rendered:
        """With `looks_ahead`, the next targets are rendered beside this one: the more have asked, the more of them."""
        results = self._results.setdefault(undoing, {})
        if target not in results:
            later = islice(dropwhile(lambda each: each is not target, self._comparison.targets), 1, None)
            readers = (each for each in later if each.after and undoing.path in each.paths and each not in results)
            batch = [target, *islice(readers, min(len(results) // 2, MAX_BATCH) if looks_ahead else 0)]
            with rendering_threads() as pool:
                results.update(zip(batch, pool.map(lambda each: self._rendered(undoing, each), batch), strict=True))
        return results[target]

    def _rendered(self, undoing: Undoing, target: TargetChange) -> Rendered:
        return self._comparison.head.rendered_with(target.target, {undoing.path: undoing.content})
