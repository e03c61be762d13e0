"""Investigates what a failed plan was meant to change. It reads as the reader, like any investigation."""

from collections.abc import Sequence

import anyio

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.check import Check
from mergeops.core.errors import MergeopsError
from mergeops.investigate.graph import investigate
from mergeops.investigate.locate import locate, locate_in
from mergeops.investigate.result import Subject
from mergeops.kube.live import Live
from mergeops.plans.plan import Plan
from mergeops.plans.receipt import Receipt
from mergeops.secrets.redactor import Redactor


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
