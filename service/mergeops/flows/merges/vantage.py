"""Opens the clusters and the repository for a look at a merge."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import anyio
import structlog

from mergeops.apply.clusters import Clusters
from mergeops.apply.merges.vantage import Vantage
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.tree import Tree
from mergeops.contracts.results import FailureSite
from mergeops.contracts.run import Run
from mergeops.contracts.scope import Scope
from mergeops.core.clusters import Binding, Cluster
from mergeops.core.errors import TransientError, in_words
from mergeops.flows.applying import containment_test, failure_subject
from mergeops.investigate.graph import investigate
from mergeops.investigate.result import Investigation
from mergeops.kube.live import Live
from mergeops.repo.config import RepoConfig
from mergeops.repo.snapshot import Snapshot

log = structlog.get_logger(__name__)


def readers_of(clusters: Mapping[str, Cluster], binding: Binding | None) -> tuple[Scope, Clusters]:
    """No policy has judged what a person's merge names, so every read keeps to the binding. With none, it is local."""
    readers = {name: each.without_appliers() for name, each in clusters.items()}
    opened = Clusters(readers, binding, keeps_to_binding=True)
    return Scope(readers, opened.reachable_reader, binding, is_local=binding is None), opened


def vantage_at(
    main: Snapshot,
    scope: Scope,
    clusters: Clusters,
    open_catalog: Callable[[], Catalog],
    fetch: Callable[[str], object],
) -> Vantage:
    """`fetch` is asked for a revision that a controller reports and the clone does not have yet."""
    unrendered, open_catalog = Catalog(Tree(main), RepoConfig()), cache(open_catalog)

    def run_at(commit: str, known: dict[str, bool]) -> Run:
        contains_commit = containment_test(Snapshot(main.directory, commit, main.redactor), fetch, known)
        return Run(f"merge/{commit}", unrendered, contains_commit, merged_commit=commit)

    def investigate_sites(sites: Sequence[FailureSite]) -> Investigation | None:
        live, catalog = Live(scope.clusters, scope.binding), open_catalog()
        try:
            subject = failure_subject(sites, live, catalog)
            return anyio.run(investigate, subject, live, catalog, main.redactor) if subject else None
        except TransientError:
            raise
        except Exception as error:  # The receipt matters more.
            log.warning("could not investigate", problem=main.redactor.text(in_words(error)))
            return None

    return Vantage(clusters, scope, main.commit, open_catalog, run_at, investigate_sites)
