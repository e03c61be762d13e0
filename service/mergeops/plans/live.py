"""What a plan's live actions would do, as effects, changes and findings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mergeops.actions.action import LiveAction
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.diff import ResourceChange, diff_values
from mergeops.apps.display import secrets_in, shown
from mergeops.apps.fields import Steps, spell, value_at
from mergeops.apps.render.rendered import as_resources
from mergeops.apps.resources import Resource
from mergeops.core.environments import Environments
from mergeops.plans.effects import Effect, live_effect, why_production
from mergeops.plans.scope import Scope
from mergeops.review.changes import added_body, changed_field
from mergeops.review.judge import new_violations
from mergeops.review.result import Change, ChangedField, Finding
from mergeops.review.rule import Transition
from mergeops.secrets.marker import REDACTED
from mergeops.secrets.redactor import Redactor
from mergeops.systems.cluster import Object
from mergeops.systems.scoped import OutOfScopeError


def live_effects(actions: Sequence[LiveAction], catalog: Catalog, scope: Scope) -> tuple[list[Effect], list[str]]:
    """Also the denials of those that would have to read outside the binding, which are judged from git alone."""
    effects, denials = [], []
    for action in actions:
        try:
            touches = action.touches(catalog, scope.reader_of(action))
        except OutOfScopeError as error:
            denials.append(str(error))
            touches = action.touches(catalog, None)
        effects += [live_effect(each, action.cluster, catalog) for each in touches]
    return effects, denials


def live_findings(effect: Effect, environments: Environments, path: str, redactor: Redactor) -> Iterator[Finding]:
    touch, is_production = effect.touch, bool(why_production(effect, environments))
    for before, after in () if effect.deletes else _sides(touch.before, touch.body, touch.namespace):
        earlier = [before] if before else []
        for each in new_violations(Transition(before, after, is_production, earlier, [after])):
            if each.severity != "low":
                message = redactor.also(secrets_in(earlier)).text(each.message)
                yield Finding(
                    rule=each.rule, severity=each.severity, path=path, line=1, resource=after.label, message=message
                )


def live_change(effect: Effect, redactor: Redactor) -> Change:
    touch = effect.touch
    is_removed = effect.deletes or touch.verb == "evict"
    is_added = touch.verb == "create" or (touch.preview and not touch.preview.before)
    was, now, hidden_changes = touch.preview or (touch.before, touch.body, None)
    sides = list(_sides(was, now, touch.namespace))
    created = sides[0][1] if sides and is_added and not is_removed else None
    return Change(
        app=touch.namespace or touch.name,
        environment=effect.environment,
        cluster=effect.cluster,
        kind=touch.kind,
        namespace=touch.namespace,
        name=touch.name,
        change="removed" if is_removed else "added" if is_added else "modified",
        fields=[
            field for before, after in sides if before for field in _fields(before, after, hidden_changes, redactor)
        ],
        body=added_body(created, redactor.also(secrets_in([created]))) if created else None,
    )


def _sides(was: Object | None, now: Object | None, namespace: str | None) -> Iterator[tuple[Resource | None, Resource]]:
    """None at all if the action does not say what the object will be."""
    for after in as_resources([now], namespace):
        yield next(iter(as_resources([was], namespace)), None), after


def _fields(
    before: Resource, after: Resource, hidden_changes: Iterable[Steps] | None, redactor: Redactor
) -> Iterator[ChangedField]:
    """Redacted first: a diff may part a value from the name that shows it to be a secret."""
    redactor = redactor.also(secrets_in([before]))
    old, new = (replace(side, body=shown(side, (), side.body, redactor)) for side in (before, after))
    change = ResourceChange(old, new, list(diff_values(old.body, new.body, new)))
    for each in change.fields:
        yield changed_field(change, each, redactor)
    if hidden_changes is None:
        # A Secret comes from the cluster with its values masked, so whether they change is not known.
        real = diff_values(before.body, after.body, after)
        hidden_changes = [each.steps for each in real if each.before != REDACTED]
    for steps in hidden_changes:
        if REDACTED in str(value := value_at(new.body, steps)) and value == value_at(old.body, steps):
            yield ChangedField(path=redactor.text(spell(steps)), before=REDACTED, after=REDACTED)
