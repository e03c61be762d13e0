"""Tools that find and read files."""

import difflib
from collections import Counter
from fnmatch import fnmatchcase
from itertools import pairwise

import re2
from pydantic import Field

from mergeops.contracts.output import Output
from mergeops.contracts.tool import Tool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError
from mergeops.core.evidence import located
from mergeops.repo.search.findings import Findings
from mergeops.repo.search.outline import key_path, outline
from mergeops.repo.snapshot import MAX_SCANNED_BYTES, File, Snapshot

DEFAULT_READ_LINES = 300
MAX_MATCHES_PER_FILE = 20
MAX_FLAT_LISTING = 150


class SearchTool(Tool):
    """Ranked search in plain words. It knows YAML key paths, HCL blocks, file paths, camelCase and
    snake_case, and environment names. Gives the five best passages, and
    commits for a question about the past. Start here."""

    name = "search"
    query: str
    """Name the setting, the app and the environment: "checkout memory limit staging"."""
    path: str = ""
    """Only this folder or file."""

    def run(self, workspace: Workspace, output: Output) -> None:
        scopes = _existing_scopes(workspace, self.path)
        show_findings(workspace.search(self.query, self.path), scopes[0][0], output)
        _mention_oversized(scopes, output)


class GrepTool(Tool):
    """Every line that matches a regular expression, with the keys or headings that enclose it."""

    name = "grep"
    narrow_hint = "Give a `path` or a more specific pattern, or set `files_only`."
    pattern: str = Field(min_length=1)
    """RE2 syntax. Case is ignored unless it starts with (?-i)."""
    path: str = ""
    """Only this folder or file, or the paths that match a wildcard such as `*.tfvars` or `apps/*/values.yaml`."""
    before: int = Field(0, ge=0, le=100)
    """Lines to show before each match, such as the patch above its target."""
    after: int = Field(0, ge=0, le=100)
    """Lines to show after each match, such as the values under a key."""
    files_only: bool = False
    """Only name the files, to survey many. Read the lines before you cite them."""

    def run(self, workspace: Workspace, output: Output) -> None:
        pattern, scopes = self._compiled(), workspace.scopes(self.path)
        for snapshot, folder in scopes:
            for file, content in snapshot.scan(_files_matching(snapshot, folder)):
                # Matching the raw text would let a secret be guessed letter by letter.
                lines = snapshot.redacted_lines(file.path, content)
                if pattern.search("\n".join(lines)):
                    matches = [number for number, line in enumerate(lines, 1) if pattern.search(line)]
                    if self.files_only:
                        name = located(snapshot.source, file.path)
                        output.say(f"{name} ({len(matches)})", f"the file name {name}")
                    else:
                        self._show(snapshot, file.path, matches, output, in_full=file.path == folder)
                if output.is_full:
                    return
        _mention_oversized(scopes, output)

    def _compiled(self) -> "re2._Regexp":
        options = re2.Options()
        options.log_errors = False
        try:
            return re2.compile(f"(?im){self.pattern}", options)
        except re2.error as error:
            raise InputError(f"The pattern is not valid RE2: {error.args[0].decode()}") from error

    def _show(self, snapshot: Snapshot, path: str, matches: list[int], output: Output, *, in_full: bool) -> None:
        shown, lines = matches if in_full else matches[:MAX_MATCHES_PER_FILE], snapshot.lines(path)
        places, last_place = outline(path, lines), None
        unshown = 1
        for number, following in pairwise([*shown, len(lines) + 1]):
            parent = places[number - 1].parent
            if (place := key_path(parent) if parent else "") != last_place:
                output.say(_heading(snapshot, path, place))
            around = range(max(number - self.before, unshown), min(number + self.after + 1, following))
            output.file_lines(snapshot, path, around)
            last_place, unshown = place, around.stop
        if len(shown) < len(matches):
            output.say(f"({len(matches) - len(shown)} more; give this file as `path` to see them)")


class ReadTool(Tool):
    """A file's lines, numbered."""

    name = "read"
    narrow_hint = "Go on with a later `start_line`, or use `grep` on this file."
    path: str
    start_line: int = Field(1, ge=1)
    end_line: int | None = Field(None, ge=1)
    """By default, 300 lines are shown."""

    def run(self, workspace: Workspace, output: Output) -> None:
        snapshot, path = existing_file(workspace, self.path)
        numbers = line_range(snapshot, path, self.start_line, self.end_line, DEFAULT_READ_LINES)
        total = len(snapshot.lines(path))
        output.say(f"== {located(snapshot.source, path)} (lines {numbers[0]}-{numbers[-1]} of {total})")
        output.file_lines(snapshot, path, numbers)


class ListTool(Tool):
    """The files in a folder. A large folder is shown one level deep."""

    name = "list"
    path: str = ""
    """By default, the top of each repository."""

    def run(self, workspace: Workspace, output: Output) -> None:
        for snapshot, folder in _existing_scopes(workspace, self.path):
            paths = [file.path for file in snapshot.under(folder)]
            if len(paths) > MAX_FLAT_LISTING:
                depth = folder.count("/") + 2 if folder else 1
                entries = Counter("/".join(path.split("/")[:depth]) for path in paths)
                paths = [each if each in snapshot.files else f"{each}/ ({n} files)" for each, n in entries.items()]
            listing = "\n".join(located(snapshot.source, path) for path in paths)
            output.say(listing, f"file names in {located(snapshot.source, folder) or 'the repository'}")


def show_findings(findings: Findings, snapshot: Snapshot, output: Output) -> None:
    for commit in findings.commits:
        output.commit(snapshot, commit)
    for each in findings.passages:
        output.say(_heading(each.snapshot, each.path, f"best match: line {each.best_line}, {each.key_path}"))
        output.file_lines(each.snapshot, each.path, range(each.start_line, each.end_line + 1))
    for note in findings.notes:
        output.say(note, "the names of the files found")


def existing_file(workspace: Workspace, location: str) -> tuple[Snapshot, str]:
    snapshot, path = workspace.locate(location)
    if path in snapshot.files:
        return snapshot, path
    if snapshot.under(path):
        raise InputError(f"{location} is a folder; use `list`.")
    similar = difflib.get_close_matches(path, snapshot.files)
    raise InputError(f"There is no file {location}." + (f" Similar: {', '.join(similar)}" if similar else ""))


def line_range(snapshot: Snapshot, path: str, start: int, end: int | None, default_length: int) -> range:
    total = len(snapshot.lines(path))
    numbers = range(start, min(end or start + default_length - 1, total) + 1)
    if not numbers:
        raise InputError(f"That range is empty: {path} has {total} lines.")
    return numbers


def _existing_scopes(workspace: Workspace, location: str) -> list[tuple[Snapshot, str]]:
    scopes = workspace.scopes(location)
    if location and not any(snapshot.under(folder) for snapshot, folder in scopes):
        raise InputError(f"There is no folder or file {location}. Wildcards do not work here.")
    return scopes


def _files_matching(snapshot: Snapshot, path: str) -> list[File]:
    """`*` crosses folders, so `**/` adds nothing."""
    wildcard = path.replace("**/", "*")
    files = snapshot.under(path) or [
        file
        for file in snapshot.files.values()
        if fnmatchcase(file.path, wildcard) or fnmatchcase(file.path, f"{wildcard}/*")
    ]
    if path and not files:
        raise InputError(f"No folder or file matches {path}.")
    return files


def _heading(snapshot: Snapshot, path: str, place: str) -> str:
    return f"== {located(snapshot.source, path)}" + (f" ({place.rstrip(', ')})" if place else "")


def _mention_oversized(scopes: list[tuple[Snapshot, str]], output: Output) -> None:
    skipped = [
        located(snapshot.source, file.path)
        for snapshot, folder in scopes
        for file in snapshot.under(folder)
        if file.size > MAX_SCANNED_BYTES
    ]
    if skipped:
        output.say(f"Too large to search, but `read` works: {', '.join(skipped[:20])}")
