"""Reviews the change between two commits, for the command line and for GitHub alike."""

from datetime import UTC, datetime

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.settings import Settings
from mergeops.repo.commands import GitError
from mergeops.repo.config import RepoConfig
from mergeops.repo.history import merge_base, uncommitted_paths
from mergeops.repo.snapshot import Snapshot
from mergeops.review.result import Review
from mergeops.review.reviewer import review_comparison


def compare(settings: Settings, config: RepoConfig, base: Snapshot, head: Snapshot) -> Comparison:
    """From where the head branched off, as a PR shows it."""
    try:
        fork_point = Tree(merge_base(base, head))
    except GitError as error:
        raise InputError("The two commits share no history. In a shallow clone, fetch more of it.") from error
    before = Catalog(fork_point, config, settings.chart_hosts)
    return Comparison(before, before.at(fork_point.at(head)))


def review_by_rules(comparison: Comparison) -> Review:
    return review_comparison(comparison, datetime.now(UTC).date())


def checkout_notes(comparison: Comparison) -> list[str]:
    """What someone who reviews their own checkout may have expected to be in the review."""
    base, head = comparison.base.tree.snapshot, comparison.head.tree.snapshot
    notes = ["The base and the head are the same commit."] if base.commit == head.commit else []
    if edited := uncommitted_paths(head):
        more = f" and {len(edited) - 1} more" if len(edited) > 1 else ""
        notes.append(f"Uncommitted edits were left out: {edited[0]}{more}. Commit them to have them reviewed.")
    return notes
