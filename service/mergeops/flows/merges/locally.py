"""Verifies the change between two commits of a checkout, with the caller's own credentials."""

import time
from pathlib import Path

from mergeops.apply.merges.derive import derive_watch
from mergeops.apply.merges.vantage import Limits
from mergeops.apply.merges.watcher import look_at_merge
from mergeops.apply.verify import pause_after
from mergeops.apps.catalog.lookup import targets_in
from mergeops.core.settings import Settings
from mergeops.flows.fetching import local_fetcher
from mergeops.flows.kubeconfig import callers_cluster
from mergeops.flows.merges.vantage import readers_of, vantage_at
from mergeops.flows.review import compare
from mergeops.plans.merge_receipt import MergeReceipt
from mergeops.repo.commands import git
from mergeops.repo.commits import is_ancestor
from mergeops.repo.config import load_config
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor


def verify_locally(
    settings: Settings,
    directory: Path | None,
    context: str | None,
    revisions: tuple[str, str],
    environment: str | None,
    timeout: float,
) -> MergeReceipt:
    """`revisions` are the base and the head. What the checkout has on top of the head may have superseded it."""
    checkout = Snapshot.local(directory, Redactor(settings.secrets()))
    base, head = map(checkout.at, revisions)
    main = checkout if is_ancestor(head, checkout.commit) else head
    comparison = compare(settings, load_config(main), base, head, local_fetcher(settings))
    if environment:
        targets_in(comparison.head, environment)  # It refuses a name that the repository does not have.
    known = callers_cluster(context, settings.clusters)
    watch = derive_watch(comparison, readers_of(known, None)[0], environment=environment)
    catalog = comparison.head.at(comparison.head.tree.at(main))

    def fetch(revision: str) -> None:
        git(main.directory, "fetch", "--quiet", "--no-write-fetch-head", "origin", revision)

    vantage, start = vantage_at(main, *readers_of(known, None), lambda: catalog, fetch), time.time()
    # A cluster that does not answer now is not asked again.
    is_in_reach = not watch.targets or vantage.clusters.reachable_reader(None)
    limits = Limits(start + timeout if is_in_reach else start, timeout, settings.settle_seconds)
    while True:
        look_at_merge(watch, vantage, limits, time.time())
        if watch.receipt.is_final:
            return watch.receipt
        time.sleep(pause_after(time.time() - start))
