"""Looks at the open receipts that are due. A look that finds nothing new asks GitHub nothing, and renders nothing."""

import hashlib
import math
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

import structlog
from pydantic import ValidationError

from mergeops.apply.merges.vantage import Limits, Vantage
from mergeops.apply.merges.watcher import look_at_merge
from mergeops.apps.catalog.catalog import Catalog
from mergeops.core.errors import MergeopsError, in_words
from mergeops.flows.merges.begin import main_catalog
from mergeops.flows.merges.publish import publish
from mergeops.flows.merges.record import OpenReceipt
from mergeops.flows.merges.vantage import readers_of, vantage_at
from mergeops.flows.services import Services
from mergeops.flows.sources import RepoSources, refresh
from mergeops.github.repository import GitHubRepo
from mergeops.repo.clones import Clone
from mergeops.repo.commands import GitError
from mergeops.repo.snapshot import Snapshot
from mergeops.store.watches import StoredWatch

SHORTEST_PAUSE_SECONDS = 3
LONGEST_PAUSE_SECONDS = 300
LONGEST_PAUSE_IN_A_ROLLOUT_SECONDS = 15
# Long pauses end together, so that their looks share one connection to each cluster.
SHARED_TICK_SECONDS = 60
# For GitHub to take the last word, after the limit.
GRACE_SECONDS = 24 * 3600

log = structlog.get_logger(__name__)


def look_at_due_receipts(services: Services, clock: Callable[[], float]) -> None:
    vantage_of = cache(partial(_vantage, services))
    for stored in services.watches.due(clock()):
        try:
            _look_and_tell(services, stored, vantage_of, clock)
        except ValidationError:
            log.exception("could not read an open receipt", job=stored.owner)
            services.watches.save(stored, clock() + LONGEST_PAUSE_SECONDS)
        except Exception as error:  # One receipt's trouble must not hold up the others.
            is_expected = isinstance(error, MergeopsError)
            log.warning(
                "could not update a receipt", job=stored.owner, problem=in_words(error), exc_info=not is_expected
            )


def next_look(now: float, moved_at: float, *, is_rolling_out: bool) -> float:
    """The longer that nothing has happened, the longer the pause."""
    longest = LONGEST_PAUSE_IN_A_ROLLOUT_SECONDS if is_rolling_out else LONGEST_PAUSE_SECONDS
    pause = min(max((now - moved_at) / 4, SHORTEST_PAUSE_SECONDS), longest)
    if pause < 2 * SHARED_TICK_SECONDS:
        return now + pause
    return math.floor((now + pause) / SHARED_TICK_SECONDS) * SHARED_TICK_SECONDS


def _look_and_tell(
    services: Services, stored: StoredWatch, vantage_of: Callable[[str], Vantage], clock: Callable[[], float]
) -> None:
    settings, now = services.settings, clock()
    record = OpenReceipt.model_validate_json(stored.record)
    repo, deadline = record.job.repo, record.began_at + settings.receipt_hours * 3600
    if repo not in settings.repos or not settings.bound_clusters(repo):
        services.watches.end(stored)
        return

    def save() -> None:
        is_rolling_out = any(each.settling and not each.receipt.is_final for each in record.watch.targets)
        services.watches.save(record.stored(), next_look(now, record.moved_at, is_rolling_out=is_rolling_out))

    # First, so that a look which fails, or ends the process, is not taken again at once.
    save()
    try:
        stages, unchanged = _stages(record), record.stored()
        if not record.watch.receipt.is_final:
            limits = Limits(deadline, settings.verify_seconds, settings.settle_seconds)
            look_at_merge(record.watch, vantage_of(repo), limits, now)
        record.moved_at = record.moved_at if _stages(record) == stages else now
        if record.stored() != unchanged:
            save()
        digest = hashlib.sha256(record.watch.receipt.model_dump_json().encode()).hexdigest()
        if digest != record.published:
            services.rate_limits.obeying(repo, partial(publish, services, record))
            record.published = digest
            save()
    except Exception:
        if now > deadline + GRACE_SECONDS:
            services.watches.end(stored)
        raise
    if record.watch.receipt.is_final:
        services.watches.end(stored)


def _stages(record: OpenReceipt) -> list[object]:
    return [(each.receipt.state, each.receipt.arrived_at, bool(each.settling)) for each in record.watch.targets]


def _vantage(services: Services, name: str) -> Vantage:
    settings, repo = services.settings, GitHubRepo(services.github, name)
    sources, clone = RepoSources(services, repo), Clone(settings.data_dir, name)
    # This replica may have no clone yet.
    main = Snapshot(clone.directory, clone.last_fetched() or refresh(services, repo), services.redactor)

    def fetch(revision: str) -> None:
        services.rate_limits.obeying(name, partial(refresh, services, repo))
        # An Application may follow another branch, or have a source in another repository.
        with suppress(GitError):
            sources.ensure_commit(main, revision)

    def open_catalog() -> Catalog:
        return services.rate_limits.obeying(name, partial(main_catalog, services, sources))

    readers = readers_of(settings.bound_clusters(name), settings.bindings[name])
    return vantage_at(main, *readers, open_catalog, fetch)
