"""The rule engine. It runs rules on both sides of a change, and keeps what the change introduces or worsens.

It loads the rules of only those integrations that the changed resources concern.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mergeops.contracts.context import Context
from mergeops.contracts.rule import ContextRule, RuleSet, StateRule, Transition, Violation
from mergeops.core.caching import once_per_object
from mergeops.core.recent import Recent
from mergeops.core.resources import Resource
from mergeops.core.severity import rank
from mergeops.kube.pod_specs import pod_spec_path
from mergeops.registry import Integration, concerned_with, integrations
from mergeops.review.contexts import ContextViolation, ObjectChange
from mergeops.review.references.rule import RULE_IDS

BROKEN_RENDER = "render/broken"
MODEL_RULE = "playbook/judgement"
ADMISSION_REJECTED = "admission/rejected"
ADMISSION_WARNING = "admission/warning"
OVERWRITTEN = "drift/overwritten"

_verdicts = Recent[dict[StateRule, list[Violation]]](max_entries=2048, max_size=16_000_000)


def rule_sets(of: Iterable[Integration]) -> list[RuleSet]:
    return [integration.load(each) for integration in of for each in integration.rules]


def rule_descriptions() -> dict[str, str]:
    """Every rule id, with its one-line description."""
    return {
        **{rule: text for each in reversed(rule_sets(integrations())) for rule, text in each.ids.items()},
        **RULE_IDS,
        ADMISSION_REJECTED: "The cluster rejects a changed object in a server-side dry run.",
        ADMISSION_WARNING: "The cluster warns about a changed object in a server-side dry run.",
        OVERWRITTEN: "Deploying the change overwrites a field that was changed by hand in the cluster.",
        BROKEN_RENDER: "A target no longer renders.",
        MODEL_RULE: "The model's judgement, from the security playbook.",
    }


def new_violations(transition: Transition) -> Iterator[Violation]:
    """What one resource's own change introduces."""
    before, after = transition.before, transition.after
    families = {each.family for each in (before, after) if each}
    for rules in (each for each in rule_sets(concerned_with([before, after])) if each.family in families):
        yield from _worse(_state_violations(rules, before), _state_violations(rules, after))
        yield from (violation for rule in rules.change for violation in rule(transition))


def judge_state(resource: Resource) -> None:
    """Runs the rules that look at nothing but this object, so that their verdicts are at hand later."""
    for rules in rule_sets(concerned_with([resource])):
        if rules.family == resource.family:
            _state_violations(rules, resource)


def _state_violations(rules: RuleSet, resource: Resource | None) -> list[Violation]:
    if not resource:
        return []
    verdicts = _verdicts_on(resource)
    for rule in rules.state:
        if rule not in verdicts:
            verdicts[rule] = list(rule(resource))
    return [each for rule in rules.state for each in verdicts[rule]]


@once_per_object
def _verdicts_on(resource: Resource) -> dict[StateRule, list[Violation]]:
    """Those of the rules that have run. Equal objects share them, as when many targets render one alike."""
    if resource.family != "kubernetes" or resource.is_embedded:
        return {}
    content = repr((resource.identity, resource.body))
    return _verdicts.get(content, dict, lambda _: len(content))


def context_violations(changes: Sequence[ObjectChange], context: Context) -> Iterator[ContextViolation]:
    """What some changes introduce among the objects around them: in themselves, and in whatever refers to them."""
    concerned = concerned_with(side for each in changes for side in (each.before, each.after))
    # A Deployment is nothing to Argo Rollouts, unless a Rollout lies beside it.
    referring = (each for each in integrations() if _refers_to(each, changes) and each not in concerned)
    rules = _context_rules(
        [*concerned, *(each for each in referring if any(map(each.is_concerned_with, context.objects)))]
    )
    for change in changes:
        if change.after:
            found = _introduced(rules, change.before, change.after, context)
            yield from (ContextViolation(each, change.after, change) for each in found)
    for integration in integrations():
        yield from _in_dependents(integration, changes, context)


def _in_dependents(
    integration: Integration, changes: Sequence[ObjectChange], context: Context
) -> Iterator[ContextViolation]:
    """Judges again the unchanged objects whose rules read a changed one, such as the routes with a Middleware."""
    changed = {each.resource.key for each in changes}
    for referrer, kinds in integration.references.items():
        api_version, _, kind = referrer.rpartition("/")
        if not (causes := [each for each in changes if each.resource.kind in kinds and _alters_spec(each)]):
            continue
        beside = [each for each in context.objects if each.kind == kind and each.key not in changed]
        namespaces = sorted({each.resource.namespace or "default" for each in causes if _may_strand(each)})
        others = [each for namespace in namespaces for each in context.elsewhere(api_version, kind, namespace)]
        for resource in (*beside, *others):
            cause = next((each for each in causes if repr(each.resource.name) in str(resource.body)), causes[0])
            for violation in _introduced(_context_rules([integration]), resource, resource, context):
                # Advice on another target's object would rest on what lies beside that one, which is not at hand.
                if resource in beside or violation.in_plan == "failure":
                    yield ContextViolation(violation, resource, cause)


def _refers_to(integration: Integration, changes: Sequence[ObjectChange]) -> bool:
    return any(each.resource.kind in kinds for kinds in integration.references.values() for each in changes)


def _alters_spec(change: ObjectChange) -> bool:
    return not change.before or not change.after or change.before.body.get("spec") != change.after.body.get("spec")


def _may_strand(change: ObjectChange) -> bool:
    """Whether it is worth looking through other targets. Their objects depend on a workload only being there."""
    return change.before is not None and (not change.after or not pod_spec_path(change.after))


def _context_rules(of: Iterable[Integration]) -> list[ContextRule]:
    return [rule for rules in rule_sets(of) for rule in rules.context]


def _introduced(
    rules: Sequence[ContextRule], before: Resource | None, after: Resource, context: Context
) -> Iterator[Violation]:
    new = [each for rule in rules for each in rule(after, replace(context, before=before))]
    old = [each for rule in rules for each in rule(before, context.earlier)] if before and new else []
    return _worse(old, new)


def _worse(old: list[Violation], new: list[Violation]) -> Iterator[Violation]:
    worst: dict[tuple[str, str], int] = defaultdict(int)
    for each in old:
        worst[each.rule, each.subject] = max(worst[each.rule, each.subject], 1 + rank(each.severity))
    return (each for each in new if 1 + rank(each.severity) > worst[each.rule, each.subject])
