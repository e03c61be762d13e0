"""Posts a check run once."""

from functools import partial

from mergeops.flows.services import Services
from mergeops.github.checks import CheckRun, add_check_run, find_check_run, find_same_verdict
from mergeops.github.repository import GitHubRepo

REVIEW_CHECK = "mergeops/review"
PLAN_CHECK = "mergeops/plan"


def not_a_plan(commit: str) -> CheckRun:
    """So that the check can be required of every PR."""
    return CheckRun(
        PLAN_CHECK, commit, "success", "No plan here", "It adds no plan file, so mergeops will apply nothing."
    )


def post_check_run(services: Services, repo: GitHubRepo, run: CheckRun, request: str) -> None:
    key = f"{request}/check/{run.name}/{run.commit}"
    find = find_same_verdict if services.is_action else find_check_run
    services.effects.once(key, request, partial(find, repo, run), partial(add_check_run, repo, run))
