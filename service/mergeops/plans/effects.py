"""Everything that a plan would do, in one form, whether it is asked for in git or live. Policy judges this."""

from collections.abc import Iterator

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.targets import NO_ENVIRONMENT, Target
from mergeops.contracts.action import Touch
from mergeops.contracts.policy import Effect
from mergeops.core.clusters import matches
from mergeops.core.environments import Environments
from mergeops.core.resources import CLUSTER_SCOPED, Resource, dig
from mergeops.kube.projects import project_of

TERRAFORM_KINDS = {"kubernetes_namespace": "Namespace", "kubernetes_namespace_v1": "Namespace"}


def git_effects(comparison: Comparison, change: TargetChange, cluster: str | None) -> Iterator[Effect]:
    """What can no longer be seen counts as deleted, so that hiding an object is no way round a denial."""
    target = change.target
    kept = {
        each.identity
        for other in comparison.targets
        if other is change or comparison.same_place(target, other.target)
        for each in other.now.resources
    }
    staying = {each.identity for each in change.now.resources} - {each.identity for each in change.reinstalled}
    left = (each for each in change.old_resources if each.identity not in staying)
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
