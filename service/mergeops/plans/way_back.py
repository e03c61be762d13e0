"""A return to an earlier state may be the only way out of an outage, so no rule denies a plan that does only that."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from mergeops.apps.comparison import Comparison
from mergeops.apps.tree import Tree
from mergeops.contracts.action import LiveAction
from mergeops.contracts.rule import Violation
from mergeops.core.errors import InputError
from mergeops.plans.edits import Revert
from mergeops.plans.plan import PLAN_PATH, Intent, read_plan_file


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
    """Whether it is named as the revert of a merged plan, and does nothing but go back."""
    merged = filter(None, map(PLAN_PATH.fullmatch, comparison.base.tree.files))
    return any(revert_id(each[1]) == intent.id for each in merged) and _goes_back(intent, comparison)


def _goes_back(intent: Intent, comparison: Comparison) -> bool:
    """A plan file may claim any action, so the reverts are run again, and must give every edit."""
    reverted, undoing = comparison.base.tree, list(_recorded_undos(intent, comparison.base.tree))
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


def _recorded_undos(intent: Intent, base: Tree) -> Iterator[LiveAction]:
    """What takes back the live actions of the merged plan that this one is named as the revert of."""
    for path in base.files:
        if (named := PLAN_PATH.fullmatch(path)) and revert_id(named[1]) == intent.id:
            with suppress(InputError):
                undos = (each.undo() for each in read_plan_file(base.content(path), path).live_actions)
                yield from (each.unpinned() for each in undos if each)
