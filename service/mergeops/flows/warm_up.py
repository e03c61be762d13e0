"""Follows a push to the default branch, and works out ahead of time what every later request would need."""

import structlog

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.feeds import feeds_of
from mergeops.core import results
from mergeops.core.errors import MergeopsError
from mergeops.flows.fetching import RepoAccess
from mergeops.flows.list_apps import list_apps
from mergeops.flows.planning import catalog_at
from mergeops.flows.services import Services
from mergeops.flows.sources import refresh
from mergeops.github.repository import GitHubRepo
from mergeops.remote.trust import Trust
from mergeops.repo.clones import Clone
from mergeops.repo.config import load_config
from mergeops.repo.search.index import index_of
from mergeops.repo.snapshot import Snapshot

log = structlog.get_logger(__name__)


def after_push(services: Services, repo: GitHubRepo) -> None:
    """Listing the targets renders their owners, such as a chart that generates Applications."""
    settings, commit = services.settings, refresh(services, repo)
    if repo.name not in settings.repos or not results.is_on_disk():
        return
    try:
        main = Snapshot(Clone(settings.data_dir, repo.name).directory, commit, services.redactor)
        access = RepoAccess(services, repo, main)
        fetcher = access.public_fetcher() if results.is_shared() else access.fetcher(Trust.in_everything())
        warm(catalog := catalog_at(settings, main, load_config(main), fetcher))
        log.info("warmed the cache", targets=len(catalog.targets))
    except MergeopsError as error:
        # The next request meets the same problem, and has someone to tell.
        log.warning("could not warm the cache", problem=str(error))


def warm(catalog: Catalog) -> None:
    main = catalog.tree.snapshot
    list_apps(catalog)
    feeds_of(main, catalog.config, lambda: catalog)
    index_of(main)
