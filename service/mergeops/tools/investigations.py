"""An investigation as a model reads it."""

import json
from typing import TYPE_CHECKING

from mergeops.contracts.output import Output
from mergeops.core.evidence import CommitRead

if TYPE_CHECKING:
    from mergeops.investigate.result import Investigation

MAX_FINDINGS = 8
MAX_ENTRIES = 20


def show_investigation(found: "Investigation", output: Output) -> None:
    """The verdict comes first, so that the size limit can cut only evidence."""
    subject, findings = found.target, found.findings[:MAX_FINDINGS]
    workloads = ", ".join(subject.workloads) or "every workload"
    output.say(f"Scope: {workloads} in the namespace {subject.namespace} of {subject.cluster}.")
    output.say(found.summary, "the investigation")
    output.doubted[f"{subject.cluster}: {subject.label}"] = bool(found.doubt)
    if found.doubt:
        output.say(f"UNCONFIRMED, confidence {found.confidence:.2f}, so no fix may be offered. {found.doubt}")
    elif found.root_cause:
        output.say(f"A fresh read confirmed it. Confidence {found.confidence:.2f}.")
    if culprit := found.culprit:
        change = f" It changed {culprit.field} from {culprit.before} to {culprit.after}." if culprit.field else ""
        cited = " ".join(f"[{each.id}]" for each in culprit.evidence)
        text = f"{culprit.wording} commit {culprit.commit[:7]}: {culprit.subject}.{change} {culprit.caveat or ''}"
        if output.say(f"{text.strip()} {cited}", f"commit {culprit.commit[:7]}"):
            output.reads.append(CommitRead(source="", commit=culprit.commit))
    if found.suggested_request:
        actions = json.dumps(found.suggested_actions)
        output.say(f"The checked fix is the comment `/mergeops {found.suggested_request}`, or as actions: {actions}")
    for each in findings:
        cited = " ".join(f"[{evidence.id}]" for evidence in each.evidence)
        output.say(f"Finding ({each.severity}, {each.rule}): {each.message} {cited}", "the investigation")
    if found.ruled_out:
        output.say(f"Ruled out: {'; '.join(found.ruled_out)}")
    for missing in found.degraded:
        output.say(f"Not read: {missing.source}. {missing.reason}")
    for entry in found.timeline[-MAX_ENTRIES:]:
        cited = " ".join(f"[{evidence.id}]" for evidence in entry.evidence)
        if output.say(f"{entry.at:%Y-%m-%d %H:%M:%S} {entry.kind}: {entry.summary} {cited}", "the timeline"):
            output.recorded += entry.evidence
    for evidence in found.model_copy(update={"findings": findings}).evidence:
        output.cited(evidence)
