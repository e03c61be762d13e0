"""Works out why a plan no longer has its digest. It only words a refusal: nothing here can approve a plan.

Either someone edited the plan, or it is outdated: the same file and edits now deploy something else, because the
default branch has moved or because mergeops has learned to render it differently.
"""

from typing import Literal

from mergeops.apps.comparison import Comparison
from mergeops.contracts.check import DeliveryCheck
from mergeops.plans.digest import applied_objects, edits_digest, plan_checksum, plan_digest
from mergeops.plans.plan import Plan

Mismatch = Literal["edited", "outdated", "unknown"]

MAX_LIVE_CHANGES = 100


def cause_of_mismatch(claimed: Plan, derived: Plan, comparison: Comparison) -> Mismatch:
    """`claimed` is the plan's file, and `derived` is what the commits give today."""
    edits = edits_digest(comparison.base.tree, comparison.head.tree, derived.edited_files)
    if claimed.checksum:
        return "outdated" if plan_checksum(claimed, edits) == claimed.checksum else "edited"
    return _cause_without_checksum(claimed, derived, edits, applied_objects(claimed, comparison.head))


def _cause_without_checksum(claimed: Plan, derived: Plan, edits: str, applied: list[object]) -> Mismatch:
    """An older file has no checksum, so its digest is computed again from the changes and checks that it lists.

    The digest also covers two things that the file leaves out: the objects that live actions take from the
    repository, and the checks in a cluster that the planner did not know. With either, a failure proves no edit.
    """
    for count in _possible_counts_of_git_changes(claimed):
        as_digested = claimed.model_copy(update={"changes": claimed.changes[:count]})
        if plan_digest(as_digested, edits, applied) == claimed.digest:
            return "outdated"

    has_untried_counts = bool(claimed.live_actions and claimed.edited_files) and len(claimed.changes) > MAX_LIVE_CHANGES
    if any(applied) or has_untried_counts:
        return "unknown"
    may_omit_checks = any(isinstance(each, DeliveryCheck) and each.may_replace_object_checks for each in claimed.checks)
    if may_omit_checks and not _starts_from_the_same_rendering(claimed, derived):
        return "unknown"
    return "edited"


def _possible_counts_of_git_changes(plan: Plan) -> range:
    """The file lists the changes from git and then those of its live actions. Only the first are digested."""
    listed = len(plan.changes)
    if not plan.live_actions:
        return range(listed, listed + 1)
    if not plan.edited_files:
        return range(1)
    return range(max(listed - MAX_LIVE_CHANGES, 0), listed + 1)


def _starts_from_the_same_rendering(claimed: Plan, derived: Plan) -> bool:
    """Whether both change the same fields of the same objects, from the same values, by the same steps."""

    def starting_point(plan: Plan) -> list[object]:
        steps = [each.model_dump(exclude={"cluster"}) for each in plan.delivery]
        objects = [each.model_dump(exclude={"fields"}) for each in plan.changes]
        values = [(field.path, field.before) for each in plan.changes for field in each.fields]
        return [steps, objects, values]

    return starting_point(claimed) == starting_point(derived)
