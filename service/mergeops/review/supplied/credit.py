"""Decides which changed files count as reviewed because of a supplied input.

An input does not say which files went into it. So a file counts only if the team lists it, or if it is the source
of a generator and one of its changed lines spells a value that changes in the input.
"""

from collections.abc import Collection, Sequence

from mergeops.apps.catalog.other_tools import tool_of
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.globs import glob
from mergeops.apps.supplied import SuppliedTarget
from mergeops.apps.targets import NO_ENVIRONMENT, OpaqueSource
from mergeops.apps.tree import ancestors
from mergeops.review.coverage.accounting import Account
from mergeops.review.coverage.files import SCRIPT
from mergeops.review.result import NotReviewed

HOW_TO_CREDIT = "If what was supplied shows all of its effect, name it with --covers."


def likely_sources(comparison: Comparison, supplied: SuppliedTarget, covers: Sequence[str]) -> set[str]:
    """The changed files from which such an input is made."""
    paths = supplied.shown.paths
    return {*listed_in(paths, covers), *(each for each in paths if _is_generated_from(comparison, supplied, each))}


def listed_in(paths: Sequence[str], covers: Sequence[str]) -> set[str]:
    """A folder stands for all that is in it."""
    patterns = list(map(glob, covers))
    return {path for path in paths if any(each(one) for each in patterns for one in (path, *ancestors(path)))}


def credited(
    comparison: Comparison,
    account: Account,
    shown: Collection[str],
    unproven: Collection[str],
    environments: Collection[str],
) -> Account:
    """`shown` are the files whose effect the inputs show in these environments. `unproven` ones may be sources too."""

    def is_settled(gap: NotReviewed) -> bool:
        if gap.path not in shown or gap.is_new or not gap.deploys:
            return False
        if not all(_is_beyond_mergeops(comparison, each) for each in comparison.targets if gap.path in each.paths):
            return False
        same = comparison.head.environments.same
        is_only_one = NO_ENVIRONMENT in environments and len(gap.environments) == 1
        return is_only_one or all(any(same(one, each) for each in environments) for one in gap.environments)

    def explained(gap: NotReviewed) -> NotReviewed:
        is_in_doubt = gap.path in unproven and gap.path not in shown and gap.deploys and not gap.is_new
        return gap.model_copy(update={"reason": f"{gap.reason} {HOW_TO_CREDIT}"}) if is_in_doubt else gap

    remaining = [explained(each) for each in account.not_reviewed if not is_settled(each)]
    reviewed = {*account.reviewed, *shown} - {each.path for each in remaining}
    return Account(sorted(reviewed), remaining, [each for each in account.ignored if each not in reviewed])


def _is_generated_from(comparison: Comparison, supplied: SuppliedTarget, path: str) -> bool:
    readers = [each for each in comparison.targets if path in each.paths]
    is_plan = supplied.input.kind == "terraform-plan"
    if readers:
        return all(_is_beyond_mergeops(comparison, each) and each.target.is_terraform == is_plan for each in readers)
    catalog = comparison.head if path in comparison.head.tree.files else comparison.base
    tool = tool_of(path) or next(iter(catalog.tools.around(path)), None)
    # A script may do more than generate.
    return bool(tool and supplied.input.kind in tool.gives) and not SCRIPT.search(path)


def _is_beyond_mergeops(comparison: Comparison, target: TargetChange) -> bool:
    """Whether a plugin or another tool renders it."""
    catalog = comparison.head if target.after else comparison.base
    is_opaque = any(isinstance(each, OpaqueSource) and each.cause == "limit" for each in target.target.sources)
    return is_opaque or bool(catalog.wrapping_tool(target.target))
