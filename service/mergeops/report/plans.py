"""A plan, its check and its receipt, as GitHub shows them."""

from collections.abc import Sequence
from functools import partial

from mergeops.contracts.results import CheckResult
from mergeops.plans.plan import Plan
from mergeops.plans.plugin_call import PluginCall
from mergeops.plans.receipt import APPROVAL, VERIFICATION, Receipt
from mergeops.report.changes import fitted_changes
from mergeops.report.comments import Safe, render
from mergeops.report.findings import fitted_findings
from mergeops.report.investigations import stored_briefing
from mergeops.report.reviews import finding_url
from mergeops.report.split import fit_comment
from mergeops.review.result import Review
from mergeops.store.plans import PlanRecord

VERIFIED = "Applied and verified"
TOO_LONG = "The rest does not fit here. The plan file has all of it."
HIDDEN = "What was read from the cluster is not shown in a public repository. It is in the audit log."
UNNAMED = "A check of the live objects"


def plan_description(plan: Plan, record: PlanRecord, repo_url: str, commit: str) -> str:
    review = Review(base=plan.base_commit, head=commit, findings=plan.findings, not_reviewed=plan.not_rendered)
    url_of = partial(finding_url, review, repo_url)
    changes = {"changes": fitted_changes(plan.asked_changes), "unasked": fitted_changes(plan.unasked_changes)}
    body = render(
        "plan", plan=plan, record=record, review=review, url_of=url_of, findings=fitted_findings(review), **changes
    )
    return fit_comment(body, TOO_LONG)


def plan_reply(plan: Plan, pull: int | None) -> str:
    return render("planned" if pull else "denied", plan=plan, number=pull)


def check_summary(plan: Plan, dry_run: Sequence[CheckResult], shows_live_data: bool) -> str:
    return fit_comment(render("plan_check", plan=plan, results=_shown(dry_run, shows_live_data)), TOO_LONG)


def receipt_comment(
    receipt: Receipt, plan: Plan | None, pull: int, revert: str | None, repo_url: str, *, shows_live_data: bool
) -> str:
    receipt = receipt if shows_live_data else _without_live_names(receipt, plan)
    receipt = receipt.model_copy(update={"checks": _shown(receipt.checks, shows_live_data)})
    summary = plan.summary if plan else receipt.plan_id
    briefing = None
    if receipt.investigation and shows_live_data:
        try:
            # The revert is the next step.
            briefing = Safe(stored_briefing(receipt.investigation, repo_url, with_next_step=False))
        except Exception as error:  # The receipt matters more.
            receipt.not_investigated = f"Its briefing could not be written ({type(error).__name__})."
    parts = {"briefing": briefing, "revert": revert and Safe(revert)}
    about = {"summary": summary, "success": Safe(_success(plan, receipt) if plan else VERIFIED)}
    return render("receipt", receipt=receipt, results=receipt.checks, number=pull, **about, **parts)


def _success(plan: Plan, receipt: Receipt) -> str:
    """The headline of a plan that went well. It claims no more than was checked."""
    if any(isinstance(each, PluginCall) for each in plan.actions):
        return "Applied, by the plugin's word"
    if not plan.steps and not plan.checks:
        return "Merged, with nothing to deploy"
    return "Applied, and verified in part" if receipt.not_checked else VERIFIED


def _without_live_names(receipt: Receipt, plan: Plan | None) -> Receipt:
    """A check that the plan does not list is named after objects that were found in the cluster."""
    planned = [*(each.describe() for each in plan.steps), *(each.name for each in plan.checks)] if plan else []

    def shown(name: str) -> str:
        return name if name in (APPROVAL, VERIFICATION, *planned) else UNNAMED

    checks = [each.model_copy(update={"name": shown(each.name)}) for each in receipt.checks]
    return receipt.model_copy(update={"checks": checks, "not_checked": list(map(shown, receipt.not_checked))})


def _shown(results: Sequence[CheckResult], shows_live_data: bool) -> list[CheckResult]:
    return [
        each if shows_live_data or each.name == APPROVAL else each.model_copy(update={"detail": HIDDEN})
        for each in results
    ]
