"""Reviews the change between two commits, for the command line and for GitHub alike."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, partial
from typing import Any

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison
from mergeops.apps.supplied import SuppliedInputs
from mergeops.apps.tree import Tree
from mergeops.contracts.admission import ObjectVerdict
from mergeops.contracts.scope import Scope
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.settings import Settings
from mergeops.flows.fetching import anonymous_fetcher
from mergeops.flows.kubeconfig import callers_cluster
from mergeops.kube.live import OptionalReaders
from mergeops.remote.fetcher import Fetcher
from mergeops.repo.commands import GitError
from mergeops.repo.config import RepoConfig
from mergeops.repo.history import merge_base, uncommitted_paths
from mergeops.repo.snapshot import Snapshot
from mergeops.review.contexts import Contexts
from mergeops.review.head_start import head_start
from mergeops.review.result import Review
from mergeops.review.reviewer import review_comparison
from mergeops.review.scanners import ScannerTable


def compare(
    settings: Settings,
    config: RepoConfig,
    base: Snapshot,
    head: Snapshot,
    fetcher: Fetcher | None = None,
    scope: Scope | None = None,
) -> Comparison:
    """From where the head branched off, as a PR shows it. Where git does not say what is deployed, `scope` may."""
    try:
        fork_point = Tree(merge_base(base, head))
    except GitError as error:
        raise InputError("The two commits share no history. In a shallow clone, fetch more of it.") from error
    fetcher = fetcher or anonymous_fetcher(settings, base)

    live = cache(partial(_live_objects, scope)) if scope else None

    def compared() -> Comparison:
        before = Catalog(fork_point, config, fetcher, settings.schema_catalog, live)
        return Comparison(before, before.at(fork_point.at(head)), on_rendered=head_start)

    comparison = compared()
    is_behind = fetcher.learns_from(base.commit) and fork_point.snapshot.commit != base.commit
    if is_behind and comparison.targets and (untrusted := fetcher.untrusted):
        # The default branch may name a source only in a template, which shows once the same targets are rendered there.
        tip = Catalog(fork_point.at(base), config, fetcher, settings.schema_catalog, live)
        tip.render_all(tip.by_key[each.target.key] for each in comparison.targets if each.target.key in tip.by_key)
        return comparison if fetcher.untrusted == untrusted else compared()
    return comparison


def _live_objects(scope: Scope, api_version: str, kind: str) -> list[dict[str, Any]]:
    """A cluster that is out of reach, or that lacks the kind, has none."""
    found: list[dict[str, Any]] = []
    for reader in filter(None, map(scope.reader_for, scope.clusters)):
        with suppress(MergeopsError):
            found += reader.list(reader.kind(kind, api_version))
    return found


def review_by_rules(
    comparison: Comparison,
    scope: Scope | None = None,
    scanners: ScannerTable | None = None,
    verdicts: Sequence[ObjectVerdict] = (),
    inputs: SuppliedInputs | None = None,
) -> Review:
    return review_comparison(comparison, datetime.now(UTC).date(), scope, scanners, verdicts, inputs)


def reading_scope(settings: Settings, repo: str, *, is_private: bool) -> Scope | None:
    """The clusters that a review on the server may read. None where what it read could not be posted."""
    clusters = {name: each.without_appliers() for name, each in settings.bound_clusters(repo).items()}
    if not clusters or not settings.shows_live_data(repo, is_private=is_private):
        return None
    binding = settings.bindings[repo]
    return Scope(clusters, OptionalReaders(clusters, binding).reader, binding)


def callers_reading_scope(context: str) -> Scope:
    """One context of the kubeconfig of whoever runs the command line."""
    clusters = callers_cluster(context)
    return Scope(clusters, OptionalReaders(clusters, None).reader, is_local=True)


def unread_cluster_notes(comparison: Comparison, scope: Scope) -> list[str]:
    """Tells someone who named a context where it was not used."""
    if not scope.reader_for(scope.only_cluster):
        return [f"The context {scope.only_cluster} is out of reach, so this review rests on git alone."]
    contexts = Contexts(comparison, scope)
    changed = (each.target for each in comparison.targets if each.changes)
    in_clusters = (each for each in changed if not each.is_terraform and not each.is_workflow)
    if unplaced := [each.label for each in in_clusters if not contexts.cluster_holding(each)]:
        return [f"The change spans several clusters, so {scope.only_cluster} was not read for {', '.join(unplaced)}."]
    return []


def checkout_notes(comparison: Comparison) -> list[str]:
    """What someone who reviews their own checkout may have expected to be in the review."""
    base, head = comparison.base.tree.snapshot, comparison.head.tree.snapshot
    notes = ["The base and the head are the same commit."] if base.commit == head.commit else []
    if edited := uncommitted_paths(head):
        more = f" and {len(edited) - 1} more" if len(edited) > 1 else ""
        notes.append(f"Uncommitted edits were left out: {edited[0]}{more}. Commit them to have them reviewed.")
    return notes
