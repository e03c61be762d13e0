"""Finds an edit to a list in a manifest that moves another item to the index which a JSON patch names."""

from collections.abc import Iterator
from typing import Any

from mergeops.apps.comparison import TargetChange
from mergeops.apps.fields import merge_key, steps_to
from mergeops.apps.trace import Tracer
from mergeops.contracts.edit_rule import EditedSetting, IdleEdit, certain
from mergeops.core.resources import FieldPath, dig
from mergeops.integrations.kustomize.rules.builds import PATCH_LISTS, Build, Entry

SHIFTED_INDEX = "effect/shifted-index"


def shifted_indexes(target: TargetChange, tracer: Tracer, old: Build, new: Build) -> Iterator[EditedSetting]:
    changes = {(each.resource.kind, each.resource.name): each for each in target.changes if each.kind == "modified"}
    earlier = {(entry.holder, pointer) for entry, pointer in _indexed_pointers(old)} if changes else set()
    for entry, pointer in _indexed_pointers(new) if earlier else ():
        key = str(dig(entry.body, "target", "kind")), str(dig(entry.body, "target", "name"))
        if (entry.holder, pointer) not in earlier or not (change := changes.get(key)) or not change.before:
            continue
        # A patch that is edited in the same change has had its author's attention.
        if entry.file in target.paths:
            continue
        path = tuple(int(step) if step.isdecimal() else step for step in pointer.split("/")[1:])
        shift = _shift(old.manifest(*key, target.paths), new.manifest(*key, target.paths), path)
        # An earlier patch may replace the whole list, so that the edit never reaches this one.
        if not shift or dig(change.before.body, *shift[0]) == dig(change.resource.body, *shift[0]):
            continue
        list_path, index = shift
        message = (
            f"The patch in {entry.file or entry.holder} changes `{pointer}` of {change.resource.label}. The item that "
            f"it was written for moves to index {index}, so the patch now changes another one."
        )
        cause = tracer.cause(change, steps_to(change.resource.body, list_path), is_important=True)
        yield certain(IdleEdit(SHIFTED_INDEX, "high", message, change.resource.label, cause))


def _indexed_pointers(build: Build) -> Iterator[tuple[Entry, str]]:
    """What each operation changes, if an index leads there. An `add` changes what it inserts into."""
    for entry in (each for each in build.entries(*PATCH_LISTS) if dig(each.body, "target")):
        for operation in (each for listed in build.documents_of(entry) if isinstance(listed, list) for each in listed):
            steps = str(dig(operation, "path")).split("/")[: -1 if dig(operation, "op") == "add" else None]
            if any(each.isdecimal() for each in steps):
                yield entry, "/".join(steps)


def _shift(before: Any, after: Any, path: FieldPath) -> tuple[FieldPath, int] | None:
    """The first list on the path whose item has moved, and that item's new index."""
    for depth, index in enumerate(path):
        old, new = dig(before, *path[:depth]), dig(after, *path[:depth])
        if not (isinstance(index, int) and isinstance(old, list) and isinstance(new, list) and index < len(old)):
            continue
        if key := merge_key(path[depth - 1], old, new):
            old, new = [each[key] for each in old], [each[key] for each in new]
        item = old[index]
        if dig(new, index) != item and new.count(item) >= old.count(item):
            return path[:depth], new.index(item)
    return None
