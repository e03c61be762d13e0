"""Notices a namespace that enforces a lower Pod Security level than it did."""

from collections.abc import Iterator

from mergeops.contracts.node import body
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.severity import Severity

ENFORCE = ("metadata", "labels", "pod-security.kubernetes.io/enforce")
STRICTNESS = {"privileged": 0, "baseline": 1, "restricted": 2}


def lowered_level(step: Transition) -> Iterator[Violation]:
    if not step.after or step.after.kind != "Namespace":
        return
    old, new = body(step.before).at(*ENFORCE), body(step.after).at(*ENFORCE)
    severity: Severity
    if STRICTNESS.get(new.text, 0) < STRICTNESS.get(old.text, 0):
        severity = "medium" if new.text == "baseline" else "high"
        level = f"`{new.text}`" if new.text else "the cluster's default"
        message = f"Pod security drops from `{old.text}` to {level}, so pods that were refused are admitted."
    elif new.text == "privileged" and not old.text:
        # Without the label the cluster's default held, which may or may not have been stricter.
        severity, message = "medium", "The namespace admits privileged pods, whatever the cluster's default is."
    else:
        return
    yield Violation("pods/enforcement-lowered", severity, new.path, message, new.text)


RULES = RuleSet(
    "kubernetes",
    {"pods/enforcement-lowered": "A namespace enforces a lower Pod Security level."},
    change=[lowered_level],
)
