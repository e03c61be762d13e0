"""Works out all that a plan says from its intent and two commits. Planning, checking and applying all use this."""

from collections.abc import Sequence
from datetime import date

from mergeops.actions.prometheus import Expect
from mergeops.actions.revert import Revert
from mergeops.apps.comparison import Comparison
from mergeops.plans import denials
from mergeops.plans.argocd_reach import beyond_binding
from mergeops.plans.conditions import condition_denials, conditions_of
from mergeops.plans.deliveries import Deliveries, without_released
from mergeops.plans.digest import applied_objects, edits_digest, plan_checksum, plan_digest
from mergeops.plans.effects import Effect
from mergeops.plans.limits.judge import judge_limits
from mergeops.plans.limits.muting import muting_denials
from mergeops.plans.live import live_change, live_effects, live_findings
from mergeops.plans.plan import BlastRadius, Intent, Plan
from mergeops.plans.risk import assess
from mergeops.plans.scope import Scope
from mergeops.review.judge import BROKEN_RENDER
from mergeops.review.reviewer import review_comparison
from mergeops.review.rules.flux import CHART_NOT_REBUILT

MAX_SUMMARY_CHARS = 200


def derive(intent: Intent, comparison: Comparison, scope: Scope, today: date, denied: Sequence[str] = ()) -> Plan:
    """`denied` is what planning has already met."""
    comparison = without_released(comparison, intent)
    base, head, redactor = comparison.base, comparison.head, comparison.head.tree.snapshot.redactor
    paths = [path for path in comparison.paths if path != intent.path]
    review = review_comparison(comparison, today)
    review.not_reviewed = [each for each in review.not_reviewed if each.path != intent.path]
    delivery = Deliveries(intent, comparison, scope)
    live, unreadable = live_effects(intent.live_actions, head, scope)
    effects = [*delivery.effects, *live]
    review.findings += (
        found for each in live for found in live_findings(each, head.environments, intent.path, redactor)
    )
    limits = judge_limits(comparison, live, scope, intent.request)
    clusters = {*delivery.clusters, *(each.cluster for each in live)}
    conditions = conditions_of(intent.actions, clusters, scope)
    is_revert = any(isinstance(each, Revert) for each in intent.actions)
    refusals = [
        *denied,
        *unreadable,
        *denials.protected_edits(base.tree, paths),
        *denials.forbidden_deletes(effects, live, intent.request),
        *denials.out_of_scope(effects, live, scope),
        *denials.evicting_taints(live),
        *denials.until_out_of_scope(beyond_binding(delivery.effects, live, comparison, scope)),
        *denials.foreign_plugins(intent.actions, scope),
        *muting_denials(intent.live_actions, head, scope.binding),
        *delivery.refusals,
        *limits.refusals,
        *condition_denials(conditions, scope),
        *(each.message for each in review.findings if each.rule == BROKEN_RENDER),
        *(each.message for each in review.findings if each.rule == CHART_NOT_REBUILT and not is_revert),
    ]
    declared = [*(reason for each in intent.actions for reason in each.risks()), *limits.risks]
    risk = assess(declared, effects, review, head.environments, refusals)
    own_checks = [] if risk.denied else [check for action in intent.live_actions for check in action.checks(head)]
    own_checks += conditions
    checks = [*delivery.checks, *own_checks]
    plan = Plan(
        **{name: getattr(intent, name) for name in Intent.model_fields},
        summary=_summary(intent),
        base_commit=base.tree.snapshot.commit,
        edited_files=paths,
        changes=[*review.changes, *(live_change(each, redactor) for each in _not_in_git(live, delivery.effects))],
        findings=review.findings,
        not_rendered=review.not_reviewed,
        undeployed_charts=delivery.undeployed_charts,
        warnings=[
            *delivery.warnings,
            *limits.warnings,
            *(warning for each in intent.actions for warning in each.warnings()),
        ],
        risk=risk,
        blast_radius=_blast_radius(comparison, effects, clusters),
        delivery=delivery.steps,
        checks=[each for index, each in enumerate(checks) if each not in checks[:index]],
        rollback=_way_back(intent, paths),
        evidence=[
            f"commit:{base.tree.snapshot.commit}",
            *(f"file:{path}" for path in paths if path in base.tree.files),
        ],
    )
    # What is read from a cluster may differ from one reading to the next, so only what git says is digested.
    digested = plan.model_copy(update={"changes": review.changes, "checks": [*delivery.every_check, *own_checks]})
    edits = edits_digest(base.tree, head.tree, paths)
    plan.digest = plan_digest(digested, edits, applied_objects(intent, head))
    plan.checksum = plan_checksum(plan, edits)
    return plan


def _not_in_git(live: Sequence[Effect], in_git: Sequence[Effect]) -> list[Effect]:
    """Onboarding and removal also edit git, and would otherwise show their objects twice."""
    shown = {(each.touch.verb, str(each)) for each in in_git}
    return [each for each in live if not each.touch.argocd_project or (each.touch.verb, str(each)) not in shown]


def _summary(intent: Intent) -> str:
    summary = " ".join("; ".join(each.describe() for each in intent.actions if not isinstance(each, Expect)).split())
    return summary if len(summary) <= MAX_SUMMARY_CHARS else f"{summary[:MAX_SUMMARY_CHARS]}…"


def _blast_radius(comparison: Comparison, effects: Sequence[Effect], clusters: set[str | None]) -> BlastRadius:
    return BlastRadius(
        clusters=sorted(filter(None, clusters)),
        targets=sorted({each.target.label for each in comparison.targets if each.changes or each.now.gaps}),
        environments=sorted({each.environment for each in effects}),
        namespaces=sorted({each.touch.namespace for each in effects if each.touch.namespace}),
        resources=len({(each.cluster, each.environment, str(each)) for each in effects}),
    )


def _way_back(intent: Intent, paths: Sequence[str]) -> str:
    in_git = ["Revert the merge. If verification fails, mergeops proposes that revert."] if paths else []
    return " ".join([*in_git, *(each.way_back() for each in intent.live_actions)])
