"""Turns the last look at a change into the results of a receipt."""

from collections.abc import Iterable, Iterator

from mergeops.apply.baseline import Baseline
from mergeops.apply.clusters import Clusters
from mergeops.apply.execute import StepStatus, reported
from mergeops.apply.look import Look
from mergeops.apply.rule_findings import Findings, findings_by_namespace
from mergeops.contracts.check import Observation
from mergeops.contracts.results import CheckResult, FailureSite, Status
from mergeops.contracts.run import Run
from mergeops.investigate.cause import INFERRED

WORST_FIRST: tuple[Status, ...] = ("failed", "pending", "superseded")
MAX_LISTED_PASSES = 20


def outcome(seen: Look, baseline: Baseline, clusters: Clusters, run: Run, *, is_final: bool) -> list[CheckResult]:
    """If every check holds, the investigation's rules have the last word. `is_final` fails what is still unready."""
    results, passes = [], 0
    for check, each in seen.found:
        passes += (is_pass := each.state == "ok" and check in seen.by_kind.checks)
        if not is_pass or passes <= MAX_LISTED_PASSES:
            results.append(
                _result(check.name, final_status(each, is_final=is_final), each.detail, check.failure_site, run)
            )
    if passes > MAX_LISTED_PASSES:
        results.append(
            reported("The other touched objects work", "ok", f"{passes - MAX_LISTED_PASSES} more checks hold.", run)
        )
    if overall(each.status for each in results) == "ok":
        for findings in findings_by_namespace(seen.by_kind, clusters, run.catalog.tree.snapshot.redactor):
            results += _new_faults(findings, baseline.findings_in(findings.place), run)
    return results


def final_status(observation: Observation, *, is_final: bool) -> StepStatus:
    if observation.state == "unready":
        return "failed" if is_final else "pending"
    return "pending" if observation.state == "undelivered" else observation.state


def overall(statuses: Iterable[str]) -> Status:
    present = set(statuses)
    return next((each for each in WORST_FIRST if each in present), "ok")


def _new_faults(findings: Findings, earlier: list[str] | None, run: Run) -> Iterator[CheckResult]:
    """Only a grave fault that is confirmed, and known to be new, fails the change. Any other new one is shown."""
    name = f"An investigation of the touched objects in {findings.namespace} finds no new fault"
    new = [cause for key, cause in findings.causes.items() if key not in (earlier or ())]
    for cause in new:
        is_grave = cause.finding.severity == "high" and cause.confidence >= INFERRED
        if is_grave and earlier is not None:
            yield _result(name, "failed", cause.finding.message, findings.site_of(cause), run)
        else:
            caveat = "It may have been so before." if is_grave else "That does not fail the change."
            yield reported(name, "skipped", f"{cause.finding.message} {caveat}", run)
    if findings.unread:
        yield reported(name, "skipped", f"Not checked: it could not read {', '.join(findings.unread)}.", run)
    elif not new:
        yield reported(name, "ok", "All that it finds was there before." if findings.causes else "It finds none.", run)


def _result(name: str, status: StepStatus, detail: str, site: FailureSite | None, run: Run) -> CheckResult:
    return reported(name, status, detail, run).model_copy(update={"site": site if status == "failed" else None})
