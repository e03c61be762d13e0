"""A review as GitHub shows it."""

from mergeops.report.changes import fitted_changes
from mergeops.report.comments import lines_url, render
from mergeops.report.split import fit_comment
from mergeops.report.wording import headline
from mergeops.review.result import Finding, Review


def finding_url(review: Review, repo_url: str, finding: Finding) -> str:
    commit = review.head if finding.side == "head" else review.base
    return lines_url(repo_url, commit, finding.path, finding.line, finding.line)


def summary_comment(review: Review, repo_url: str) -> str:
    body = render(
        "review",
        review=review,
        headline=headline(review),
        changes=fitted_changes(review.changes),
        url_of=lambda finding: finding_url(review, repo_url, finding),
    )
    return fit_comment(body, "The rest does not fit here. `mergeops review` prints all of it.")


def inline_comment(finding: Finding) -> str:
    return f"{render('inline_finding', finding=finding)}\n\n<!-- mergeops:finding:{finding.fingerprint} -->"
