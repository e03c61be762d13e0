"""Works out all that a plan says from its intent and two commits. Planning, checking and applying all use this."""

from collections.abc import Sequence
from datetime import date

from mergeops.apps.comparison import Comparison
from mergeops.contracts.action import CheckAction
from mergeops.contracts.check import Check
from mergeops.contracts.policy import Effect, Proposal
from mergeops.contracts.rule import Violation
from mergeops.contracts.run import Run
from mergeops.contracts.scope import Scope
from mergeops.core.errors import ChoiceNeededError
from mergeops.plans import denials
from mergeops.plans.deliveries import Deliveries, without_released
from mergeops.plans.digest import applied_objects, edits_digest, plan_checksum, plan_digest
from mergeops.plans.effects import contexts_for, live_change, live_effects, live_violations, placed_with_new_apps
from mergeops.plans.enforcement import enforce
from mergeops.plans.live.assessment import Assessment, assess_forecasts, hook_warnings
from mergeops.plans.live.forecast import forecast
from mergeops.plans.live.freezes import freeze_risks, freezes_in_the_way
from mergeops.plans.live.stale_pods import stale_pod_warnings
from mergeops.plans.plan import BlastRadius, Intent, Plan
from mergeops.plans.risk import assess
from mergeops.plans.way_back import on_the_way_back
from mergeops.review.contexts import Contexts
from mergeops.review.engine import BROKEN_RENDER
from mergeops.review.result import Change, Finding, Review
from mergeops.review.reviewer import review_change
from mergeops.secrets.redactor import Redactor

MAX_SUMMARY_CHARS = 200


def derive(
    intent: Intent,
    comparison: Comparison,
    scope: Scope,
    today: date,
    denied: Sequence[str] = (),
    *,
    is_new: bool = False,
) -> Plan:
    """`denied` is what planning has already met. Only a plan that `is_new` is compared with the live objects."""
    comparison = without_released(comparison, intent)
    base, head, redactor = comparison.base, comparison.head, comparison.head.tree.snapshot.redactor
    paths = [path for path in comparison.paths if path != intent.path]
    delivery = Deliveries(intent, comparison, scope)
    live, unreadable = live_effects(intent.live_actions, head, scope)
    live = placed_with_new_apps(live, intent.actions, head)
    effects = [*placed_with_new_apps(delivery.effects, intent.actions, head), *live]
    review, violations = _reviewed(intent, contexts_for(comparison, live, scope), live, today)
    enforced = enforce(violations, intent.request)
    clusters = {*delivery.clusters, *(each.cluster for each in live)}
    conditions = _added_checks(intent, clusters, scope)
    proposal = Proposal(intent.actions, delivery.effects, live, conditions, comparison, scope)
    refusals = [
        *denied,
        *unreadable,
        *denials.protected_edits(base.tree, paths),
        *denials.forbidden_deletes(effects, live, intent.request),
        *denials.out_of_scope(effects, live, scope),
        *denials.unwatchable_checks(proposal),
        *denials.by_integrations(proposal),
        *denials.foreign_plugins(intent.actions, scope),
        *delivery.refusals,
        *enforced.refusals,
        *(each.message for each in review.findings if each.rule == BROKEN_RENDER),
    ]
    forecasts = (
        forecast(intent, delivery, scope, Run(intent.id, head, lambda _: False)) if is_new and not refusals else []
    )
    seen = assess_forecasts(forecasts, comparison, scope, intent.path, today)
    steps = [*delivery.steps, *intent.live_actions] if is_new and not refusals else []
    freezes = freezes_in_the_way(intent, steps, head, scope)
    if is_new:
        intent = intent.model_copy(update={"live": seen.record.model_copy(update={"passed_freezes": freezes.passed})})
    declared = [*(reason for each in intent.actions for reason in each.risks()), *enforced.risks, *freeze_risks(intent)]
    declared += intent.live.risks if intent.live else []
    risk = assess(declared, effects, review, head.environments, refusals)
    own_checks = [] if risk.denied else [check for action in intent.live_actions for check in action.checks(head)]
    own_checks += conditions
    checks = [*delivery.checks, *own_checks]
    found = {each.message for each in review.findings}
    plan = Plan(
        **{name: getattr(intent, name) for name in Intent.model_fields},
        summary=_summary(intent),
        base_commit=base.tree.snapshot.commit,
        edited_files=paths,
        changes=[*review.changes, *_live_changes(_not_in_git(live, delivery.effects), seen, redactor)],
        findings=[*review.findings, *(each for each in seen.findings if each.message not in found)],
        not_rendered=review.not_reviewed,
        undeployed_charts=delivery.undeployed_charts,
        warnings=[
            *redactor.json(freezes.warnings),
            *delivery.warnings,
            *enforced.warnings,
            *(warning for each in intent.actions for warning in each.warnings()),
            *hook_warnings(forecasts),
            *(stale_pod_warnings(forecasts, live, head, scope) if is_new and not refusals else ()),
        ],
        risk=risk,
        blast_radius=_blast_radius(comparison, [*effects, *(each.effect for each in seen.shown)], clusters),
        delivery=delivery.steps,
        checks=[each for index, each in enumerate(checks) if each not in checks[:index]],
        rollback=_rollback_note(intent, paths),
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


def _reviewed(
    intent: Intent, contexts: Contexts, live: Sequence[Effect], today: date
) -> tuple[Review, list[Violation]]:
    """The review of a plan's edits and live actions, and the violations that it must do more about than list them."""
    review, violations = review_change(contexts, today)
    review.not_reviewed = [each for each in review.not_reviewed if each.path != intent.path]
    found = list(live_violations(live, contexts, contexts.comparison.head.tree.snapshot.redactor))
    if contexts.comparison.base.config.review.rules:
        from mergeops.plans.live_team_rules import live_team_violations

        found += live_team_violations(live, contexts, intent.path, today)
    for each, resource in found:
        violations.append(each)
        if each.is_finding(in_plan=True):
            review.findings.append(
                Finding(
                    rule=each.rule,
                    severity=each.severity,
                    path=intent.path,
                    line=1,
                    resource=resource.label,
                    message=each.message,
                )
            )
    return review, on_the_way_back(violations, intent, contexts.comparison)


def _added_checks(intent: Intent, changed_clusters: set[str | None], scope: Scope) -> list[Check]:
    """The checks that the plan asks for by name. By default they look at the cluster that it changes."""
    changed = sorted(filter(None, changed_clusters))
    usual = scope.only_cluster or (changed[0] if len(changed) == 1 else None)
    checks = [each.check(each.cluster or usual) for each in intent.actions if isinstance(each, CheckAction)]
    if scope.clusters and (unplaced := [each for each in checks if not each.cluster]):
        raise ChoiceNeededError(f"In which cluster is it meant that {unplaced[0].name}?", sorted(scope.clusters))
    return checks


def _not_in_git(live: Sequence[Effect], in_git: Sequence[Effect]) -> list[Effect]:
    """Onboarding and removal also edit git, and would otherwise show their objects twice."""
    shown = {(each.touch.verb, str(each)) for each in in_git}
    return [each for each in live if not each.touch.argocd_project or (each.touch.verb, str(each)) not in shown]


def _live_changes(effects: Sequence[Effect], seen: Assessment, redactor: Redactor) -> list[Change]:
    """What the actions say themselves, unless the comparison with the live object says it better."""
    compared = {str(each.effect) for each in seen.shown}
    declared = ((str(each), live_change(each, redactor)) for each in effects)
    own = [change for name, change in declared if change.fields or name not in compared]
    return [*own, *(each.change for each in seen.shown)]


def _summary(intent: Intent) -> str:
    summary = " ".join(
        "; ".join(each.describe() for each in intent.actions if not isinstance(each, CheckAction)).split()
    )
    return summary if len(summary) <= MAX_SUMMARY_CHARS else f"{summary[:MAX_SUMMARY_CHARS]}…"


def _blast_radius(comparison: Comparison, effects: Sequence[Effect], clusters: set[str | None]) -> BlastRadius:
    return BlastRadius(
        clusters=sorted(filter(None, clusters)),
        targets=sorted({each.target.label for each in comparison.targets if each.changes or each.now.gaps}),
        environments=sorted({each.environment for each in effects}),
        namespaces=sorted({each.touch.namespace for each in effects if each.touch.namespace}),
        resources=len({(each.cluster, each.environment, str(each)) for each in effects}),
    )


def _rollback_note(intent: Intent, paths: Sequence[str]) -> str:
    in_git = ["Revert the merge. If verification fails, mergeops proposes that revert."] if paths else []
    return " ".join([*in_git, *(each.rollback_note() for each in intent.live_actions)])
