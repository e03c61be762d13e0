"""What a look at a merge may read. The server and the command line each fill it in their own way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mergeops.apply.clusters import Clusters
from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.results import FailureSite
from mergeops.contracts.run import Run
from mergeops.contracts.scope import Scope
from mergeops.investigate.result import Investigation


class Limits(NamedTuple):
    deadline: float
    """When to stop waiting for the change to arrive, in seconds since the epoch."""
    verify_seconds: float
    """How long it then has to become ready."""
    settle_seconds: float


@dataclass(frozen=True)
class Vantage:
    clusters: Clusters
    scope: Scope
    known_tip: str
    """The default branch's commit when it was last fetched."""
    open_catalog: Callable[[], Catalog]
    """Of the default branch as it is now. That is dear, so a merge that only waits must not ask for it."""
    run_at: Callable[[str, dict[str, bool]], Run]
    """From a commit, and the revisions already known to contain it or not."""
    investigate: Callable[[Sequence[FailureSite]], Investigation | None]
