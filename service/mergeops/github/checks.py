"""Check runs."""

from dataclasses import dataclass
from typing import Any, Literal

from mergeops.github.repository import GitHubRepo

REVIEW_CHECK = "mergeops/review"
PLAN_CHECK = "mergeops/plan"
RECEIPT_CHECK = "mergeops/receipt"
MAX_TITLE_CHARS = 200
MAX_SUMMARY_BYTES = 65_000


@dataclass(frozen=True)
class CheckRun:
    name: str
    commit: str
    conclusion: Literal["success", "neutral", "failure"]
    title: str
    summary: str


def add_check_run(repo: GitHubRepo, run: CheckRun, external_id: str) -> str:
    summary = run.summary.encode()[:MAX_SUMMARY_BYTES].decode(errors="ignore")
    body = {"name": run.name, "head_sha": run.commit, "external_id": external_id}
    body |= {"status": "completed", "conclusion": run.conclusion}
    output = {"title": run.title[:MAX_TITLE_CHARS], "summary": summary}
    return str(repo.call("checks", "POST", f"/repos/{repo.name}/check-runs", {**body, "output": output})["id"])


def find_check_run(repo: GitHubRepo, run: CheckRun, external_id: str) -> str | None:
    return next(
        (str(each["id"]) for each in _runs(repo, run.name, run.commit) if each["external_id"] == external_id), None
    )


def find_same_verdict(repo: GitHubRepo, run: CheckRun, external_id: str) -> str | None:
    """Only the newest of its name counts on GitHub, so a re-run that judges otherwise must post again."""
    newest = max(_runs(repo, run.name, run.commit), key=lambda each: int(each["id"]), default=None)
    said = newest and (newest["external_id"], newest["conclusion"], newest["output"]["title"])
    return str(newest["id"]) if newest and said == (external_id, run.conclusion, run.title[:MAX_TITLE_CHARS]) else None


def has_check(repo: GitHubRepo, name: str, commit: str) -> bool:
    return bool(_runs(repo, name, commit))


def newest_summary(repo: GitHubRepo, name: str, commit: str) -> str:
    """Empty if the commit has no such check."""
    newest = max(_runs(repo, name, commit), key=lambda each: int(each["id"]), default=None)
    return (newest and newest["output"]["summary"]) or ""


def _runs(repo: GitHubRepo, name: str, commit: str) -> list[Any]:
    path = f"/repos/{repo.name}/commits/{commit}/check-runs"
    return list(repo.call("checks", "GET", path, check_name=name, filter="all", per_page=100)["check_runs"])


def not_a_plan(commit: str) -> CheckRun:
    """So that the check can be required of every PR."""
    return CheckRun(
        PLAN_CHECK, commit, "success", "No plan here", "It adds no plan file, so mergeops will apply nothing."
    )
