"""Reviews a fork's pull request with a token that can only read, and so posts nothing."""

from dataclasses import dataclass

from mergeops.flows.review import compare, review_by_rules
from mergeops.flows.review_pull import check_run_for, usable_config
from mergeops.flows.services import Services
from mergeops.flows.sources import Sources
from mergeops.github.checks import CheckRun
from mergeops.github.jobs import PullUpdate
from mergeops.github.pulls import GitHubPull
from mergeops.github.repository import GitHubRepo
from mergeops.repo.config import RepoConfig
from mergeops.report.reviews import summary_comment
from mergeops.review.result import Finding


@dataclass(frozen=True)
class UnpostedReview:
    check: CheckRun
    findings: list[Finding]


def review_fork(services: Services, update: PullUpdate) -> UnpostedReview:
    """By the rules alone, with the default branch's config."""
    repo = GitHubRepo(services.github, update.repo)
    sources = Sources(services, repo)
    main = sources.default_branch()
    config = usable_config(main, sources) or RepoConfig()
    sides = sources.pull_sides(main, GitHubPull(repo, update.number).read())
    review = review_by_rules(compare(services.settings, config, *sides))
    review.notes += services.redactor.json(sources.notes)
    return UnpostedReview(check_run_for(review, config, summary_comment(review, sources.urls[""])), review.findings)
