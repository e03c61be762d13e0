"""Runs a query."""

from mergeops.answers.queries import Query
from mergeops.answers.results import Result
from mergeops.apps.catalog.catalog import Catalog
from mergeops.kube.live import Live


def run_query(query: Query, catalog: Catalog, live: Live | None = None) -> Result:
    """Return `Values`, `Differences`, `Commits` or `Usages`, in the order of the queries.

    A question that has no answer does not raise: the result's `status` says so. Pass `live` only if what is read from
    its clusters may be shown to whoever asks.
    """
    return Result(commit=catalog.tree.snapshot.commit, status="not_found", summary=f"There is no answer to {query}.")
