"""Everything that a plan would do, in one form, whether it is asked for in git or live.

Policy and risk judge these effects. Those of live actions also go through the rules, and are shown as changes.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.diff import ResourceChange, diff_values
from mergeops.apps.display import secrets_in, shown
from mergeops.apps.fields import Steps, spell, value_at
from mergeops.apps.render.rendered import as_resources
from mergeops.apps.targets import NO_ENVIRONMENT, Target
from mergeops.contracts.action import Action, LiveAction, Touch
from mergeops.contracts.context import Context
from mergeops.contracts.policy import Effect
from mergeops.contracts.rule import Transition, Violation
from mergeops.contracts.scope import Scope
from mergeops.core.clusters import matches
from mergeops.core.environments import Environments
from mergeops.core.resources import CLUSTER_SCOPED, Resource, dig
from mergeops.core.text import REDACTED
from mergeops.kube.cluster import OutOfScopeError, Ref
from mergeops.kube.objects import Object
from mergeops.kube.projects import project_of
from mergeops.review.changes import added_body, changed_field
from mergeops.review.contexts import Contexts, ObjectChange
from mergeops.review.engine import context_violations, new_violations
from mergeops.review.references.rule import reference_violations
from mergeops.review.result import Change, ChangedField
from mergeops.secrets.redactor import Redactor

TERRAFORM_KINDS = {"kubernetes_namespace": "Namespace", "kubernetes_namespace_v1": "Namespace"}


def git_effects(comparison: Comparison, change: TargetChange, cluster: str | None) -> Iterator[Effect]:
    """What can no longer be seen counts as deleted, so that hiding an object is no way round a denial."""
    target = change.target
    staying = {each.identity for each in change.now.resources} - {each.identity for each in change.reinstalled}
    left = [each for each in change.old_resources if each.identity not in staying]
    kept = {
        each.identity
        for other in (comparison.targets if left else ())
        if other is change or comparison.same_place(target, other.target)
        for each in other.now.resources
    }
    gone = [each for each in left if each.identity not in kept or change.fate_of(each).outcome == "deleted"]
    yield from (_effect("delete", each, target, cluster) for each in gone)
    yield from (_effect("apply", each.after, target, cluster) for each in change.changes if each.after)


def live_effect(touch: Touch, cluster: str | None, catalog: Catalog) -> Effect:
    """A namespace is in the environment of the targets that deploy to it, or else in the one that its name says."""
    pattern = [touch.namespace] if touch.namespace else []  # A silence's may hold `*`.
    named = {each.environment for each in catalog.targets if each.namespace and matches(each.namespace, pattern)}
    by_risk = sorted(named - {NO_ENVIRONMENT}, key=lambda each: not catalog.environments.is_production(each))
    said = (name for name in (touch.namespace, cluster) if name and catalog.environments.classify(name))
    return Effect(touch, next(iter(by_risk), None) or next(said, NO_ENVIRONMENT), cluster)


def placed_with_new_apps(effects: Sequence[Effect], actions: Sequence[Action], catalog: Catalog) -> list[Effect]:
    """A new app's files may say nothing of its environment. Then that of its namespace holds for all that it brings."""
    events = [event for each in actions if (event := each.app_event()) and event.namespace]

    def placed(effect: Effect) -> Effect:
        touch = effect.touch
        for event in events if effect.environment == NO_ENVIRONMENT else ():
            if touch.namespace == event.namespace or (touch.kind, touch.name) in event.own_objects:
                there = live_effect(replace(touch, namespace=event.namespace), effect.cluster, catalog)
                return replace(effect, environment=there.environment)
        return effect

    return list(map(placed, effects))


def why_production(effect: Effect, environments: Environments) -> str | None:
    if effect.touch.namespace == "kube-system":
        return "It changes kube-system, which counts as production."
    names = (effect.environment, effect.touch.namespace, effect.cluster)
    if any(name and environments.says_production(name) for name in names):
        return "It changes production."
    if environments.is_production(effect.environment):
        which = "Its environment" if effect.environment == NO_ENVIRONMENT else f"The environment {effect.environment}"
        return f"{which} cannot be classified, so it counts as production."
    return None


def _effect(verb: str, resource: Resource, target: Target, cluster: str | None) -> Effect:
    kind, is_in_cluster = resource.kind, resource.family in ("kubernetes", "values", "chart")
    if resource.family == "terraform":
        kind = TERRAFORM_KINDS.get(kind) or str(dig(resource.body, "manifest", "kind") or kind)
    is_namespaced = is_in_cluster and kind not in CLUSTER_SCOPED
    namespace = (resource.namespace or target.namespace or "default") if is_namespaced else None
    project = project_of(resource.body)
    touch = Touch(
        "delete" if verb == "delete" else "apply",
        kind,
        resource.name,
        namespace,
        project,
        resource.body,
        is_by_project=bool(project),
    )
    return Effect(touch, target.environment, cluster, is_in_cluster)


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


def contexts_for(comparison: Comparison, live: Sequence[Effect], scope: Scope) -> Contexts:
    applied = [each for effect in live if not effect.deletes for each in _written(effect)]
    deleted = frozenset(_deleted(each).key for each in live if each.deletes)
    return Contexts(comparison, scope, applied, deleted, is_plan=True)


def live_violations(
    live: Sequence[Effect], contexts: Contexts, redactor: Redactor
) -> Iterator[tuple[Violation, Resource]]:
    """What the rules find in the objects that live actions write or delete, each with the object at fault."""
    for cluster in dict.fromkeys(each.cluster for each in live):
        effects = [each for each in live if each.cluster == cluster]
        changes = [change for each in effects for change in _object_changes(each, contexts.of_cluster(cluster, []))]
        earlier = [each.before for each in changes if each.before]
        context, hiding = contexts.of_cluster(cluster, earlier), redactor.also(secrets_in(earlier))
        in_context = (*context_violations(changes, context), *reference_violations(changes, context))
        found = [(each.violation, each.resource) for each in in_context]
        for effect in (each for each in effects if not each.deletes):
            is_production = bool(why_production(effect, contexts.comparison.head.environments))
            around = context.in_environment(effect.environment, is_production=is_production)
            for before, after in _sides(effect.touch.before, effect.touch.body, effect.touch.namespace):
                transition = Transition(
                    before, after, is_production, [before] if before else [], [after], context=around
                )
                found += ((each, after) for each in new_violations(transition) if each.severity != "low")
        yield from ((replace(each, message=hiding.text(each.message)), resource) for each, resource in found)


def _object_changes(effect: Effect, context: Context) -> list[ObjectChange]:
    if effect.deletes:
        return [ObjectChange(_deleted(effect), None)]
    return [
        ObjectChange(context.find_live(Ref(each.body["apiVersion"], each.kind, each.name, each.namespace)), each)
        for each in _written(effect)
    ]


def _written(effect: Effect) -> list[Resource]:
    return as_resources([effect.touch.body], effect.touch.namespace)


def _deleted(effect: Effect) -> Resource:
    return Resource("kubernetes", effect.touch.kind, effect.touch.name, {}, effect.touch.namespace)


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
