"""Starts a repository's check for drift whenever its config says that one is due."""

from mergeops.flows.services import Services
from mergeops.github.jobs import DriftCheck
from mergeops.repo.clones import Clone
from mergeops.repo.config import load_config
from mergeops.repo.snapshot import Snapshot


def submit_due_check(services: Services, repo: str, now: float) -> None:
    """Each period has one job, however often this is called. It reads only the clone, and asks GitHub nothing."""
    clone = Clone(services.settings.data_dir, repo)
    if not (commit := clone.last_fetched()):
        return
    if minutes := load_config(Snapshot(clone.directory, commit, services.redactor)).drift.every_minutes:
        next_at = (int(now) // (minutes * 60) + 1) * minutes * 60
        services.submit(DriftCheck(delivery=f"drift-{next_at}", repo=repo, installation_id=None, next_at=next_at))
