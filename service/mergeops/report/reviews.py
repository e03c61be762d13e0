"""A review as GitHub shows it."""

from mergeops.report.changes import fitted_changes
from mergeops.report.comments import lines_url, render
from mergeops.report.findings import fitted_findings
from mergeops.report.reach import in_few_words
from mergeops.report.split import fit_comment
from mergeops.report.wording import headline, supplied_in_words
from mergeops.review.result import Finding, Review


def finding_url(review: Review, repo_url: str, finding: Finding) -> str | None:
    """None if the finding could be placed only in a supplied file."""
    if finding.supplied and f"{finding.path}/".startswith(tuple(_supplied_folders(review))):
        return None
    commit = review.head if finding.side == "head" else review.base
    return lines_url(repo_url, commit, finding.path, finding.line, finding.line)


def _supplied_folders(review: Review) -> list[str]:
    return [f"{path.rstrip('/')}/" for each in review.supplied for path in (each.path, each.base_path) if path]


def summary_comment(review: Review, repo_url: str) -> str:
    body = render(
        "review",
        review=review,
        headline=headline(review),
        supplied=list(map(supplied_in_words, review.supplied)),
        findings=fitted_findings(review),
        changes=fitted_changes(review.changes),
        url_of=lambda finding: finding_url(review, repo_url, finding),
    )
    return fit_comment(body, "The rest does not fit here. `mergeops review` prints all of it.")


def inline_comment(finding: Finding, repeats: int = 0) -> str:
    """`repeats` is the number of other lines that have the same finding, and get no comment of their own."""
    body = render("inline_finding", finding=finding, repeats=repeats, reach=in_few_words(finding.targets))
    return f"{body}\n\n<!-- mergeops:finding:{finding.fingerprint} -->"
