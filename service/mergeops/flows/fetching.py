"""Makes the fetcher for a request."""

from mergeops.core.settings import Settings
from mergeops.remote.fetcher import OFFLINE, Fetcher
from mergeops.remote.hosts import HostPolicy
from mergeops.remote.mentions import CommitMentions
from mergeops.remote.trust import Trust
from mergeops.repo.snapshot import Snapshot


def anonymous_fetcher(settings: Settings, main: Snapshot) -> Fetcher:
    """Reads what a commit names, with no login."""
    if not settings.fetch:
        return OFFLINE
    hosts = HostPolicy(settings.chart_hosts, settings.private_hosts)
    return Fetcher(settings.data_dir / "remote", Trust([CommitMentions(main)]), hosts)
