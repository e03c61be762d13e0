"""Tools that read history and ownership."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import groupby

from pydantic import Field

from mergeops.contracts.output import Output
from mergeops.contracts.tool import Tool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError
from mergeops.core.evidence import located
from mergeops.repo import history
from mergeops.repo.owners import owners_rules
from mergeops.repo.snapshot import Snapshot, is_within
from mergeops.tools.files import existing_file, line_range

PATHS_PER_COMMIT = 8
MAX_RECENT_COMMITS = 60
OLDER_COMMITS = 10
MAX_BODY_CHARS = 1500
DEFAULT_BLAME_LINES = 100


class LogTool(Tool):
    """Commits, newest first, with the files that each changed."""

    name = "log"
    path: str = ""
    """Only commits that changed this folder or file."""
    text: str = ""
    """Only commits that added or removed this exact text."""
    limit: int = Field(15, ge=1, le=100)

    def run(self, workspace: Workspace, output: Output) -> None:
        snapshot, path = workspace.locate(self.path)
        _require_history(snapshot, path)
        if self.text:
            _show_commits(snapshot, history.commits_changing(snapshot, self.text, path, limit=self.limit), output)
        else:
            _show_commits(snapshot, history.log(snapshot, path, limit=self.limit), output)


class RecentChanges(Tool):
    """What was merged in the last days, in every repository."""

    name = "recent_changes"
    narrow_hint = "Give fewer `days`, or a `path`."
    days: int = Field(7, ge=1, le=3650)
    path: str = ""
    """Only this folder or file."""

    def run(self, workspace: Workspace, output: Output) -> None:
        since = datetime.now(UTC) - timedelta(days=self.days)
        for snapshot, path in workspace.scopes(self.path):
            _require_history(snapshot, path)
            commits = history.log(snapshot, path, limit=MAX_RECENT_COMMITS, since=since)
            where = located(snapshot.source, path) or "this repository"
            if not commits:
                output.say(f"Nothing changed in {where} since {since:%Y-%m-%d}. The last changes before that:")
            elif len(commits) == MAX_RECENT_COMMITS:
                output.say(f"Only the newest {MAX_RECENT_COMMITS} changes to {where}. {self.narrow_hint}")
            _show_commits(snapshot, commits or history.log(snapshot, path, limit=OLDER_COMMITS), output)


class BlameTool(Tool):
    """A file's lines, each under the commit that last changed it."""

    name = "blame"
    narrow_hint = "Give fewer lines."
    path: str
    start_line: int = Field(1, ge=1)
    end_line: int | None = Field(None, ge=1)

    def run(self, workspace: Workspace, output: Output) -> None:
        snapshot, path = existing_file(workspace, self.path)
        numbers = line_range(snapshot, path, self.start_line, self.end_line, DEFAULT_BLAME_LINES)
        blamed = history.blame(snapshot, path, numbers[0], numbers[-1])
        commits = history.describe(snapshot, list(set(blamed.values())))
        output.say(f"== {located(snapshot.source, path)}")
        for sha, run in groupby(numbers, key=blamed.__getitem__):
            output.commit(snapshot, commits[sha])
            output.file_lines(snapshot, path, run)


class DiffTool(Tool):
    """A commit's whole message, and what it changed. In a pull request's conversation, with no
    commit: what the PR changes."""

    name = "diff"
    commit: str = Field("", pattern=r"^([0-9a-f]{7,40})?$")
    path: str = ""
    """Only this folder or file. For a linked repository's commit, give at least its prefix."""

    def run(self, workspace: Workspace, output: Output) -> None:
        snapshot, folder = workspace.locate(self.path)
        before, after = self._sides(workspace, snapshot, output)
        for path in history.changed_paths(before, after):
            if is_within(path, folder) and output.say(f"== {located(after.source, path)}"):
                _show_hunks(before, after, path, output)

    def _sides(self, workspace: Workspace, snapshot: Snapshot, output: Output) -> tuple[Snapshot | None, Snapshot]:
        if not self.commit:
            if not workspace.pull:
                raise InputError("Give a `commit`; there is no pull request here.")
            return history.merge_base(workspace.main, workspace.pull), workspace.pull
        after = snapshot.at(self.commit)
        # The clone also holds other people's unmerged PRs, which are not this question's to read.
        tips = [snapshot, *([workspace.pull] if workspace.pull and snapshot is workspace.main else [])]
        if not any(history.merge_base(tip, after).commit == after.commit for tip in tips):
            raise InputError(f"{self.commit} is not in this branch's history.")
        commit = history.describe(snapshot, [after.commit])[after.commit]
        output.commit(snapshot, commit)
        if commit.body:
            output.say(commit.body[:MAX_BODY_CHARS], f"commit {commit.sha[:7]}")
        output.say("Line numbers are as of that commit, so cite the commit.")
        return snapshot.at(commit.parent) if commit.parent else None, after


class OwnersTool(Tool):
    """Who owns a path by CODEOWNERS, and who has changed it most."""

    name = "owners"
    path: str

    def run(self, workspace: Workspace, output: Output) -> None:
        snapshot, path = workspace.locate(self.path)
        if not snapshot.under(path):
            output.say(f"There is no folder or file {self.path} now.")
        rules = owners_rules(snapshot, path)
        if rules:
            output.say(f"== {located(snapshot.source, rules[0].path)} (the rules that apply)")
            output.file_lines(snapshot, rules[0].path, (rule.line for rule in rules))
        else:
            output.say("No CODEOWNERS rule covers this path.")
        # A dependency bot often wrote the most, and is nobody to ask.
        commits = [each for each in history.authored(snapshot, path, limit=100) if not each.author.endswith("[bot]")]
        for author, count in Counter(commit.author for commit in commits).most_common(5):
            output.say(f"{author} wrote {count} of its last {len(commits)} commits by people, most recently:")
            output.commit(snapshot, next(commit for commit in commits if commit.author == author))


def _require_history(snapshot: Snapshot, path: str) -> None:
    """A mistyped path must not read as "nothing changed"."""
    if path and not snapshot.under(path) and not history.log(snapshot, path, limit=1):
        raise InputError(f"There never was a folder or file {path}. Wildcards do not work here.")


def _show_commits(snapshot: Snapshot, commits: list[history.Commit], output: Output) -> None:
    for commit in commits:
        output.commit(snapshot, commit)
        shown = [located(snapshot.source, path) for path in commit.paths[:PATHS_PER_COMMIT]]
        more = len(commit.paths) - len(shown)
        output.say(f"  {', '.join(shown)}" + (f" and {more} more" if more else ""))


def _show_hunks(before: Snapshot | None, after: Snapshot, path: str, output: Output) -> None:
    old, new = history.lines_or_empty(before, path), history.lines_or_empty(after, path)
    if any(side and path in side.files and side.files[path].is_symlink for side in (before, after)):
        output.say("(a symlink)")
        return
    for hunk in history.hunks(before, after, path) if old or new else ():
        for line in hunk:
            if line.sign == "-" and line.number <= len(old):
                output.row(f"-{line.number}| ", old[line.number - 1], f"the old {path}:{line.number}")
            elif line.sign != "-" and line.number <= len(new):
                output.file_lines(after, path, [line.number], mark=line.sign)
