"""A review in one line, for comments and the terminal alike."""

from collections import Counter

from mergeops.core.severity import SEVERITIES
from mergeops.core.wording import counted, listed
from mergeops.review.result import Review, Supplied

SUPPLIED = "Supplied, and not made by mergeops"
MANY_TARGETS = 20


def headline(review: Review) -> str:
    """It leads with what was not reviewed, and says that nothing changes only where that is proven."""
    if not review.touches_infrastructure:
        return "No infrastructure changed"
    severities = Counter(each.severity for each in review.findings)
    breakdown = ", ".join(f"{severities[each]} {each}" for each in reversed(SEVERITIES) if severities[each])
    findings = f"{counted(len(review.findings), 'finding')} ({breakdown})" if review.findings else ""
    changes = f"{counted(len(review.changes), 'resource')} changed" if review.changes else ""
    if (targets := len({(each.app, each.environment, each.cluster) for each in review.changes})) >= MANY_TARGETS:
        changes += f" in {targets} targets"
    unseen = {each.path for each in review.not_reviewed if each.deploys}
    if unseen:
        was_anything_judged = review.reviewed or review.changes
        findings = findings or ("no findings in what was seen" if was_anything_judged else "")
        parts = [f"{counted(len(unseen), 'file')} not fully reviewed", findings, changes]
    else:
        parts = [findings or "No findings", changes or "nothing that is deployed changes"]
    return "; ".join(filter(None, parts))


def supplied_in_words(supplied: Supplied) -> str:
    if supplied.kind == "rendered":
        what = f"the manifests in {supplied.base_path} and {supplied.path}"
    else:
        what = f"the Terraform plan {supplied.path}"
    return f"{SUPPLIED}: {what}, for {listed(supplied.targets)}."
