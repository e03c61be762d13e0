"""Folds the symptoms of one cause into it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from mergeops.core.severity import rank
from mergeops.investigate.cause import Cause
from mergeops.investigate.wording import some


@dataclass
class FoldedCause:
    cause: Cause
    symptoms: list[Cause] = field(default_factory=list)

    @property
    def effects(self) -> list[Cause]:
        """Without those that are the cause itself, as a less specific analyser saw it."""
        told = {(each.about, each.part) for each in (self.cause, *self.symptoms) if each.part and not each.effect}
        told.add((self.cause.about, self.cause.part))
        return [each for each in self.symptoms if each.effect and not (each.part and (each.about, each.part) in told)]

    @property
    def message(self) -> str:
        alike = {each.about for each in self.symptoms if each.origin and each.origin == self.cause.origin}
        alike.discard(self.cause.about)
        effects = {each.effect for each in self.effects}
        also = f" The same goes for {some(alike)}." if alike else ""
        return self.cause.message + also + (f" As a result, {some(effects)}." if effects else "")


def fold(causes: Sequence[Cause]) -> list[FoldedCause]:
    """Given in the analysers' order, which is the most specific first. The likeliest root cause comes out first."""
    failing = {each.about for each in causes if each.rule}
    causes = [each for each in causes if each.rule or failing.intersection(each.follows)]
    parents: dict[int, int] = {}

    def root(index: int) -> int:
        while index in parents:
            index = parents[index]
        return index

    first: dict[object, int] = {}
    for index, cause in enumerate(causes):
        keys = [key for key in (cause.part and (cause.about, cause.part), cause.origin) if key]
        if (earliest := min((first.setdefault(key, index) for key in keys), default=index)) != index:
            parents[index] = earliest
    # Mere effects go first, so that in a circle of causes it is never one of them that is left as the root.
    for index, cause in sorted(enumerate(causes), key=lambda each: bool(each[1].rule)):
        for other, explaining in enumerate(causes) if cause.follows and index not in parents else ():
            is_more_specific = explaining.about != cause.about or other < index
            is_as_grave = rank(causes[root(other)].severity) >= rank(cause.severity)
            if explaining.about in cause.follows and is_more_specific and is_as_grave and root(other) != index:
                parents[index] = other
                break

    folded = {index: FoldedCause(cause) for index, cause in enumerate(causes) if index not in parents}
    for index in sorted(parents):
        folded[root(index)].symptoms.append(causes[index])
    return sorted(folded.values(), key=lambda each: (-rank(each.cause.severity), -each.cause.confidence))
