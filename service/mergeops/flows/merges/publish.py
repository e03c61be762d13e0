"""Tells a merged pull request how its receipt stands. It is safe to repeat."""

from typing import Literal

from mergeops.flows.merges.record import OpenReceipt
from mergeops.flows.services import Services
from mergeops.flows.thread import Thread, post_check_run
from mergeops.github.api import GitHubError
from mergeops.github.checks import RECEIPT_CHECK, CheckRun
from mergeops.plans.merge_receipt import MergeReceipt
from mergeops.report.merges import merge_comment, merge_headline, without_live_data


def publish(services: Services, record: OpenReceipt) -> None:
    job, receipt = record.job, record.watch.receipt
    needs_attention = _needs_attention(receipt)
    if record.is_quiet and not needs_attention and not receipt.is_final:
        return
    thread = Thread(services, job)
    if receipt.is_final:
        thread.audit("receipt", **receipt.model_dump(mode="json", exclude={"checks"}))
    # Asked each time, as a repository may be made public while its receipt waits.
    if not services.settings.shows_live_data(job.repo, is_private=thread.repo.details.private):
        receipt = without_live_data(receipt)
    body = merge_comment(receipt, thread.repo.details.html_url, services.settings.receipt_hours)

    if record.is_quiet and receipt.is_final:
        check = CheckRun(RECEIPT_CHECK, receipt.commit, _conclusion(receipt), merge_headline(receipt), body)
        post_check_run(services, thread.repo, check, job.key)
    if needs_attention or not record.is_quiet:
        try:
            thread.keep_updated(body, "merge-receipt")
        except GitHubError as error:
            # Many teams lock a pull request once it is merged. Trying again would not help.
            thread.audit("error", problem=str(error))


def _needs_attention(receipt: MergeReceipt) -> bool:
    final = (each for each in receipt.targets if each.is_final)
    return any(each.state not in ("live", "superseded") or each.left_running for each in final)


def _conclusion(receipt: MergeReceipt) -> Literal["success", "neutral", "failure"]:
    states = {each.state for each in receipt.targets}
    return "failure" if "failed" in states else "success" if states == {"live"} else "neutral"
