"""Judges each rendered change, and pins what it finds to the line that causes it."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.diff import ResourceChange, diff_values
from mergeops.apps.fields import Steps, path_in, steps_to, value_at
from mergeops.apps.source_lines import as_written
from mergeops.apps.trace import Cause, Tracer
from mergeops.contracts.context import Context
from mergeops.contracts.rule import PlacedViolation, TargetRule, Transition, Violation
from mergeops.core.resources import FieldPath, dig
from mergeops.registry import integrations
from mergeops.review.contexts import ContextViolation, ObjectChange, object_changes, values_changes
from mergeops.review.engine import BROKEN_RENDER, context_violations, new_violations
from mergeops.review.findings import Hit
from mergeops.review.migration import Migration
from mergeops.review.references.rule import generated_declaration_violations, reference_violations
from mergeops.review.result import Finding
from mergeops.secrets.redactor import Redactor


def hits_in(
    comparison: Comparison,
    target: TargetChange,
    context: Context,
    tracer: Tracer,
    redactor: Redactor,
    by_policy: Sequence[tuple[ResourceChange, Violation]] = (),
    by_cluster: Iterable[PlacedViolation] = (),
) -> Iterator[Hit]:
    """`by_policy` is what the team's own rules and the cluster's admission have found.

    `by_cluster` is what the live objects show.
    """

    def hit(placed: PlacedViolation, group: Hashable = None, suggestion: str | None = None) -> Hit:
        violation, resource, cause = placed
        violation = replace(violation, message=redactor.text(violation.message))
        finding = Finding(
            rule=violation.rule,
            severity=violation.severity,
            path=cause.path,
            line=cause.line,
            side=cause.side,
            resource=resource.label,
            message=violation.message,
            suggestion=suggestion,
        )
        return Hit(finding, target.target, group or tracer.group_of(cause), violation)

    if target.is_broken:
        yield _broken(target, tracer, redactor)
    for change, violation in by_policy:
        cause = tracer.cause(change, _blamed_steps(change, violation.field), is_important=True)
        # These are never folded behind another rule's finding on the same line.
        yield hit(PlacedViolation(violation, change.resource, cause), (violation.rule, *tracer.group_of(cause)))
    for change, violation in _own_violations(comparison, target, context):
        steps = _blamed_steps(change, violation.field)
        cause = tracer.narrowed(tracer.cause(change, steps, is_important=True), _clues(change, steps, violation))
        if violation.inner_field and change.after and change.after.origins:
            cause = tracer.first_added(change.after.origins((*violation.field, *violation.inner_field))) or cause
        suggestion = _suggestion(change, steps, violation, cause, redactor)
        yield hit(PlacedViolation(violation, change.resource, cause), suggestion=suggestion)
    for violation, resource, (_, after, holder, path), changed_field in _violations_in_context(target, context):
        assert holder
        is_own = resource is after
        steps = _blamed_steps(holder, (*path, *(violation.field if is_own else changed_field)))
        cause = tracer.cause(holder, steps, is_important=True)
        suggestion = _suggestion(holder, steps, violation, cause, redactor) if is_own else None
        yield hit(PlacedViolation(violation, resource, cause), suggestion=suggestion)
    for violation, resource in generated_declaration_violations(context):
        cause = tracer.mentioning(str(dig(resource.body, *violation.field))) or tracer.nearest(None, None)
        yield hit(PlacedViolation(violation, resource, cause))
    for placed in (*_target_violations(comparison, target, tracer), *by_cluster):
        yield hit(placed, (placed.violation.rule, placed.cause.path, placed.cause.side, placed.cause.line))


def team_violations_in(
    comparison: Comparison, targets: Sequence[TargetChange]
) -> dict[TargetChange, list[tuple[ResourceChange, Violation]]]:
    """What the config's own rules find in each target, also in the objects that its other resources hold."""
    found: dict[TargetChange, list[tuple[ResourceChange, Violation]]] = {each: [] for each in targets}
    if not comparison.base.config.review.rules:
        return found
    from mergeops.review.team_rules import Subject, team_violations

    changes: list[tuple[TargetChange, ObjectChange]] = []
    for target in targets:
        own = (each for each, _ in _judged_changes(comparison, target) if each.fields or each.kind != "modified")
        changes += [(target, ObjectChange(each.before, each.after, each)) for each in own]
        changes += [(target, each) for each in object_changes(target) if each.path]
    is_production = comparison.head.environments.is_production
    subjects = [
        Subject.of(each.before, each.after, target.target.environment, is_production(target.target.environment))
        for target, each in changes
    ]
    for (target, change), violations in zip(changes, team_violations(comparison.base.config, subjects), strict=True):
        assert change.holder
        found[target] += [(change.holder, replace(each, field=(*change.path, *each.field))) for each in violations]
    return found


def _own_violations(
    comparison: Comparison, target: TargetChange, context: Context
) -> Iterator[tuple[ResourceChange, Violation]]:
    is_production = comparison.head.environments.is_production(target.target.environment)
    migration = Migration(target.changes)
    for change, heir in _judged_changes(comparison, target):
        sides = (target.old_resources, target.now.resources)
        transition = Transition(change.before, change.after, is_production, *sides, context=context)
        if change.before and not change.after:
            transition = replace(transition, fate=target.fate_of(change.before), heir=heir)
        yield from ((change, each) for each in migration.judged(change, new_violations(transition)))


def _violations_in_context(target: TargetChange, context: Context) -> Iterator[ContextViolation]:
    changes = list(object_changes(target))
    yield from context_violations(changes, context)
    # Where a side did not render, what it provides is not known.
    if not target.was.error and not target.now.error:
        yield from reference_violations([*changes, *values_changes(target)], context)


def _target_violations(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    """By the rules of the system that delivers the target, and of those whose objects it holds."""
    involved = (
        each
        for each in integrations()
        if target.target.delivery in each.deployers or any(map(each.is_concerned_with, target.now.resources))
    )
    rules: list[TargetRule] = [each.load(rule) for each in involved for rule in each.target_rules]
    return (placed for rule in rules for placed in rule(comparison, target, tracer))


def _judged_changes(comparison: Comparison, target: TargetChange) -> Iterator[tuple[ResourceChange, str | None]]:
    """Each change. An object that is deleted on its way to another owner comes with the name of that owner.

    One that goes from one target to another in the same place is not new, and is lost only if the first prunes it.
    """
    for change in target.changes:
        if change.kind == "modified" or change.resource.family == "terraform":
            yield change, None
            continue
        others = [
            (other, each)
            for other, each in comparison.changes_to(change.resource.identity)
            if other is not target and each.kind != change.kind and comparison.same_place(target.target, other.target)
        ]
        heir = next((other for other, each in others if each.kind == "added"), None)
        before = next((each.before for _, each in others if each.kind == "removed"), None)
        if change.after and before:
            fields = list(diff_values(before.body, change.after.body, change.after))
            yield ResourceChange(before, change.after, fields), None
        elif change.after or not heir:
            yield change, None
        elif target.fate_of(change.resource).outcome == "deleted":
            yield change, heir.target.label
    for resource in target.reinstalled:
        if target.fate_of(resource).outcome == "deleted":
            yield ResourceChange(resource, None, []), "the new HelmRelease"


def _blamed_steps(change: ResourceChange, field: FieldPath) -> Steps:
    """The changed field that brings about a violation in a field. With none, it is the resource's coming or going."""
    steps = steps_to(change.resource.body, field)
    if change.kind != "modified":
        # Whatever a new resource lacks has one cause: the resource.
        return steps if value_at(change.resource.body, steps) is not None else ()
    assert change.after and change.before
    if len(path_in(change.after.body, steps)) < len(steps) and value_at(change.before.body, steps) is None:
        # It is missing from a part that is new, such as a container, so blame that part.
        steps = steps[: len(path_in(change.before.body, steps)) + 1]

    def shared_steps(other: Steps) -> int:
        return next(
            (n for n, (a, b) in enumerate(zip(steps, other, strict=False)) if a != b), min(len(steps), len(other))
        )

    if any(each.steps == steps for each in change.fields) or not change.fields:
        return steps
    return max((each.steps for each in change.fields), key=lambda each: (shared_steps(each), each[-1:] == steps[-1:]))


def _clues(change: ResourceChange, steps: Steps, violation: Violation) -> list[str]:
    """In a field of many lines, what the message quotes tells which line is meant."""
    value = value_at(change.resource.body, steps)
    has_many_lines = isinstance(value, list) or (isinstance(value, str) and "\n" in value)
    quoted = re.findall(r"`([^`]+)`", violation.message) if has_many_lines else []
    return [each for each in quoted if len(each) > 2 and each in str(value)]


def _suggestion(
    change: ResourceChange, steps: Steps, violation: Violation, cause: Cause, redactor: Redactor
) -> str | None:
    """Only where the line plainly is the field: the same key, with the same value."""
    row = cause.row
    if cause.side != "head" or violation.field[-1:] != (row.line.key,) or redactor.text(row.text) != row.text:
        return None
    if violation.fixed_key:
        return row.text.replace(row.line.key, violation.fixed_key, 1)
    if not violation.fix or row.value != as_written(value_at(change.resource.body, steps)):
        return None
    is_quoted = row.line.value.startswith(("'", '"'))
    return row.with_value(row.value, violation.fix.strip('"') if is_quoted else violation.fix)


def _broken(target: TargetChange, tracer: Tracer, redactor: Redactor) -> Hit:
    error = target.now.error or ""
    named = next((path for path in target.paths if path in error), None)
    line = re.search(rf"{re.escape(named)}:(?: line )?(\d+)|\bline (\d+)", error) if named else None
    cause = tracer.nearest(named, int(line[1] or line[2]) if line else None)
    verb = "no longer renders" if target.before else "does not render"
    finding = Finding(
        rule=BROKEN_RENDER,
        severity="high",
        path=cause.path,
        line=cause.line,
        side=cause.side,
        resource=target.target.app,
        message=f"{target.target.app} {verb}. {redactor.text(error)}",
    )
    return Hit(finding, target.target, tracer.group_of(cause))
