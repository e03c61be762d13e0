"""Sorts every changed file into reviewed, not reviewed, or ignored."""

import posixpath
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.review.coverage.consumers import Consumers
from mergeops.review.coverage.files import UnreadFiles
from mergeops.review.result import NotReviewed


@dataclass(frozen=True)
class Account:
    reviewed: list[str]
    not_reviewed: list[NotReviewed]
    ignored: list[str]


def account_for(
    comparison: Comparison,
    gaps: Iterable[NotReviewed],
    with_findings: Collection[str] = (),
    planned: Collection[TargetChange] = (),
    described: Collection[NotReviewed] = (),
) -> Account:
    """`gaps` are those of the rendered targets. A file with a finding is never ignored.

    For the `planned` targets, a supplied plan shows what the change does. `described` are files that cannot be
    reviewed, and of which more is known than any other reason would say.
    """
    base, head = comparison.base, comparison.head
    unread = {each: UnreadFiles(each) for each in (base, head)}
    read = {each: each.claimed.union(*(target.defined_by for target in each.targets)) for each in (base, head)}
    rendered = {path for target in comparison.targets for path in target.paths}
    unseen, ignored = [*gaps, *Consumers(comparison, planned).unknown()], []

    for path in comparison.paths:
        catalog = head if path in head.tree.files or path in head.tree.submodules else base
        is_declaring = path in read[catalog] and path not in catalog.claimed
        if path in read[catalog] and (path in rendered or is_declaring):
            rendered.add(path)
        elif found := unread[catalog].explain(path):
            was_reviewable = catalog is head and path in base.claimed and path not in head.orphans.reasons
            environment = catalog.places.environment_of(posixpath.dirname(path))
            unseen.append(
                NotReviewed(
                    path=path,
                    reason=found.reason,
                    environments=[environment] if environment else [],
                    deploys=found.deploys,
                    is_new=was_reviewable and found.deploys,
                )
            )
        elif path not in rendered and path in with_findings:
            unseen.append(NotReviewed(path=path, reason="It was only searched for secrets.", deploys=False))
        elif path not in rendered:
            ignored.append(path)
    known = {each.path for each in described}
    unseen = [each for each in unseen if each.path not in known or each.is_new]
    ignored = [path for path in ignored if path not in known]
    merged = _merged([*unseen, *described])
    return Account(sorted(rendered - {each.path for each in merged}), merged, ignored)


def _merged(unseen: Iterable[NotReviewed]) -> list[NotReviewed]:
    """One entry for each file and reason, however many targets it holds for."""
    groups: dict[tuple[str, str], list[NotReviewed]] = {}
    for each in unseen:
        groups.setdefault((each.path, each.reason), []).append(each)
    merged = []
    for _, group in sorted(groups.items()):
        is_placed = all(each.environments for each in group)
        environments = sorted({name for each in group for name in each.environments}) if is_placed else []
        is_new = any(each.is_new for each in group)
        merged.append(group[0].model_copy(update={"environments": environments, "is_new": is_new}))
    return merged
