"""Finds the changed line that causes a changed field.

Where the lines alone leave a doubt, it takes one edit back and renders again.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.diff import FieldChange, ResourceChange
from mergeops.apps.experiments import Experiments, Undoing
from mergeops.apps.fields import Steps, path_in, value_at
from mergeops.apps.key_lines import KeyLines
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.source_lines import Row, as_written, fit, is_decisive, rows_of
from mergeops.apps.tree import Tree
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, SourceLine, leaves
from mergeops.repo.history import hunks
from mergeops.repo.objects import MISSING
from mergeops.repo.snapshot import is_binary, split_lines

MAX_EXPERIMENTS = 8
# In all targets together, for fields with no finding. After that, what was shown for one target is taken for the rest.
MAX_PLAIN_EXPERIMENTS = 24
MAX_SUSPECTS = 4
# With more changed lines than this, only those that share a key or a value with the field are weighed.
FEW_ROWS = 60
IMAGE_KEYS = ("image", "newTag")


@dataclass(frozen=True)
class Cause:
    path: str
    line: int
    side: Literal["head", "base"]
    """`base` for a removed line, which is numbered in the old file."""
    row: Row

    @cached_property
    def document_names(self) -> set[str]:
        """The kind and the name of the manifest that it stands in."""
        return {word.strip("\"'") for word in self.row.scopes[-1].names.split()}


@dataclass(frozen=True, eq=False)
class Edit:
    """Lines that were replaced together."""

    path: str
    removed: list[Row]
    added: list[Row]
    position: int
    """The index in the new file at which it starts."""

    @cached_property
    def causes(self) -> list[Cause]:
        sides: tuple[tuple[Literal["head", "base"], list[Row]], ...] = (("head", self.added), ("base", self.removed))
        return [Cause(self.path, row.number, side, row) for side, rows in sides for row in rows if _has_effect(row)]

    @cached_property
    def parts(self) -> "dict[int, Edit]":
        """Each added value as an edit of its own, by its line."""
        replaced = {tuple(row.keys): [row] for row in self.removed}
        values = (row for row in self.added if row.value)
        return {row.number: Edit(self.path, replaced.get(tuple(row.keys), []), [row], row.number - 1) for row in values}


class Edits:
    """The edits of a comparison, read once for all of its targets."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self._by_path: dict[str, list[Edit]] = {}
        self._lines: dict[str, KeyLines] = {}
        self._experiments = Experiments(comparison)
        self.plain_experiments = 0
        self.shown_to_matter: set[tuple[Edit, str, Steps]] = set()
        """Each edit, with a kind and a field that it changes in some target."""

    def undone(self, edit: Edit, target: TargetChange, *, is_important: bool) -> Rendered:
        """The target without one edit. A finding is often in every target that follows, and is traced in each."""
        self.plain_experiments += not is_important
        lines = _lines(self.comparison.head.tree, edit.path)
        lines[edit.position : edit.position + len(edit.added)] = [row.text for row in edit.removed]
        undoing = Undoing(edit.path, "\n".join([*lines, ""]).encode())
        return self._experiments.result(undoing, target, looks_ahead=is_important)

    def lines_of(self, path: str) -> KeyLines:
        """Of any file, as the change leaves it."""
        if path not in self._lines:
            self._lines[path] = KeyLines(rows_of(path, _lines(self.comparison.head.tree, path)))
        return self._lines[path]

    def of(self, path: str) -> list[Edit]:
        if path not in self._by_path:
            self._by_path[path] = [each for each in self._read(path) if each.causes]
        return self._by_path[path]

    def _read(self, path: str) -> Iterator[Edit]:
        base, head = self.comparison.base.tree, self.comparison.head.tree
        old, new = rows_of(path, _lines(base, path)), self.lines_of(path).rows
        shift = 0
        if any(path in each.files and each.files[path].size == MISSING for each in (base, head)):
            return
        for hunk in hunks(base.snapshot, head.snapshot, path, context=0):
            removed = [old[each.number - 1] for each in hunk if each.sign == "-" and each.number <= len(old)]
            added = [new[each.number - 1] for each in hunk if each.sign == "+" and each.number <= len(new)]
            if not removed and not added:
                continue
            position = added[0].number - 1 if added else removed[0].number - 1 + shift
            shift += len(added) - len(removed)
            if [row.line.key for row in removed] == [row.line.key for row in added]:
                pairs = zip(removed, added, strict=True)
                yield from (Edit(path, [was], [now], now.number - 1) for was, now in pairs)
            else:
                yield Edit(path, removed, added, position)


class Tracer:
    def __init__(self, edits: Edits, target: TargetChange) -> None:
        self._head, self._target = edits.comparison.head, target
        self._shared, self.lines_of = edits, edits.lines_of
        self._edits = [edit for path in target.paths for edit in edits.of(path)]
        self._files = target.paths or sorted(target.target.defined_by)
        self._undone: dict[Edit, Rendered] = {}
        self._by_word: dict[str, list[tuple[Edit, Cause]]] = {}
        self._by_file_name: dict[str, list[tuple[Edit, Cause]]] = {}
        self._all = [(edit, cause) for edit in self._edits for cause in edit.causes]
        for edit, cause in self._all:
            self._by_file_name.setdefault(posixpath.basename(cause.path), []).append((edit, cause))
            for word in {cause.row.line.key, cause.row.value}:
                self._by_word.setdefault(word, []).append((edit, cause))

    def cause(self, change: ResourceChange, steps: Steps = (), *, is_important: bool = False) -> Cause:
        """Of a field, or with no steps, of the resource being added or removed."""
        if not self._edits:
            return self.nearest(None, None)
        if change.resource.origins and (known := self._from_origins(change, steps)):
            return _replacement(self._edit_of(known), known)
        ranked, value = self._ranked(change, steps), _value(change.after, steps)
        decisive = [cause for _, cause in ranked[:MAX_SUSPECTS] if is_decisive(cause.row, steps, value)]
        suspects = list(dict.fromkeys(edit for edit, _ in ranked))[:MAX_SUSPECTS]
        edit, best = ranked[0]
        if decisive != [best] and (bumps := self._bumps):
            # No line here spells what another revision changes, so a bump is the cause unless a rendering says not.
            suspects = list(dict.fromkeys([*(each for each, _ in bumps[:MAX_SUSPECTS]), *suspects]))
            ranked = [*bumps, *ranked]
            edit, best = ranked[0]
        if decisive != [best] and (is_important or len(self._edits) <= MAX_EXPERIMENTS):
            matters = partial(self._matters, change=change, steps=steps, is_important=is_important)
            if len(self._edits) > 1:
                edit = next(filter(matters, suspects), edit)
            inside = [cause for each, cause in ranked if each is edit]
            parts = [cause for cause in inside[:MAX_SUSPECTS] if cause.line in edit.parts and cause.side == "head"]
            parts = parts if len(parts) > 1 and self._target.before and change.kind != "removed" else []
            best = next((each for each in parts if matters(edit.parts[each.line])), inside[0])
        return _replacement(edit, best)

    def cause_of_reorder(self, change: ResourceChange, reorder: FieldChange) -> Cause:
        """A line that the edit both removes and adds has moved. The cause is such a line of an item that moved."""
        moved_items = [now for was, now in zip(reorder.before, reorder.after, strict=True) if was != now]
        values = {as_written(value) for _, value in leaves(moved_items)}
        removed = {(cause.path, cause.row.text) for _, cause in self._all if cause.side == "base"}
        moved = [each for _, each in self._all if each.side == "head" and (each.path, each.row.text) in removed]
        own = [cause for cause in moved if cause.row.value in values] or moved
        if not own:
            return self.cause(change, reorder.steps)
        return max(own, key=lambda cause: fit(cause.row, change.resource, reorder.steps, list(values)))

    def narrowed(self, cause: Cause, clues: Sequence[str]) -> Cause:
        """From a key, or any line of a list or a script, to the added line below it that says the most."""
        if cause.side != "head" or not self._all:
            return cause
        is_heading = not cause.row.value or cause.row.value[0] in "|>"
        around = cause.row.scopes if is_heading else cause.row.scopes[1:]
        holder = next((scope for scope in around if scope.key), None)
        added = (each for each in self._edit_of(cause).causes if each.side == "head" and each.row.value)
        inside = [each for each in added if any(scope is holder for scope in each.row.scopes[1:])]
        if is_heading and len(inside) == 1:
            return inside[0]
        return max([cause, *inside], key=lambda each: sum(len(clue) for clue in clues if clue in each.row.text))

    def nearest(self, path: str | None, line: int | None) -> Cause:
        """The changed line closest to the place that an error names, or else the first."""
        first = next(iter(self._files), "")
        causes = [cause for _, cause in self._all] or [Cause(first, 1, "head", *rows_of(first, [""]))]
        return min(causes, key=lambda each: (each.path != path, each.side != "head", abs(each.line - (line or 0))))

    def first_removed(self, pattern: str) -> Cause | None:
        """The first removed line that matches a regular expression, or the line that takes its place."""
        removed = ((edit, cause) for edit, cause in self._all if cause.side == "base")
        return next((_replacement(edit, cause) for edit, cause in removed if re.search(pattern, cause.row.text)), None)

    def mentioning(self, text: str) -> Cause | None:
        """The first changed line that holds some text as a whole word, an added one before a removed one."""
        word = re.compile(rf"(?<![$]){re.escape(text)}\b")
        causes = (cause for _, cause in self._all if word.search(cause.row.text))
        return min(causes, key=lambda each: each.side != "head", default=None)

    @property
    def edits(self) -> Sequence[Edit]:
        """Those in the target's files."""
        return self._edits

    def first_added(self, lines: Iterable[Row | SourceLine]) -> Cause | None:
        """The first of some lines that the change adds or rewrites."""
        places = ((each.path, each.number if isinstance(each, Row) else each.line) for each in lines)
        return next((self._added[place] for place in places if place in self._added), None)

    @cached_property
    def _added(self) -> dict[tuple[str, int], Cause]:
        return {(cause.path, cause.line): cause for _, cause in self._all if cause.side == "head"}

    @cached_property
    def _bumps(self) -> list[tuple[Edit, Cause]]:
        """The changed lines that name a revision or a file which only one side fetched, added ones first."""
        moved = self._target.was.fetched ^ self._target.now.fetched
        words = {each.revision.removeprefix("refs/tags/") or each.address for each in moved}
        found = (each for each in self._all if any(word in each[1].row.text for word in words))
        # An image's tag is often the same commit as the base's revision.
        return sorted(found, key=lambda each: (each[1].side != "head", each[1].row.line.key in IMAGE_KEYS))

    def group_of(self, cause: Cause) -> tuple[str, str, int]:
        """Lines that were removed together are one cause. Each added line is its own."""
        is_cut_out = cause.side == "base" and cause.path in self._head.tree.files
        return cause.path, cause.side, self._edit_of(cause).removed[0].number if is_cut_out else cause.line

    def _edit_of(self, cause: Cause) -> Edit:
        return next(edit for edit, each in self._all if each is cause)

    def _from_origins(self, change: ResourceChange, steps: Steps) -> Cause | None:
        changed = {(str(cause.side), SourceLine(cause.path, cause.line)): cause for _, cause in self._all}
        # If no line of the field itself changed, look at what changed in the block around it.
        for depth in range(len(steps), -1, -1):
            inside = [each.steps for each in change.fields if each.steps[:depth] == steps[:depth]]
            for each in (steps, *inside) if depth < len(steps) or not steps else (steps,):
                for side, resource in (("head", change.after), ("base", change.before)):
                    lines = resource.origins(path_in(resource.body, each)) if resource and resource.origins else ()
                    if found := next((changed[side, line] for line in lines if (side, line) in changed), None):
                        return found
        return None

    def _ranked(self, change: ResourceChange, steps: Steps) -> list[tuple[Edit, Cause]]:
        """The changed lines, the likeliest first."""
        resource, steps = change.resource, steps or ("metadata", "name")
        values = {"head": _value(change.after, steps), "base": _value(change.before, steps)}
        words = {*(str(step) for step in steps[-3:]), *(str(each) for each in values.values()), resource.name}
        related = [each for word in words for each in self._by_word.get(word, ())]
        if len(related) > FEW_ROWS:
            related = _without_other_objects(related, resource)
        candidates = self._all if len(self._all) <= FEW_ROWS else related or self._all[:FEW_ROWS]

        def score(candidate: tuple[Edit, Cause]) -> tuple[float, str, int]:
            edit, cause = candidate
            value = values[cause.side]
            # A line that was replaced explains less than the one that replaced it.
            is_superseded = cause.side == "base" and (values["head"] is not None or value is None)
            is_beside = cause.side == "head" and value is None and values["base"] is not None and not edit.removed
            return -(fit(cause.row, resource, steps, value) - 2 * is_superseded - is_beside), cause.path, cause.line

        ranked = sorted(candidates, key=score)
        # A generator puts a whole file under the file's name.
        if file := self._by_file_name.get(str(steps[-1]), [])[:FEW_ROWS]:
            return [*sorted(file, key=score), *(each for each in ranked if each not in file)]
        if change.kind == "modified" or any(
            {resource.kind, resource.name} <= each.document_names for _, each in ranked
        ):
            return ranked
        # The object comes or goes while its own lines stay, so something starts or stops including them.
        including = [each for each in self._inclusions if (each[1].side == "head") == bool(change.after)]
        return [*including, *(each for each in ranked if each not in including)]

    @cached_property
    def _inclusions(self) -> list[tuple[Edit, Cause]]:
        """The changed items of lists that name a file or a folder, from the folder of their own file."""

        def names_file(cause: Cause) -> bool:
            tree = self._head.tree if cause.side == "head" else self._shared.comparison.base.tree
            path = posixpath.normpath(posixpath.join(posixpath.dirname(cause.path), cause.row.value))
            return path in tree.files or path in tree.folders

        items = (each for each in self._all if each[1].row.value and not each[1].row.line.key)
        return [each for each in items if names_file(each[1])][:MAX_SUSPECTS]

    def _matters(self, edit: Edit, change: ResourceChange, steps: Steps, *, is_important: bool) -> bool:
        shared, effect = self._shared, (edit, change.resource.kind, steps)
        if edit not in self._undone:
            # A submodule is no text that could be edited back.
            if (
                not self._target.after
                or len(self._undone) >= MAX_EXPERIMENTS
                or edit.path in self._head.tree.submodules
            ):
                return False
            if not is_important and shared.plain_experiments >= MAX_PLAIN_EXPERIMENTS:
                return effect in shared.shown_to_matter
            self._undone[edit] = shared.undone(edit, self._target, is_important=is_important)
        if (undone := self._undone[edit]).error:
            return False
        same = undone.counterpart(change.resource)
        if bool(same) == bool(change.after) and (not steps or _value(same, steps) == _value(change.after, steps)):
            return False
        shared.shown_to_matter.add(effect)
        return True


def _without_other_objects(candidates: list[tuple[Edit, Cause]], resource: Resource) -> list[tuple[Edit, Cause]]:
    """In a bundle of manifests, an object's own document explains it better than its neighbours do."""
    own = [(edit, cause) for edit, cause in candidates if {resource.kind, resource.name} <= cause.document_names]
    bundles = {cause.path for _, cause in own}
    return own + [(edit, cause) for edit, cause in candidates if cause.path not in bundles]


def _replacement(edit: Edit, cause: Cause) -> Cause:
    """A removed line that has an added one in its place is best shown by that one."""
    is_swap = cause.side == "base" and len(edit.removed) == len(edit.added) == 1
    return edit.causes[0] if is_swap else cause


def _value(resource: Resource | None, steps: Steps) -> Any:
    return value_at(resource.body, steps) if resource else None


def _has_effect(row: Row) -> bool:
    text = row.text.strip()
    return bool(text) and text != "---" and not text.startswith(("#", "//"))


def _lines(tree: Tree, path: str) -> list[str]:
    if path in tree.submodules:
        return [f"Subproject commit {tree.submodules[path]}"]  # As git's diff shows it.
    try:
        return [] if is_binary(tree.content(path)) else split_lines(tree.text(path))
    except InputError:
        return []
