"""A review as SARIF 2.1.0, for code scanning."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from mergeops.repo.config import TeamRule
from mergeops.review.engine import rule_descriptions
from mergeops.review.result import Finding, NotReviewed, Review

NOT_REVIEWED = "review/not-reviewed"
LEVELS = {"low": "note", "medium": "warning", "high": "error", "critical": "error"}


def as_sarif(review: Review, team_rules: Sequence[TeamRule] = ()) -> dict[str, Any]:
    findings = [*review.findings, *review.waived]
    descriptions = rule_descriptions() | {each.rule_id: each.message for each in team_rules}
    # A scanner's checks are not listed anywhere, and the message of each is its title.
    described = {each.rule: descriptions.get(each.rule, each.message) for each in findings}
    if review.not_reviewed:
        described[NOT_REVIEWED] = "A changed file was not fully reviewed."
    rules = [{"id": rule, "shortDescription": {"text": text}} for rule, text in sorted(described.items())]
    run = {
        "tool": {"driver": {"name": "mergeops", "rules": rules}},
        "invocations": [{"executionSuccessful": True}],
        "results": [*map(_result, findings), *map(_unreviewed, review.not_reviewed)],
        "properties": {"complete": review.complete},
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _result(finding: Finding) -> dict[str, Any]:
    removed = " (The cause is a removed line; its number is the old file's.)" if finding.side == "base" else ""
    return {
        "ruleId": finding.rule,
        "level": LEVELS[finding.severity],
        "message": {"text": " ".join([finding.message, *finding.also]) + removed},
        "locations": [_location(finding.path, finding.line)],
        "partialFingerprints": {"mergeops/v1": finding.fingerprint},
        "suppressions": [{"kind": "external", "justification": finding.waiver}] if finding.waiver else [],
        "properties": {"severity": finding.severity, "resource": finding.resource, "targets": finding.targets}
        | ({"supplied": finding.supplied} if finding.supplied else {}),
    }


def _unreviewed(gap: NotReviewed) -> dict[str, Any]:
    return {
        "ruleId": NOT_REVIEWED,
        "level": "error" if gap.is_new else "warning" if gap.deploys else "note",
        "message": {"text": f"Not reviewed: {gap.reason}"},
        "locations": [_location(gap.path, 1)],
    }


def _location(path: str, line: int) -> dict[str, Any]:
    return {"physicalLocation": {"artifactLocation": {"uri": quote(path)}, "region": {"startLine": line}}}
