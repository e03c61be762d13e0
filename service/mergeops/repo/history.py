"""Who changed what, and when: log, blame and diff."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from mergeops.core.errors import InputError
from mergeops.repo.commands import git
from mergeops.repo.snapshot import Snapshot

EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
HUNK_HEADER = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)")
BLAME_HEADER = re.compile(r"^([0-9a-f]{40}) \d+ (\d+)", re.MULTILINE)
MERGED_PULL = re.compile(r"Merge pull request (#\d+) from ")
PLAIN_DIFF = ("--no-ext-diff", "--no-textconv", "--no-renames", "--relative")


@dataclass(frozen=True)
class Commit:
    sha: str
    parent: str | None
    date: datetime
    author: str
    subject: str
    paths: list[str]
    body: str = ""


@dataclass(frozen=True)
class DiffLine:
    """A removed line is numbered in the old file, any other in the new one."""

    sign: Literal["+", "-", " "]
    number: int


def log(snapshot: Snapshot, path: str = "", *, limit: int, since: datetime | None = None) -> list[Commit]:
    """What landed on the branch, newest first. A merged PR counts as one change, dated by its merge."""
    options = [f"--since={since.isoformat()}"] if since else []
    return _log(snapshot, [f"--max-count={limit}", "--first-parent", *options, snapshot.commit], path)


def touching(snapshot: Snapshot, paths: list[str], *, limit: int) -> list[Commit]:
    return _log(snapshot, [f"--max-count={limit}", "--first-parent", snapshot.commit], *paths)


def since(snapshot: Snapshot, floor: str | None, paths: list[str], *, limit: int, pattern: str = "") -> list[Commit]:
    """What landed after `floor` and touched some paths. With a pattern, only what added or removed a line that has it.

    The pattern is matched against raw files, so its hits must not be shown as they are.
    """
    selection = [f"--max-count={limit}", "--first-parent", snapshot.commit, *([f"^{floor}"] if floor else [])]
    return _log(snapshot, [*selection, *(["--regexp-ignore-case", f"-G{pattern}"] if pattern else [])], *paths)


def merged_by(snapshot: Snapshot, merge: Commit, paths: list[str]) -> list[Commit]:
    """The commits that touched some paths on the branch that a merge brought in. Empty if it is no merge."""
    found = _log(snapshot, ["--no-merges", merge.sha, f"^{merge.parent}"], *paths) if merge.parent else []
    return [each for each in found if each.sha != merge.sha]


def lineage(snapshot: Snapshot, *, limit: int) -> list[str]:
    """The commits of the branch itself, newest first. Their dates need not be in that order."""
    return git(snapshot.directory, "rev-list", "--first-parent", f"--max-count={limit}", snapshot.commit).split()


def is_shallow(snapshot: Snapshot) -> bool:
    return git(snapshot.directory, "rev-parse", "--is-shallow-repository") == "true"


def authored(snapshot: Snapshot, path: str, *, limit: int) -> list[Commit]:
    """The commits as people wrote them, without the merges."""
    return _log(snapshot, [f"--max-count={limit}", "--no-merges", snapshot.commit], path)


def commits_changing(snapshot: Snapshot, text: str, path: str = "", *, limit: int) -> list[Commit]:
    """Commits that added or removed a text."""

    def visibly_changes(commit: Commit) -> bool:
        # git looks at raw files; unchecked, its hits would let a secret be guessed letter by letter.
        before, after = snapshot.at(commit.parent) if commit.parent else None, snapshot.at(commit.sha)
        return any(
            "\n".join(lines_or_empty(before, changed)).count(text)
            != "\n".join(lines_or_empty(after, changed)).count(text)
            for changed in commit.paths
        )

    found = _log(snapshot, [f"--max-count={limit}", "--no-merges", f"-S{text}", snapshot.commit], path)
    return [commit for commit in found if visibly_changes(commit)]


def describe(snapshot: Snapshot, shas: list[str]) -> dict[str, Commit]:
    return {commit.sha: commit for commit in _log(snapshot, ["--no-walk", "--sparse", "--first-parent", *shas], "")}


def blame(snapshot: Snapshot, path: str, start_line: int, end_line: int) -> dict[int, str]:
    """The commit that last changed each line."""
    lines = f"-L{start_line},{end_line}"
    output = git(snapshot.directory, "blame", "--porcelain", "--no-textconv", lines, snapshot.commit, "--", path)
    return {int(number): sha for sha, number in BLAME_HEADER.findall(output)}


def default_branch(snapshot: Snapshot) -> str:
    """Of a local checkout: the branch that `origin` says, or else the usual one."""
    refs = git(snapshot.directory, "for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes/origin")
    known = dict(line.split(" ") for line in refs.splitlines())
    remote = known.get("refs/remotes/origin/HEAD", "")
    usual = ("refs/heads/main", "refs/heads/master", "refs/remotes/origin/main", "refs/remotes/origin/master")
    for ref in (remote.replace("refs/remotes/origin/", "refs/heads/"), remote, *usual):
        if ref in known:
            return ref
    raise InputError("Cannot tell which branch is the default. Give one with --base.")


def ancestry(snapshot: Snapshot, limit: int) -> list[str]:
    """The commit and those before it, the newest first."""
    return git(snapshot.directory, "rev-list", f"--max-count={limit}", snapshot.commit, "--").split()


def merge_base(one: Snapshot, other: Snapshot) -> Snapshot:
    return one.at(git(one.directory, "merge-base", one.commit, other.commit))


def changed_paths(before: Snapshot | None, after: Snapshot) -> list[str]:
    """Of files and of submodules."""
    old, new = ({**each.files, **each.submodules} if each else {} for each in (before, after))
    return sorted(path for path in old.keys() | new.keys() if old.get(path) != new.get(path))


def uncommitted_paths(snapshot: Snapshot) -> list[str]:
    """The edited and untracked files of a work tree that has this commit checked out."""
    is_work_tree = git(snapshot.directory, "rev-parse", "--is-inside-work-tree") == "true"
    if not is_work_tree or git(snapshot.directory, "rev-parse", "HEAD") != snapshot.commit:
        return []
    status = git(snapshot.directory, "--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--", ".")
    return sorted(entry[3:] for entry in status.split("\0") if entry)


def hunks(before: Snapshot | None, after: Snapshot, path: str, context: int = 3) -> Iterator[list[DiffLine]]:
    """Line numbers only: the text must come from the redacted files, where a Secret can be recognised."""
    commits = (before.commit if before else EMPTY_TREE, after.commit)
    patch = git(after.directory, "diff", *PLAIN_DIFF, f"--unified={context}", *commits, "--", path)
    for hunk in re.split(r"\n(?=@@ )", patch)[1:]:
        header, *rows = hunk.split("\n")
        old, new = map(int, HUNK_HEADER.findall(header)[0])
        lines = []
        for sign in (row[:1] for row in rows):
            if sign == "-":
                lines.append(DiffLine("-", old))
            elif sign in ("+", " "):
                lines.append(DiffLine("+" if sign == "+" else " ", new))
            old, new = old + (sign in ("-", " ")), new + (sign in ("+", " "))
        yield lines


def lines_or_empty(snapshot: Snapshot | None, path: str) -> list[str]:
    """One side of a change. A file that is absent or unreadable on that side has no lines."""
    try:
        return snapshot.lines(path) if snapshot else []
    except InputError:
        return []


def _log(snapshot: Snapshot, selection: list[str], *within: str) -> list[Commit]:
    layout = ("-z", "--name-only", "--format=%x00%x00%H%x00%P.%x00%cI%x00%aN.%x00%s.%x00%b.", *PLAIN_DIFF)
    output = git(snapshot.directory, "log", *layout, *selection, "--", *(path or "." for path in within))
    commits = []
    # The dots keep every field non-empty, so that a run of NULs can only separate commits.
    for record in filter(None, re.split("\0{2,}", output)):
        sha, parents, date, author, subject, body, *paths = record.rstrip("\0").split("\0")
        subject, body = snapshot.redactor.text(subject[:-1]), snapshot.redactor.text(body[:-1]).strip()
        # GitHub's merge commit names only the branch; the PR's title is in its body.
        if (merged := MERGED_PULL.match(subject)) and body:
            title, _, body = body.partition("\n")
            subject = f"{title.strip()} ({merged[1]})"
        commits.append(
            Commit(
                sha=sha,
                parent=next(iter(parents[:-1].split()), None),
                date=datetime.fromisoformat(date).astimezone(UTC),
                author=author[:-1],
                subject=subject,
                paths=[path.removeprefix("\n") for path in paths],
                body=body.strip(),
            )
        )
    return commits
