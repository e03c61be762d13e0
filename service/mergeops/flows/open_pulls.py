"""Starts the checks of open pull requests that no push has started: after the installation, or on Re-run."""

from mergeops.flows.services import Services
from mergeops.github.checks import PLAN_CHECK, REVIEW_CHECK, has_check
from mergeops.github.jobs import Installed, PullUpdate, Rerun
from mergeops.github.repository import GitHubRepo, open_pulls


def start_checks(services: Services, job: Rerun | Installed) -> None:
    if isinstance(job, Rerun):
        _rerun(services, job)
        return
    for name in sorted(services.settings.repos.intersection(job.repos)):
        check_unseen_pulls(services, name, job.installation_id)


def check_unseen_pulls(services: Services, name: str, installation_id: int | None = None) -> None:
    """Once the checks are required, a pull request from before the installation would wait for them for ever."""
    repo = GitHubRepo(services.github, name, installation_id)
    for pull in open_pulls(repo):
        update = PullUpdate(
            delivery=f"installation-{pull.head.sha}",
            repo=name,
            installation_id=installation_id,
            number=pull.number,
            author=pull.author,
            head=pull.head.sha,
            cause="installation",
        )
        is_seen = any(services.inbox.holds_any(f"{update.thread}/{each}/") for each in ("update", "plan-check"))
        if not is_seen and not all(has_check(repo, each, update.head) for each in (REVIEW_CHECK, PLAN_CHECK)):
            services.submit(update)


def _rerun(services: Services, job: Rerun) -> None:
    """GitHub offers the button only to those who may write."""
    for pull in open_pulls(GitHubRepo(services.github, job.repo, job.installation_id)):
        if pull.head.sha == job.head:
            about = job.repo_fields() | {"number": pull.number, "author": pull.author}
            services.submit(PullUpdate(**about, head=job.head, cause="rerun"))
