"""Turns a target's rendered differences into the redacted changes that a review lists."""

from collections.abc import Iterator

from mergeops.apps.comparison import TargetChange
from mergeops.apps.fields import spell
from mergeops.apps.shown_change import shown_change
from mergeops.apps.trace import Tracer
from mergeops.review.result import Change, ChangedField
from mergeops.secrets.redactor import Redactor

# Beyond this many changed fields in a target, only findings are traced to their lines.
MAX_TRACED_FIELDS = 500


def changes_in(target: TargetChange, tracer: Tracer, redactor: Redactor) -> Iterator[Change]:
    is_traced = sum(len(each.fields) for each in target.changes) <= MAX_TRACED_FIELDS
    for change in target.changes:
        resource, fields = change.resource, []
        for each in change.fields:
            before, after = shown_change(resource, each.steps, each.before, each.after, redactor)
            cause = tracer.cause(change, each.steps) if is_traced else None
            source = cause and f"{cause.path}:{cause.line}"
            fields.append(
                ChangedField(path=redactor.text(spell(each.steps)), before=before, after=after, source=source)
            )
        yield Change(
            app=target.target.app,
            environment=target.target.environment,
            cluster=target.target.cluster,
            kind=resource.kind,
            namespace=resource.namespace,
            name=resource.name,
            change=change.kind,
            fields=fields,
        )
