"""Runs the rules that a team writes in its config, in CEL, and keeps what a change newly breaks.

A rule about an object as it is also runs on the object before the change, and is silent if that broke it too. A rule
that reads `oldObject`, or no object at all, is about the change itself, so it always counts.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from mergeops.apps.diff import ResourceChange, diff_values
from mergeops.contracts.rule import Violation, warning
from mergeops.core import cel
from mergeops.core.clusters import matches
from mergeops.core.environments import Environments
from mergeops.core.resources import Resource
from mergeops.core.severity import rank
from mergeops.kube.kinds import canonical_kind
from mergeops.kube.quantities import quantity
from mergeops.repo.config import Operation, RepoConfig, TeamRule
from mergeops.review.cel_values import cel_value, fields_read, tests_presence, unknown_values
from mergeops.review.named_fields import field_at, field_meant

OPERATIONS: dict[str, Operation] = {"added": "CREATE", "modified": "UPDATE", "removed": "DELETE"}
STRING_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|//.*""")


class Subject(NamedTuple):
    """One resource's change, and where it happens."""

    change: ResourceChange
    environment: str
    is_production: bool

    @classmethod
    def of(cls, before: Resource | None, after: Resource | None, environment: str, is_production: bool) -> "Subject":
        fields = list(diff_values(before.body, after.body, after)) if before and after else []
        return cls(ResourceChange(before, after, fields), environment, is_production)


class Result(NamedTuple):
    outcome: cel.Outcome
    unknown_field: str | None
    """Set if the outcome rests on a value that is not known yet, and so counts for nothing."""


def team_violations(config: RepoConfig, subjects: Sequence[Subject]) -> list[list[Violation]]:
    """The violations of each subject. They are judged together, since each call starts a process."""
    environments = config.environment_names()
    work = [
        (rule, [(at, _Trial(rule, each)) for at, each in enumerate(subjects) if _applies(rule, each, environments)])
        for rule in config.review.rules
    ]
    work = [(rule, trials) for rule, trials in work if trials]
    batches = [cel.Batch(rule.expression, [each for _, one in trials for each in one.inputs]) for rule, trials in work]
    found: list[list[Violation]] = [[] for _ in subjects]
    for (rule, trials), outcomes in zip(work, map(iter, cel.evaluate(batches, quantity)), strict=True):
        for at, trial in trials:
            if violation := trial.violation(outcomes):
                # What would fail a pull request's check refuses a plan.
                is_refusing = violation.in_plan == "risk" and rank(rule.severity) >= rank(config.review.fail_on)
                found[at].append(replace(violation, in_plan="failure") if is_refusing else violation)
    return found


def _applies(rule: TeamRule, subject: Subject, environments: Environments) -> bool:
    kind = subject.change.resource.kind
    # A ValidatingAdmissionPolicy names `deployments`, and that will do here too.
    plurals = (f"{kind}s", f"{kind}es", re.sub("y$", "ies", kind))
    is_of_kind = any(matches(each, rule.kinds) for each in (kind, *plurals)) or kind in map(canonical_kind, rule.kinds)
    is_there = not rule.environments or any(
        environments.is_meant(each, subject.environment)
        or (subject.is_production and environments.same(each, "production"))
        for each in rule.environments
    )
    return is_of_kind and is_there and OPERATIONS[subject.change.kind] in rule.operations


class _Evaluation:
    """A rule's expression over one pair of objects. It takes one input, or two if it may read an unknown value."""

    def __init__(self, expression: str, subject: Subject, old: Resource | None, new: Resource | None) -> None:
        unknown = {**(unknown_values(old) if _uses(expression, "oldObject") else {}), **unknown_values(new)}
        self._expression, self._hidden = expression, fields_read(expression, unknown.keys())
        self.unknown = [value for path, value in unknown.items() if any(path[: len(at)] == at for at in self._hidden)]
        resource = subject.change.resource
        request = {
            "operation": OPERATIONS[subject.change.kind],
            "kind": {"group": resource.group, "kind": resource.kind},
            "name": resource.name,
            "namespace": resource.namespace or "",
        }
        shared = {"request": request, "environment": subject.environment, "production": subject.is_production}
        self.inputs = [
            shared | {"object": cel_value(new, without), "oldObject": cel_value(old, without)}
            for without in ([set(), self._hidden] if self._hidden else [set()])
        ]

    def result(self, outcomes: Iterator[cel.Outcome]) -> Result:
        outcome, *without_unknown = (next(outcomes) for _ in self.inputs)
        if not self._hidden or outcome.is_over_limit:
            return Result(outcome, None)
        is_certain = without_unknown == [outcome] and not tests_presence(self._expression, self._hidden)
        return Result(outcome, None if is_certain else min(str(path[-1]) for path in self._hidden))


class _Trial:
    """One rule on one change."""

    def __init__(self, rule: TeamRule, subject: Subject) -> None:
        self._rule, self._change = rule, subject.change
        before, after, expression = self._change.before, self._change.after, rule.expression
        self._now = _Evaluation(expression, subject, before, after)
        is_about_state = _uses(expression, "object") and not _uses(expression, "oldObject")
        self._was = _Evaluation(expression, subject, None, before) if before and after and is_about_state else None
        self.inputs = [*self._now.inputs, *(self._was.inputs if self._was else ())]

    def violation(self, outcomes: Iterator[cel.Outcome]) -> Violation | None:
        """Takes one outcome for each of its inputs."""
        rule, change, label = self._rule, self._change, self._change.resource.label
        now, was = self._now.result(outcomes), self._was.result(outcomes) if self._was else None
        if now.outcome.holds and not now.unknown_field:
            return None
        field = field_at(change, rule.field) if rule.field else field_meant(change, rule.expression)
        if now.unknown_field:
            if self._was and was == now and self._was.unknown == self._now.unknown:
                return None
            reason = f"`{now.unknown_field}` is not known until it is deployed"
            return warning(rule.rule_id, field, f"The rule {rule.id} cannot judge {label}: {reason}.")
        if now.outcome.holds is False:
            return None if was == now else Violation(rule.rule_id, rule.severity, field, f"{label}: {rule.message}")
        message = f"The rule {rule.id} could not be evaluated for {label}: {now.outcome.problem}."
        absent = "oldObject" if not change.before else None if change.after else "object"
        if absent and _uses(rule.expression, absent):
            message += f" `{absent}` is null here: test for that, or set the rule's `operations`."
        if was == now and not now.outcome.is_over_limit:
            return warning(rule.rule_id, field, f"{message} That was so before this change too.")
        return Violation(rule.rule_id, rule.severity, field, f"{message} So it counts as broken: {rule.message}")


def _uses(expression: str, variable: str) -> bool:
    return bool(re.search(rf"(?<![\w.?]){variable}\b", STRING_OR_COMMENT.sub("", expression)))
