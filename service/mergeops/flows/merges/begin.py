"""Renders what a merged pull request changed, and stores what to watch."""

import time

from mergeops.apply.merged_plan import just_before
from mergeops.apply.merges.derive import derive_watch
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison
from mergeops.core.errors import InputError, TransientError
from mergeops.flows.merges.record import OpenReceipt
from mergeops.flows.merges.vantage import readers_of
from mergeops.flows.planning import catalog_at
from mergeops.flows.review_pull import usable_config
from mergeops.flows.services import Services
from mergeops.flows.sources import RepoSources
from mergeops.flows.thread import Thread
from mergeops.github.jobs import PullMerged
from mergeops.github.repository import GitHubPull
from mergeops.github.webhooks import Pull
from mergeops.repo.config import RepoConfig
from mergeops.repo.history import changed_paths, merge_base
from mergeops.report.comments import render

NOT_MERGED = "Only a pull request that was merged into the default branch can be verified."
NOTHING_TO_WATCH = "This pull request changed nothing in a cluster that the repository is bound to."


def begin_receipt(services: Services, job: PullMerged) -> None:
    thread = Thread(services, job)
    if (reason := _begin(services, job, thread)) and job.asked_in:
        thread.reply(render("notice", text=reason))


def main_catalog(services: Services, sources: RepoSources) -> Catalog:
    main = sources.default_branch()
    return catalog_at(services.settings, main, usable_config(main, sources) or RepoConfig(), sources.fetcher(main))


def _begin(services: Services, job: PullMerged, thread: Thread) -> str | None:
    """Gives the reason if there is nothing to watch."""
    settings, pull = services.settings, GitHubPull(thread.repo, job.number).read()
    if not pull.merged or pull.base.ref != thread.repo.details.default_branch:
        return NOT_MERGED
    if not (clusters := settings.bound_clusters(job.repo)):
        return NOTHING_TO_WATCH
    scope, _ = readers_of(clusters, settings.bindings[job.repo])
    comparison = _what_landed(main_catalog(services, thread.sources), thread.sources, pull)
    watch = derive_watch(comparison, scope, pull.merged_at)
    if not watch.targets:
        return NOTHING_TO_WATCH
    now, is_quiet = time.time(), bool(pull.user and pull.user.is_bot) and not job.asked_in
    services.watches.begin(OpenReceipt(job=job, watch=watch, is_quiet=is_quiet, began_at=now, moved_at=now).stored())
    return None


def _what_landed(tip: Catalog, sources: RepoSources, pull: Pull) -> Comparison:
    main = tip.tree.snapshot
    try:
        landed = main.at(pull.merge_commit_sha or "")
    except InputError as error:
        raise TransientError("The merge has not reached GitHub's git remote yet.") from error
    base, head = sources.pull_sides(main, pull)
    before = just_before(landed, pull.commits, changed_paths(merge_base(base, head), head))
    return Comparison(*(tip.at(tip.tree.at(each)) for each in (before, landed)))
