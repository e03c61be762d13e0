"""Warns that deploying a change will overwrite what somebody changed by hand."""

from collections.abc import Iterator
from contextlib import suppress

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.diff import FieldChange
from mergeops.apps.fields import spell, value_at
from mergeops.apps.live.differences import writer_of
from mergeops.apps.live.drift import DesiredObject
from mergeops.apps.live.field_owners import FieldOwner
from mergeops.apps.live.reading import read_all
from mergeops.apps.trace import Tracer
from mergeops.contracts.context import Context
from mergeops.contracts.deployer import deployer_of
from mergeops.contracts.rule import PlacedViolation, warning
from mergeops.core.errors import MergeopsError
from mergeops.core.wording import listed
from mergeops.kube.objects import Object
from mergeops.review.engine import OVERWRITTEN

MAX_READ = 100
MAX_NAMED = 3


def overwritten_edits(
    comparison: Comparison, target: TargetChange, context: Context, tracer: Tracer
) -> Iterator[PlacedViolation]:
    """A deployment writes all of a target's objects, and not only those that change."""
    if not (target.before and target.after and target.changes) or target.is_ahead_of_pin or target.target.is_terraform:
        return
    if not (reader := context.connect()):
        return
    deployer, changes = deployer_of(target.after), target.changes_by_identity
    coming = {each.resource.identity: each for each in deployer.desired(target.after, comparison.head)}
    kept = (each for each in deployer.desired(target.before, comparison.base) if each.resource.identity in coming)
    old = sorted(kept, key=lambda each: each.resource.identity not in changes)[:MAX_READ]
    readings = []
    with suppress(MergeopsError):
        readings = read_all([each.resource for each in old], reader)
    for was, live in zip(old, readings, strict=False):
        now = coming[was.resource.identity]
        if not isinstance(live, dict) or not (lost := list(_lost_edits(was, now, live))):
            continue
        fields, writer = [field for field, _ in lost], max((each for _, each in lost), key=lambda each: each.time)
        by = " at ".join(filter(None, (writer.manager, writer.time)))
        message = (
            f"Deploying this overwrites {listed((f'`{spell(each.steps)}`' for each in fields), MAX_NAMED)} of "
            f"{now.resource.label}, which was changed by hand ({by}). `/mergeops drift` shows the live values."
        )
        change = changes.get(was.resource.identity) or target.changes[0]
        edited = [each.steps for each in change.fields]
        steps = next((each.steps for each in fields if each.steps in edited), edited[0] if edited else ())
        yield PlacedViolation(warning(OVERWRITTEN, (), message), now.resource, tracer.cause(change, steps))


def _lost_edits(was: DesiredObject, now: DesiredObject, live: Object) -> Iterator[tuple[FieldChange, FieldOwner]]:
    """A field that git leaves out stays, and one that the change adopts is not lost."""
    if not (drift := was.drift(live)) or not (remaining := now.drift(live)):
        return
    drifted = {each.old_steps for each in drift.fields}
    for field in (each for each in remaining.fields if each.old_steps in drifted):
        is_written = any(value_at(each.resource.body, field.steps) is not None for each in (was, now))
        if is_written and (writer := writer_of(live, field)) and writer.is_by_hand:
            yield field, writer
