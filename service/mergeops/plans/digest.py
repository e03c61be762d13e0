"""The digest: what a merge approves. It is always recomputed, and never read from the file.

When a plan no longer has its digest, `cause_of_mismatch` tells why. That only words a refusal, and approves nothing.
Either someone edited the plan, or it is outdated: the same file and edits now deploy something else, because the
default branch has moved or because mergeops has learned to render it differently.
"""

import hashlib
import json
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison
from mergeops.apps.tree import Tree
from mergeops.contracts.check import DeliveryCheck
from mergeops.plans.plan import Intent, Plan
from mergeops.repo.history import hunks
from mergeops.repo.snapshot import is_binary

Mismatch = Literal["edited", "outdated", "unknown"]

MAX_LIVE_CHANGES = 100


def edits_digest(before: Tree, after: Tree, paths: Sequence[str]) -> str:
    """Of the removed and added lines, which a squash, a rebase or an edit elsewhere in the file leaves alone."""
    return _sha256({path: _edit(before, after, path) for path in paths})


def applied_objects(intent: Intent, head: Catalog) -> list[object]:
    """The objects that a plan's live actions would write, as far as git alone says."""
    return [touch.body for action in intent.live_actions for touch in action.touches(head, None)]


def plan_digest(plan: Plan, edits: str, applied: Sequence[object]) -> str:
    """The rendered changes are in it too, as the same lines can mean something else on another base.

    So are the objects that live actions take from the repository, in `applied`.
    """

    # A body and a line diff only help the reader.
    changes = [
        [
            each.model_dump(exclude={"fields", "body"}),
            [[f.path, _stable(f.before), _stable(f.after)] for f in each.fields],
        ]
        for each in plan.changes
    ]
    # The cluster of a derived step goes by whoever derives it, who may know none. Approval compares those.
    parts = {name: [_data(each, {"cluster", "via"}) for each in getattr(plan, name)] for name in ("delivery", "checks")}
    return f"sha256:{_sha256({**_intent(plan), **parts, 'edits': edits, 'applied': applied, 'changes': changes})}"


def plan_checksum(plan: Plan, edits: str) -> str:
    """It covers the intent, the edits and the digest, so it holds for as long as nobody edits the plan."""
    return f"sha256:{_sha256({**_intent(plan), 'edits': edits, 'digest': plan.digest})}"


def _intent(plan: Intent) -> dict[str, Any]:
    actions = [_data(each, set()) for each in plan.actions]
    asked = {"id": plan.id, "request": plan.request, "expires_at": plan.expires_at.timestamp(), "actions": actions}
    return asked | ({"live": _data(plan.live, set())} if plan.live else {})


def _data(model: BaseModel, without: set[str]) -> dict[str, Any]:
    # Without defaults, a field that a later release adds leaves old digests as they are.
    fields = model.model_dump(mode="json", exclude_defaults=True, exclude=without)
    return fields | model.model_dump(include={"op", "type"})


def _edit(before: Tree, after: Tree, path: str) -> object:
    old, new = (tree.files.get(path) for tree in (before, after))
    if (
        not old
        or not new
        or old.mode != new.mode
        or new.is_symlink
        or is_binary(before.content(path) + after.content(path))
    ):
        return [each and [each.mode, each.blob] for each in (old, new)]
    lines = {"-": before.content(path).split(b"\n"), "+": after.content(path).split(b"\n")}
    changed = (line for hunk in hunks(before.snapshot, after.snapshot, path, context=0) for line in hunk)
    return [[line.sign, lines[line.sign][line.number - 1].hex()] for line in changed if line.sign != " "]


def _stable(value: Any) -> Any:
    """An unknown Terraform value is spelled differently in each process."""
    return "(unknown)" if "(unknown: " in json.dumps(value) else value


def _sha256(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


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
