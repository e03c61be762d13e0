"""Turns what a cluster said in a dry run into findings, and into notes on what it did not judge."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from mergeops.apps.comparison import TargetChange
from mergeops.apps.diff import ResourceChange
from mergeops.contracts.admission import ObjectVerdict
from mergeops.contracts.rule import Violation, failure, warning
from mergeops.core.resources import FieldPath
from mergeops.review.engine import ADMISSION_REJECTED, ADMISSION_WARNING
from mergeops.review.named_fields import field_meant

MAX_NAMED = 8
# The opening of a refusal, which names the object and the policy and says nothing of the fault.
OPENING = re.compile(r"^.*(?:denied (?:the )?request:|is invalid:|is forbidden:|PodSecurity \S+:)")


def admission_violations(
    target: TargetChange, verdicts: Sequence[ObjectVerdict]
) -> Iterator[tuple[ResourceChange, Violation]]:
    for each in verdicts:
        change = target.changes_by_identity.get(each.identity) if each.target == target.target.label else None
        if not change:
            continue
        label, reason = change.resource.label, each.verdict.reason
        if each.verdict.outcome == "rejected":
            message = f"The cluster {each.cluster} rejects {label}: {reason}"
            yield change, failure(ADMISSION_REJECTED, _field_of(change, reason), message)
        for text in each.verdict.warnings:
            message = f"The cluster {each.cluster} warns about {label}: {text}"
            yield change, warning(ADMISSION_WARNING, _field_of(change, text), message)


def admission_notes(verdicts: Sequence[ObjectVerdict]) -> Iterator[str]:
    accepted = Counter(each.cluster for each in verdicts if each.verdict.outcome == "accepted")
    for cluster, number in accepted.items():
        yield f"The cluster {cluster} accepted {number} object{'s' * (number != 1)} in a dry run."
    untried = defaultdict(list)
    for each in verdicts:
        _, kind, _, name = each.identity
        if each.verdict.outcome == "rejected before":
            yield f"The cluster {each.cluster} rejects {kind}/{name} without this change too: {each.verdict.reason}"
        elif each.verdict.outcome == "not tried":
            untried[each.verdict.reason].append(f"{kind}/{name} ({each.target})")
    for reason, names in untried.items():
        more = f" and {len(names) - MAX_NAMED} more" if names[MAX_NAMED:] else ""
        yield f"Not tried in a dry run, because {reason}: {', '.join(names[:MAX_NAMED])}{more}."


def _field_of(change: ResourceChange, message: str) -> FieldPath:
    return field_meant(change, OPENING.sub("", message))
