"""Follows the values of one target back through the commits."""

import posixpath
import re
import time
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from mergeops.answers.deployed import Deployed
from mergeops.answers.history.past import Past
from mergeops.answers.history.states import Entry, State, are_same, differences
from mergeops.answers.history.suspects import Suspect, Watch
from mergeops.answers.selection import Finder
from mergeops.repo import history
from mergeops.repo.commands import GitError
from mergeops.repo.history import Commit

MAX_BISECTED_COMMITS = 2000
MAX_BROKEN_COMMITS = 3
# Only such values are read from a line. Any other could be a secret that only its own commit's rendering gives away.
HARMLESS = re.compile(r"true|false|v?\d{1,5}(\.\d{1,5}){0,3}[A-Za-z]{0,2}")
VERSION = re.compile(r"[\w./:+-]+(@sha\d+:\w+)?")
# A version this long is not in another field by chance.
DISTINCTIVE_CHARS = 4


class Step(NamedTuple):
    commit: Commit
    before: State
    after: State
    is_creation: bool = False


class Point(NamedTuple):
    """A commit at which the target was rendered."""

    commit: str | None
    app: Deployed | None
    state: State


class StoppedError(Exception):
    """Why a walk cannot go on."""


class Walk:
    def __init__(self, past: Past, app: Deployed, find: Finder, watch: Watch, renderings: int) -> None:
        self._past, self._find, self._watch, self._renderings_left = past, find, watch, renderings
        self._here = Point(app.catalog.tree.snapshot.commit, app, [Entry(each) for each in find(app)])
        self._app = app
        self._points = {self._here.commit: self._here}
        self._was_known = any(each.field.is_known for each in self._here.state)
        self._end: str | None = None
        self._deadline = 0.0
        self.reached: Commit | None = None
        """The oldest commit that is accounted for."""
        self.stopped: str | None = None
        """Why older commits were not looked at. None if there are none that matter."""

    @property
    def secrets(self) -> set[str]:
        """Those of every commit that was rendered."""
        return {secret for each in self._points.values() if each.app for secret in each.app.secrets}

    @property
    def is_at_creation(self) -> bool:
        return not self._here.app

    def steps(self, limit: int, seconds: float) -> list[Step]:
        """The commits that changed a value, newest first."""
        self._deadline = time.monotonic() + seconds
        found: list[Step] = []
        try:
            while self._here.app and self._here.commit:
                stretch = self._stretch(limit - len(found))
                found += [each for each in stretch if each.is_creation or any(differences(each.before, each.after))]
                self.reached = stretch[-1].commit if stretch else self.reached
                if self._end:
                    raise StoppedError(self._end)
                if not stretch:
                    break
                if self._here.state and not any(each.field.is_known for each in self._here.state) and self._was_known:
                    raise StoppedError("git does not hold the value from before it")
                if len(found) >= limit and self._here.app:
                    raise StoppedError(f"{limit} changes were found")
        except (StoppedError, GitError) as error:
            self.stopped = str(error)
        return found

    def _stretch(self, wanted: int) -> list[Step]:
        """Read commits from their lines as far as that is possible, render once, and move on to that point."""
        near = self._here
        assert near.app and near.commit
        self._app = near.app
        self._renderings_left -= self._watch.follow(near.app, [each.field for each in near.state])
        read, state, unread = list[Step](), near.state, None
        for suspect in self._watch.suspects(near.commit):
            if (before := self._read(suspect, state)) is None:
                unread = suspect.commit
                break
            read.append(Step(suspect.commit, before, state))
            state = before
            if len(read) >= wanted:
                break
        if not (last := unread or (read[-1].commit if read else None)):
            return []
        far = self._before(last)
        is_as_read = far.app and are_same(far.state, state)
        if not is_as_read and not (unread and self._is_as_read(unread.sha, state)):
            read, unread, state = self._first_surprise(near.commit, last, read, near.state)
            far = self._before(unread)
        if far.app and not far.app.is_comparable_to(near.app):
            self._end = "a chart or a module could not be rendered on both sides of an older commit"
            return read
        self._here = far
        return [*read, *([Step(unread, far.state, state, is_creation=not far.app)] if unread else [])]

    def _read(self, suspect: Suspect, state: State) -> State | None:
        """The state before a commit, or None if its lines do not tell."""
        if not suspect.edits:
            return None
        entries = list(state)
        for line, (new, old) in suspect.edits.items():
            names = self._watch.setters.get(line, ())
            is_version = any(each.field.is_version for each in entries if each.name in names)
            if not (names and new and old and (VERSION if is_version else HARMLESS).fullmatch(old)):
                return None
            for at, entry in enumerate(entries):
                if entry.name in names or (
                    is_version and len(new) >= DISTINCTIVE_CHARS and not entry.field.is_version and new in entry.text
                ):
                    if not (before := entry.before(new, old)) and entry.name in names:
                        return None
                    entries[at] = before or entry
        return entries

    def _first_surprise(
        self, near: str, last: Commit, read: Sequence[Step], state: State
    ) -> tuple[list[Step], Commit, State]:
        """Find the newest commit that did more than was read. Return it, with the steps and the state after it."""
        snapshot = self._past.catalog.tree.snapshot.at(near)
        folders = {posixpath.dirname(path) for path in self._app.catalog.existing_inputs(self._app.target)}
        commits = history.since(snapshot, last.parent, sorted(self._watch.paths | folders), limit=MAX_BISECTED_COMMITS)
        by_commit, expected = {each.commit.sha: each for each in read}, [state]
        for commit in commits:
            expected.append(by_commit[commit.sha].before if commit.sha in by_commit else expected[-1])
        at = bisect_left(
            range(len(commits)), True, key=lambda n: not self._is_as_read(commits[n].parent, expected[n + 1])
        )
        if at == len(commits) or not self._is_as_read(commits[at].sha, expected[at]):
            raise StoppedError("an older change was made outside the files that it is now rendered from")
        return [by_commit[each.sha] for each in commits[:at] if each.sha in by_commit], commits[at], expected[at]

    def _is_as_read(self, commit: str | None, state: State) -> bool:
        point = self._at(commit)
        return bool(point.app and (point.app.rendered.error or are_same(point.state, state)))

    def _before(self, commit: Commit) -> Point:
        """A commit that does not render deployed nothing, so what was in force is that of the one before it."""
        snapshot = self._past.catalog.tree.snapshot
        if not commit.parent and history.is_shallow(snapshot):
            raise StoppedError("the clone is shallow")
        point = self._at(commit.parent)
        for _ in range(MAX_BROKEN_COMMITS):
            if not (point.commit and point.app and point.app.rendered.error and not self._app.rendered.error):
                return point
            earlier = history.touching(snapshot.at(point.commit), sorted(self._watch.paths), limit=1)
            point = self._at(earlier[0].parent if earlier else None)
        raise StoppedError(f"it does not render before {commit.sha[:7]}")

    def _at(self, commit: str | None) -> Point:
        if commit not in self._points:
            # The first rendering is always made, as it confirms what was read from lines.
            if self._renderings_left <= 0 or (len(self._points) > 1 and time.monotonic() > self._deadline):
                raise StoppedError("older commits would take too long to render")
            self._renderings_left -= 1
            app = self._past.at(self._app, commit) if commit else None
            self._points[commit] = Point(commit, app, [Entry(each) for each in self._find(app)] if app else [])
        return self._points[commit]
