"""Sets waived findings aside, and folds the rest so that one cause gives one finding."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from fnmatch import fnmatchcase

from mergeops.apps.catalog.config_use import waiver_reaches
from mergeops.apps.own_names import with_placeholders
from mergeops.apps.targets import Target
from mergeops.contracts.rule import Violation
from mergeops.core.environments import Environments, production_first
from mergeops.core.severity import rank
from mergeops.repo.config import Waiver
from mergeops.review.result import Finding

MAX_ALSO = 10


@dataclass(frozen=True)
class Hit:
    """One rule's finding in one target."""

    finding: Finding
    target: Target
    cause: Hashable
    """Equal for hits that the same edit causes."""
    violation: Violation | None = None
    """What the rule said, if the hit comes from the engine."""


def waiver_for(hit: Hit, waivers: Sequence[Waiver], environments: Environments, today: date) -> Waiver | None:
    finding, target = hit.finding, hit.target

    def covers(waiver: Waiver) -> bool:
        pairs = ((finding.rule, waiver.rule), (finding.resource, waiver.resource), (finding.path, waiver.path))
        # A Terraform address has brackets, which a pattern would read as a set of characters.
        matches = all(value == pattern or fnmatchcase(value, pattern) for value, pattern in pairs)
        is_current = not waiver.expires or today <= waiver.expires
        return matches and is_current and waiver_reaches(waiver, target, environments)

    return next(filter(covers, waivers), None)


def fold(hits: Iterable[Hit]) -> list[Finding]:
    """The most severe first."""
    by_cause: dict[Hashable, list[Hit]] = {}
    for hit in sorted(hits, key=lambda each: (-rank(each.finding.severity), production_first(each.target.environment))):
        by_cause.setdefault(hit.cause, []).append(hit)
    folded = []
    for first, *rest in by_cause.values():
        others = _distinct_messages([first, *rest])[1:]
        also = others if len(others) <= MAX_ALSO else [*others[:MAX_ALSO], f"And {len(others) - MAX_ALSO} more."]
        targets = sorted({hit.target.label for hit in (first, *rest)})
        folded.append(first.finding.model_copy(update={"also": also, "targets": targets}))
    return sorted(folded, key=lambda each: (-rank(each.severity), each.path, each.line))


def _distinct_messages(hits: Sequence[Hit]) -> list[str]:
    """If they are too many to list, those that differ only by their target's names count as one."""
    messages = list(dict.fromkeys(hit.finding.message for hit in hits))
    if len(messages) <= 1 + MAX_ALSO:
        return messages
    found: dict[str, str] = {}
    for hit in hits:
        target, message = hit.target, hit.finding.message
        names = {"app": target.app, "environment": target.environment, "namespace": target.namespace}
        found.setdefault(with_placeholders(message, **names, cluster=target.cluster), message)
    return list(dict.fromkeys(found.values()))
