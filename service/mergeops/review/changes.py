"""Turns a target's rendered differences into the redacted changes that a review lists."""

from collections.abc import Iterator

from mergeops.apps.comparison import TargetChange
from mergeops.apps.diff import FieldChange, ResourceChange
from mergeops.apps.fields import spell
from mergeops.apps.render.rendered import SHAPE_ERRORS
from mergeops.apps.shown_change import shortened, shown_body, shown_diff, shown_in_place, shown_order
from mergeops.apps.trace import Tracer
from mergeops.contracts.rule import Transition
from mergeops.core.resources import Resource
from mergeops.review.engine import new_violations
from mergeops.review.restarts import only_restarts_pods, renamed_by_hash
from mergeops.review.result import Change, ChangedField
from mergeops.secrets.redactor import Redactor

# Beyond this many changed fields in a target, only findings are traced to their lines.
MAX_TRACED_FIELDS = 500
SECRET_RULE = "secrets/clear-text"


def changes_in(target: TargetChange, tracer: Tracer, redactor: Redactor) -> Iterator[Change]:
    is_traced = sum(len(each.fields) for each in target.changes) <= MAX_TRACED_FIELDS
    renames = renamed_by_hash(target.changes)
    for change in target.changes:
        resource, fields = change.resource, []
        for each in change.fields:
            field = changed_field(change, each, redactor)
            if only_restarts_pods(resource, each, renames):
                field.meaning = "restart"
            if is_traced:
                cause = tracer.cause_of_reorder(change, each) if each.is_reorder else tracer.cause(change, each.steps)
                field.source = f"{cause.path}:{cause.line}"
            fields.append(field)
        yield Change(
            app=target.target.app,
            environment=target.target.environment,
            cluster=target.target.cluster,
            kind=resource.kind,
            namespace=resource.namespace,
            name=resource.name,
            change=change.kind,
            fields=fields,
            body=added_body(resource, redactor) if change.kind == "added" else None,
        )


def added_body(resource: Resource, redactor: Redactor) -> str | None:
    """Show a new resource, without any value that a rule would report as a secret."""
    try:
        violations = list(new_violations(Transition(None, resource, False, [], [resource])))
    except SHAPE_ERRORS:
        return None  # What the rules cannot read is not known to be free of secrets.
    return shown_body(resource, redactor, [each.field for each in violations if each.rule == SECRET_RULE])


def changed_field(change: ResourceChange, field: FieldChange, redactor: Redactor) -> ChangedField:
    """Redact one field of a modified resource. It is not traced to its line."""
    path = redactor.text(spell(field.steps))
    if field.is_reorder:
        old_order, new_order = shown_order(change.resource, field, redactor)
        diff = shown_diff(old_order, new_order, old_order, new_order)
        return ChangedField(path=path, before=old_order, after=new_order, meaning="order", diff=diff)

    was = shown_in_place(change.before or change.resource, field.old_steps, field.before, redactor)
    now = shown_in_place(change.resource, field.steps, field.after, redactor)
    before, after = shortened(was, now)
    diff = shown_diff(field.before, field.after, was, now)
    changed = ChangedField(path=path, before=before, after=after, diff=diff, null_side=field.null_side)
    if block := field.block:
        changed.block = redactor.text(spell(block.steps))
        changed.ahead_of = redactor.text(spell((block.ahead_of,))) if block.ahead_of else None
    return changed
