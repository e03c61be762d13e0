"""Arranges findings and gaps for people. What is said of many lines, or of many targets, is told once."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import TypeVar

from mergeops.core.environments import production_first
from mergeops.core.severity import rank
from mergeops.report.reach import AppSite, in_few_words, in_order
from mergeops.review.result import Finding, NotReviewed, Review

# Up to this many that are alike are still told one by one.
MAX_REPEATS = 3
MAX_LISTED = 50
MAX_FINDING_CHARS = 16_000
MAX_GAP_CHARS = 8_000
# About what a link, a severity and a rule's name add to a finding.
LINK_CHARS = 170

T = TypeVar("T")


@dataclass(frozen=True)
class FindingGroup:
    """A finding, and the same one on other lines."""

    first: Finding
    others: list[Finding]

    @property
    def reach(self) -> list[str]:
        return in_few_words(label for each in (self.first, *self.others) for label in each.targets)


@dataclass(frozen=True)
class GapGroup:
    """A file that was not fully reviewed, and the number of other apps that give the same reason for it."""

    first: NotReviewed
    others: int


@dataclass(frozen=True)
class FittedFindings:
    shown: list[FindingGroup]
    unshown: int
    gaps: list[GapGroup]
    unshown_gaps: int


def fitted_findings(review: Review) -> FittedFindings:
    """As many findings and gaps as leave room in a comment for the changes."""
    findings, gaps = finding_groups(review.findings), gap_groups(review)
    shown = _within(MAX_FINDING_CHARS, findings, _finding_size)
    shown_gaps = _within(MAX_GAP_CHARS, gaps, lambda each: len(each.first.path) + len(each.first.reason[:600]))
    unshown = sum(1 + len(each.others) for each in findings[len(shown) :])
    return FittedFindings(shown, unshown, shown_gaps, len(gaps) - len(shown_gaps))


def finding_groups(findings: Sequence[Finding]) -> list[FindingGroup]:
    """The most severe first, and among equals those in production."""
    ordered = sorted(findings, key=lambda each: (-rank(each.severity), production_first(_first_place(each).site)))
    return [FindingGroup(first, others) for first, *others in _grouped((_essence(each), each) for each in ordered)]


def gap_groups(review: Review) -> list[GapGroup]:
    apps = {each.app for each in review.changes}
    apps |= {AppSite.of(label).app for each in review.findings for label in each.targets}

    def essence(gap: NotReviewed) -> Hashable:
        return gap.path, tuple(word for word in re.findall(r"[\w-]+", gap.reason) if word not in apps)

    groups = _grouped((essence(each), each) for each in review.not_reviewed)
    return [GapGroup(first, len(others)) for first, *others in groups]


def _within(room: int, items: Sequence[T], size_of: Callable[[T], int]) -> list[T]:
    """The leading items that start within `room` characters, so always the first."""
    used_before = accumulate(map(size_of, items), initial=0)
    return [item for item, used in zip(items[:MAX_LISTED], used_before, strict=False) if used < room]


def _finding_size(group: FindingGroup) -> int:
    links = (LINK_CHARS + 2 * len(each.path) for each in (group.first, *group.others[:1]))
    return sum(links) + len(group.first.message) + sum(map(len, group.reach))


def _first_place(finding: Finding) -> AppSite:
    return next(iter(in_order(map(AppSite.of, finding.targets))), AppSite("", ""))


def _essence(finding: Finding) -> Hashable:
    said = tuple(map(_first_place(finding).without_own_names, (finding.message, *finding.also)))
    return finding.rule, finding.severity, finding.by, finding.supplied, said


def _grouped(items: Iterable[tuple[Hashable, T]]) -> list[list[T]]:
    """Each group stands where its first member did."""
    keyed = list(items)
    counts = Counter(key for key, _ in keyed)
    groups: dict[Hashable, list[T]] = {}
    for position, (key, item) in enumerate(keyed):
        groups.setdefault(key if counts[key] > MAX_REPEATS else position, []).append(item)
    return list(groups.values())
