"""A return to an earlier state may be the only way out of an outage, so no rule denies a plan that does only that."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from mergeops.apps.comparison import Comparison
from mergeops.apps.tree import Tree
from mergeops.contracts.action import LiveAction
from mergeops.contracts.rule import Violation
from mergeops.core.errors import InputError
from mergeops.plans.digest import edits_digest, plan_checksum
from mergeops.plans.edits import Revert
from mergeops.plans.plan import PLAN_PATH, Intent, Plan, read_plan_file
from mergeops.repo.history import changed_paths


def revert_id(plan_id: str) -> str:
    return f"revert-{plan_id[-60:].strip('-')}"


def on_the_way_back(violations: Iterable[Violation], intent: Intent, comparison: Comparison) -> list[Violation]:
    """If the plan only goes back, a failure is just a finding, and a large step need not be asked for."""
    violations = list(violations)
    if not any(each.in_plan in ("failure", "approval") for each in violations) or not _goes_back(intent, comparison):
        return violations
    kept = (each for each in violations if each.in_plan != "failure")
    return [replace(each, approval_words=()) for each in kept]


def is_own_revert(intent: Intent, comparison: Comparison) -> bool:
    """Whether it takes back the merged plan that it is named after, and does nothing else.

    The server and the command line share no records, and each applies the other's reverts. So git alone must tell.
    """
    base = comparison.base.tree
    undoes = (_undoes(intent, merged, base) for merged in _namesakes(intent, base))
    return any(undoes) and _goes_back(intent, comparison)


def _undoes(intent: Intent, merged: Plan, base: Tree) -> bool:
    reverts = [each for each in intent.actions if isinstance(each, Revert)]
    is_in_git = all(_reverts_merge_of(merged, each, base) for each in reverts)
    return is_in_git and [each.unpinned() for each in intent.live_actions] == _undos(merged)


def _reverts_merge_of(merged: Plan, revert: Revert, base: Tree) -> bool:
    """Whether its commits are those that brought the plan and its edits, and nothing more."""
    try:
        before, after = (
            base.at(base.snapshot.at(each)) for each in (revert.since or f"{revert.commit}^", revert.commit)
        )
    except InputError:
        return False
    if set(changed_paths(before.snapshot, after.snapshot)) != {merged.path, *revert.paths}:
        return False
    # An older plan has no checksum.
    is_its_edit = merged.checksum in ("", plan_checksum(merged, edits_digest(before, after, revert.paths)))
    return is_its_edit and merged.path not in before.files


def _goes_back(intent: Intent, comparison: Comparison) -> bool:
    """A plan file may claim any action, so the reverts are run again, and must give every edit."""
    reverted = comparison.base.tree
    undoing = [each for merged in _namesakes(intent, reverted) for each in _undos(merged)]
    for action in intent.actions:
        if isinstance(action, Revert):
            try:
                reverted = reverted.edited(action.edit(comparison.base.at(reverted)).files)
            except InputError:
                return False
        elif not isinstance(action, LiveAction) or not (action.goes_back or action.unpinned() in undoing):
            return False
    edited = (path for path in comparison.paths if path != intent.path)
    return all(reverted.files.get(path) == comparison.head.tree.files.get(path) for path in edited)


def _undos(merged: Plan) -> list[LiveAction]:
    return [undo.unpinned() for each in reversed(merged.live_actions) if (undo := each.undo())]


def _namesakes(intent: Intent, base: Tree) -> Iterator[Plan]:
    """The merged plans that this one is named as the revert of."""
    for path in base.files:
        if (named := PLAN_PATH.fullmatch(path)) and revert_id(named[1]) == intent.id:
            with suppress(InputError):
                yield read_plan_file(base.content(path), path)
