"""The commits that may have changed a value, told from the lines that they touched and with nothing rendered."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from mergeops.answers.deployed import Deployed
from mergeops.answers.fields import Field
from mergeops.answers.files import as_word, rows_in
from mergeops.answers.lines import setting_lines
from mergeops.apps.source_lines import Row, rows_of
from mergeops.core.recent import Recent
from mergeops.core.text import REDACTED
from mergeops.repo import history
from mergeops.repo.commands import GitError, read_blobs
from mergeops.repo.history import Commit
from mergeops.repo.snapshot import decode, split_lines

MAX_COMMITS = 100
MAX_TRACED_FIELDS = 40
# With more files than this, an owner has a file for each of its apps.
FEW_DECLARING_FILES = 20
# These may override a version or a count without repeating the key that it had.
OVERRIDING_KEYS = {"image": ("tag", "newTag", "digest"), "replicas": ("count", "replicaCount")}
# An item's `value` is known by the item's name.
ITEM_KEYS = frozenset({"value", "valueFrom"})

_outlines = Recent[list[Row]](max_entries=8, max_size=2_000_000)


class LineName(NamedTuple):
    """A line, in a way that survives the edits around it."""

    path: str
    keys: tuple[str, ...]
    names: tuple[str, ...]
    occurrence: int


class Suspect(NamedTuple):
    commit: Commit
    edits: dict[LineName, tuple[str | None, str | None]] | None
    """The new and the old value of each watched line that it changed. None if it added or removed a file."""


class Watch:
    """What to look for in one target's history. It only grows, as the setting moves through files and keys."""

    def __init__(self, app: Deployed, floor: str | None, words: Sequence[str] | None) -> None:
        """`words` are those of the question. With None, every line counts."""
        self.paths: set[str] = set()
        self.setters: dict[LineName, set[tuple[str, str]]] = {}
        """The lines that set the values now, each with the names of the fields that it sets."""
        self._app, self._floor = app, floor
        self._keys = None if words is None else {each.lower() for each in words}
        self._own: Set[str] = set()
        self._listed: tuple[object, list[Commit]] | None = None

    def follow(self, app: Deployed, fields: Sequence[Field]) -> bool:
        """Watch the files and the lines of the target as it is at one commit. Return whether that took a rendering."""
        self._app, self._own = app, app.catalog.inputs(app.target)
        named = _naming(app.target.app)
        is_crowded = len(app.target.defined_by) > FEW_DECLARING_FILES
        for path in app.files.paths:
            if path in self._own or not is_crowded or named.search(f"{path} {decode(app.catalog.tree.content(path))}"):
                self.paths.add(path)
        traced = [each for each in fields if each.is_version or self._keys is not None][:MAX_TRACED_FIELDS]
        traced = [each for each in traced if REDACTED not in str(each.shown)]
        if self._keys is not None:
            for field in fields:
                last = [step for step in field.steps if isinstance(step, str) and step not in ITEM_KEYS][-1:]
                keys = (
                    [field.what] if field.steps[-1] in ITEM_KEYS else [*last, *OVERRIDING_KEYS.get("".join(last), ())]
                )
                self._keys.update(each.lower() for each in keys)
        if self._still_set(traced):
            return False
        self.setters = {}
        for field, (path, number) in setting_lines(app.catalog, traced).items():
            name = next(name for name, row in _named(rows_in(app.catalog.tree, path)) if row.number == number)
            self.setters.setdefault(name, set()).add((field.what, field.where))
            self.paths.add(path)
        if self._keys is not None and fields and not self.setters:
            self._keys = None  # No line is known to set it, so any may.
        return True

    def suspects(self, newest: str) -> Iterator[Suspect]:
        """From a commit back. The last of a full page is always given, as the place to go on from."""
        commits = self._commits(newest)
        for commit in commits:
            edits = self._edits(commit)
            if edits != {} or (
                len(self._listed[1]) == MAX_COMMITS and commit is commits[-1] if self._listed else False
            ):
                yield Suspect(commit, edits or None)

    def _commits(self, newest: str) -> list[Commit]:
        own = {name.keys[-1].lower() if name.keys else "" for name in self.setters}
        words = [] if self._keys is None or "" in own else sorted(self._keys | own)
        question = (sorted(self.paths), "|".join(re.sub(r"\W", ".", each) for each in words))
        if self._listed and self._listed[0] == question:
            parents = [each.parent for each in self._listed[1]]
            if newest in parents[:-1] or (newest in parents and len(parents) < MAX_COMMITS):
                return self._listed[1][parents.index(newest) + 1 :]
        snapshot = self._app.catalog.tree.snapshot.at(newest)
        self._listed = (
            question,
            history.since(snapshot, self._floor, question[0], limit=MAX_COMMITS, pattern=question[1]),
        )
        return self._listed[1]

    def _edits(self, commit: Commit) -> dict[LineName, tuple[str | None, str | None]] | None:
        edits: dict[LineName, tuple[str | None, str | None]] = {}
        directory = self._app.catalog.tree.snapshot.directory
        for path in commit.paths:
            try:
                contents = list(read_blobs(directory, [f"{each}:./{path}" for each in (commit.sha, commit.parent)]))
            except GitError:
                return None
            new, old = (self._watched_lines(path, each) for each in contents)
            edits |= {name: (new.get(name), old.get(name)) for name in new | old if new.get(name) != old.get(name)}
        return edits

    def _watched_lines(self, path: str, content: bytes) -> dict[LineName, str]:
        rows = _outlines.get(
            (path, content), lambda: rows_of(path, split_lines(decode(content))), lambda _: len(content)
        )
        setting = {name.keys[-1:] for name in self.setters if name.path == path}
        rows = [row for row in rows if self._has_key(row) or (row.line.key,) in setting or () in setting]
        named = _naming(self._app.target.app)
        is_list_of_apps = path not in self._own and re.search(rf"- name: *[\"']?{named.pattern}", decode(content))
        return {
            name: row.value
            for name, row in _named(rows)
            if name in self.setters
            or (self._has_key(row) and not (is_list_of_apps and name.names and not named.search(name.names[-1])))
        }

    def _has_key(self, row: Row) -> bool:
        if self._keys is None or row.line.key.lower() in self._keys:
            return True
        is_item = row.line.key in ITEM_KEYS and row.line.parent
        text = row.line.parent.names if is_item and row.line.parent else row.line.value
        return not self._keys.isdisjoint(re.findall(r"[\w-]+", text.lower()))

    def _still_set(self, fields: Sequence[Field]) -> bool:
        tree, values = self._app.catalog.tree, dict[tuple[str, str], str]()
        for path in {name.path for name in self.setters} & tree.files.keys():
            for name, row in _named(rows_in(tree, path)):
                values |= dict.fromkeys(self.setters.get(name, ()), row.value)
        known = [each for each in fields if any((each.what, each.where) in names for names in self.setters.values())]
        return bool(known or not fields) and all(
            as_word(each.text).search(values.get((each.what, each.where), "")) for each in known
        )


def _named(rows: Sequence[Row]) -> Iterator[tuple[LineName, Row]]:
    seen: Counter[object] = Counter()
    for row in (row for row in rows if not row.line.is_prose):
        place = (tuple(row.keys), tuple(scope.names for scope in row.scopes if scope.names))
        seen[place] += 1
        yield LineName(row.path, *place, seen[place]), row


def _naming(app: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-]){re.escape(app)}(?![\w-])")
