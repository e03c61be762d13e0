"""The last gate: what may be claimed from what was found."""

import re

from mergeops.core.evidence import NO_SIGNAL
from mergeops.investigate.cause import CheckedCause, Diagnosis
from mergeops.investigate.fix import Fix
from mergeops.investigate.result import Investigation
from mergeops.kube.objects import title_of
from mergeops.kube.workloads import WORKLOAD_KINDS

NO_EVIDENCE = "No evidence was recorded for it."
# Without these, finding nothing means nothing.
ESSENTIAL_READ = re.compile(rf"(Pod|ReplicaSet|{'|'.join(WORKLOAD_KINDS)})(s |/)")


def concluded(found: Investigation, root: CheckedCause | None, fix: Fix | None, diagnosis: Diagnosis) -> Investigation:
    label = found.target.label
    if not root:
        return found.model_copy(update=_without_cause(found, diagnosis))
    found = found.model_copy(
        update={
            "status": "failing",
            "summary": f"{label}: {root.finding.message}",
            "root_cause": root.finding.message,
            "confidence": root.confidence,
            "suggested_actions": [fix.action.model_dump(mode="json", exclude_none=True)] if fix else [],
            "suggested_request": fix.request if fix else None,
        }
    )
    doubt = root.doubt or (None if root.finding.evidence else NO_EVIDENCE)
    return found.doubted(doubt) if doubt else found


def _without_cause(found: Investigation, diagnosis: Diagnosis) -> dict[str, str]:
    label = found.target.label
    if found.findings:
        return {"status": "failing", "summary": f"{label}: I found no cause for this. {found.findings[0].message}"}
    if titles := {title_of(each) for each in diagnosis.objects if each["kind"] in (*WORKLOAD_KINDS, "Pod")}:
        if unjudged := next((each for each in diagnosis.degraded if each.source in titles), None):
            return {"status": "unknown", "summary": f"{NO_SIGNAL} about {unjudged.source}. {unjudged.reason}"}
        if unread := next((each for each in diagnosis.degraded if ESSENTIAL_READ.match(each.source)), None):
            return {"status": "unknown", "summary": f"{NO_SIGNAL} about {label}: I could not read {unread.source}."}
        partly = ", in what I could read" if diagnosis.degraded else ""
        return {"status": "no_finding", "summary": f"I found nothing wrong with {label}{partly}."}
    reason = next((each.reason for each in found.degraded if each.source == "Kubernetes"), None)
    reason = reason or next((each.reason for each in diagnosis.degraded), "I found no such workload running.")
    return {"status": "unknown", "summary": f"{NO_SIGNAL} about {label}. {reason}"}
