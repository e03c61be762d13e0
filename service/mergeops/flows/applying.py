"""Executes an approved plan, verifies it, and investigates if it failed, for the command line and GitHub alike."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

import anyio

from mergeops.apply.clusters import Clusters
from mergeops.apply.execute import execute, preflight
from mergeops.apply.verify import verify
from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.check import Check, SustainedCheck
from mergeops.contracts.results import Status
from mergeops.contracts.run import Run
from mergeops.core.errors import MergeopsError
from mergeops.investigate.graph import investigate
from mergeops.investigate.locate import locate, locate_in
from mergeops.investigate.result import Subject
from mergeops.kube.live import Live
from mergeops.plans.plan import Plan
from mergeops.plans.receipt import Receipt
from mergeops.repo.commands import GitError
from mergeops.repo.commits import is_ancestor
from mergeops.secrets.redactor import Redactor
from mergeops.store.effects import Effects

SETBACKS: tuple[Status, ...] = ("refused", "failed", "pending")


def run_at(plan: Plan, catalog: Catalog, fetch: Callable[[str], object]) -> Run:
    """`fetch` is asked for a revision that a controller reports and the clone does not have yet."""
    snapshot, known = catalog.tree.snapshot, dict[str, bool]()

    def contains_commit(revision: str) -> bool:
        if revision not in known and re.fullmatch(r"[0-9a-f]{40}", revision):
            try:
                known[revision] = is_ancestor(snapshot, revision)
            except GitError:
                # If the fetch fails, the next look tries again.
                with suppress(GitError):
                    fetch(revision)
                    known[revision] = False
                    known[revision] = is_ancestor(snapshot, revision)
        return known.get(revision, False)

    return Run(plan.id, catalog, contains_commit)


def execute_plan(receipt: Receipt, plan: Plan, clusters: Clusters, run: Run, effects: Effects) -> Receipt:
    """Nothing is written unless the live state is still what every step assumed."""
    results = preflight(plan.steps, clusters, run, effects) or execute(plan.steps, clusters, run, effects)
    statuses = {each.status for each in results}
    return receipt.with_results(next((each for each in SETBACKS if each in statuses), "ok"), results)


def verify_plan(receipt: Receipt, plan: Plan, clusters: Clusters, run: Run, timeout: float, settle: float) -> Receipt:
    deployed = [each for each in plan.changes if each.app not in plan.undeployed_charts]
    # A condition alone could be met by the state before the change.
    is_unchecked = all(isinstance(each, SustainedCheck) for each in plan.checks)
    if is_unchecked and (deployed or plan.not_rendered) and not plan.is_proven_by_its_steps:
        return receipt.ended(
            "pending", "Verification", "It is merged, but mergeops can see nothing that shows it to be live."
        )
    if not any(not each.needs_kubernetes or clusters.reachable_reader(each.cluster) for each in plan.checks):
        timeout = 0
    return receipt.with_results(*verify(plan.checks, clusters, run, timeout=timeout, settle=settle))


def with_investigation(receipt: Receipt, plan: Plan, live: Live, catalog: Catalog, redactor: Redactor) -> Receipt:
    """Never raises: the receipt matters more."""
    if not live.clusters:
        return receipt
    failed = {each.name for each in receipt.checks if each.status == "failed"}
    try:
        culpable = [each for each in plan.checks if each.name in failed]
        if not (subject := _subject(culpable, live, catalog) or _subject(plan.checks, live, catalog)):
            return receipt
        found = anyio.run(investigate, subject, live, catalog, redactor)
    except Exception as error:
        reason = str(error) if isinstance(error, MergeopsError) else f"It ended with `{error!r}`."
        return receipt.model_copy(update={"not_investigated": redactor.text(reason)})
    return receipt.model_copy(update={"investigation": found.model_dump(mode="json")})


def _subject(checks: Sequence[Check], live: Live, catalog: Catalog) -> Subject | None:
    """The narrowest that the checks name: workloads come before an app or a whole namespace."""
    sites = [(each.cluster, each.failure_site) for each in checks]
    for cluster, site in sorted(sites, key=lambda each: not (each[1].namespace and each[1].workload)):
        if site.app:
            return locate(live, catalog, site.app, None)
        if site.namespace:
            beside = (other.workload for at, other in sites if (at, other.namespace) == (cluster, site.namespace))
            return locate_in(live, catalog, cluster, site.namespace, list(filter(None, beside)))
    return None
