"""Turns the last look at a target into its final receipt."""

from mergeops.apply.clusters import Clusters
from mergeops.apply.look import Look
from mergeops.apply.merges.blame import Blame, blame
from mergeops.apply.merges.next_steps import promote_command, revert_command
from mergeops.apply.merges.vantage import Vantage
from mergeops.apply.merges.watch import MergeWatch, TargetWatch
from mergeops.apply.observing import observe
from mergeops.apply.outcome import outcome, overall
from mergeops.contracts.check import ObjectCheck
from mergeops.contracts.run import Run
from mergeops.plans.merge_receipt import State, TargetReceipt
from mergeops.repo import history

# A change to a base may reach hundreds of targets, and each of these takes seconds.
MAX_INVESTIGATIONS = 5
MAX_PROMOTIONS = 5
MAX_LATER_COMMITS = 100
STATES: dict[str, State] = {"ok": "live", "failed": "failed", "pending": "unknown", "superseded": "superseded"}


def give_verdict(merge: MergeWatch, watch: TargetWatch, seen: Look, is_final: bool, vantage: Vantage, run: Run) -> None:
    results = [*outcome(seen, watch.baseline, vantage.clusters, run, is_final=is_final), *watch.refused]
    status, main = overall(each.status for each in results), vantage.open_catalog()
    later = history.since(main.tree.snapshot, merge.commit, watch.files, limit=MAX_LATER_COMMITS)
    # The watch is changed last, so that an outage on the way leaves no half of a verdict.
    receipt = watch.receipt.model_copy(update={"checks": results, "is_final": True, "state": STATES[status]})
    receipt.detail = next((each.detail for each in results if each.status == status != "ok"), "")
    receipt.left_running = [] if status == "superseded" else left_running(watch, vantage.clusters, run)

    old_faults = {check.name for check, each in seen.found if each.is_old_fault}
    if faults := [each for each in results if each.status == "failed"] or [e for e in results if e.name in old_faults]:
        failing = [check for check, _ in seen.found if any(check.name == each.name for each in faults)]
        sites = [*(each.site for each in faults), *(each.failure_site for each in failing)]
        may_investigate = sum(bool(each.receipt.investigation) for each in merge.targets) < MAX_INVESTIGATIONS
        found = vantage.investigate([*filter(None, sites)]) if may_investigate else None
        verdict = blame(merge, watch, failing, found, [each.sha for each in later], vantage.clusters, run)
        _record_failure(receipt, verdict, faults[0].detail)
        receipt.next_step = revert_command(merge, watch, main) if verdict.cause == "this" else None
    # After a later commit, `promote` would carry a version that this receipt says nothing about.
    elif status == "ok" and not later and sum(bool(each.receipt.next_step) for each in merge.targets) < MAX_PROMOTIONS:
        receipt.next_step = promote_command(merge, watch, main)
    watch.receipt = receipt


def _record_failure(receipt: TargetReceipt, verdict: Blame, detail: str) -> None:
    if verdict.cause == "later":
        # The failure belongs in the later change's receipt.
        receipt.state, receipt.detail = "superseded", verdict.sentence
        for check in (each for each in receipt.checks if each.status == "failed"):
            check.status, check.site = "superseded", None
    else:
        receipt.state = "already_broken" if verdict.cause == "before" else "failed"
        receipt.detail, receipt.blame = detail, verdict.sentence
        receipt.investigation = verdict.investigation.model_dump(mode="json") if verdict.investigation else None


def left_running(watch: TargetWatch, clusters: Clusters, run: Run) -> list[str]:
    """An object that could not be read is not known to be gone."""
    removals = (each for each in watch.removals if isinstance(each, ObjectCheck))
    found = ((each.ref, observe(each, clusters, run)) for each in removals)
    return [f"{ref}{' (not read)' * each.is_unread}" for ref, each in found if not each.holds]
