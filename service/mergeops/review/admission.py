"""Turns what a cluster said in a dry run into findings, and into notes on what it did not judge."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from mergeops.apps.comparison import TargetChange
from mergeops.apps.diff import ResourceChange
from mergeops.apps.fields import Selector, Steps, path_in
from mergeops.contracts.admission import ObjectVerdict
from mergeops.contracts.node import Node
from mergeops.contracts.rule import Violation, failure, warning
from mergeops.core.resources import FieldPath, leaves
from mergeops.review.engine import ADMISSION_REJECTED, ADMISSION_WARNING

MAX_NAMED = 8
# As in `spec.containers[0].image`, `.spec.containers[name="api"].image` and `/spec/containers/0/image`.
NAMED_PATH = re.compile(r"\b(?:spec|metadata|data|rules|subjects|roleRef)(?:[./][\w-]+|\[[^\]\s]+\])+")
STEP = re.compile(r'\[(\w+)="?([^\]",]*)[^\]]*\]|\[([^\]]+)\]|([\w-]+)')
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
            yield change, failure(ADMISSION_REJECTED, field_meant(change, reason), message)
        for text in each.verdict.warnings:
            message = f"The cluster {each.cluster} warns about {label}: {text}"
            yield change, warning(ADMISSION_WARNING, field_meant(change, text), message)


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


def field_meant(change: ResourceChange, message: str) -> FieldPath:
    """The field that a message names, or else the changed one that it says most about. Empty if there is none."""
    body = change.resource.body
    if change.kind == "modified":
        fields = [(_path_of(body, each.steps), each.after) for each in change.fields]
    else:
        fields = [(path, value) for path, value in leaves(body) if path != ("metadata", "name")]
    complaint = OPENING.sub("", message)

    named = [_path_of(body, _parse_path(each)) for each in NAMED_PATH.findall(complaint)]
    # Of several complaints, the change's own is about a field that it touches.
    touched = (path for path in named if any(each[: len(path)] == path for each, _ in fields))
    if path := next(touched, None) or next((each for each in named if path_in(body, each) == each), None):
        return path

    def is_mentioned(text: str) -> bool:
        return bool(text and re.search(rf"(?<![\w-]){re.escape(text)}(?![\w-])", complaint, re.IGNORECASE))

    def score(field: tuple[FieldPath, object]) -> int:
        path, value = field
        *parents, key = ["", *(step for step in path if isinstance(step, str))]
        return 3 * is_mentioned(key) + 2 * is_mentioned(Node(value).text) + sum(map(is_mentioned, parents[-2:]))

    best = max(fields, key=score, default=None)
    return best[0] if best and score(best) else ()


def _parse_path(text: str) -> Steps:
    steps: list[str | int | Selector] = []
    for key, value, bracketed, word in STEP.findall(text):
        step = bracketed or word
        steps.append(Selector(key, _number_or_text(value)) if key else _number_or_text(step))
    return tuple(steps)


def _number_or_text(text: str) -> int | str:
    return int(text) if text.isdecimal() and len(text) < 10 else text


def _path_of(body: object, steps: Steps) -> FieldPath:
    """As far as the body has it, and then the keys that it lacks."""
    found = path_in(body, steps)
    missing = steps[len(found) :]
    return (*found, *(each for each in missing if isinstance(each, str)))
