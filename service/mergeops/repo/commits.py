"""Makes commits and branches from git's objects alone. No work tree or index of the user's is touched."""

import tempfile
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from mergeops.core.commits import CommitDraft, FileChange
from mergeops.repo.commands import GitError, git
from mergeops.repo.history import changed_paths
from mergeops.repo.snapshot import Snapshot

NAME, EMAIL = "mergeops", "mergeops@noreply.invalid"


def commit_files(base: Snapshot, files: Mapping[str, bytes | None], message: str, at: datetime) -> Snapshot:
    """The same arguments give the same commit, so a retry pushes nothing new. None deletes a file."""
    identity = {"NAME": NAME, "EMAIL": EMAIL, "DATE": at.isoformat(timespec="seconds")}
    env = {f"GIT_{who}_{key}": value for who in ("AUTHOR", "COMMITTER") for key, value in identity.items()}
    prefix = git(base.directory, "rev-parse", "--show-prefix")
    with tempfile.TemporaryDirectory() as scratch:
        env["GIT_INDEX_FILE"] = f"{scratch}/index"
        git(base.directory, "read-tree", base.commit, env=env)
        entries = [_index_entry(base, path, content) + f"\t{prefix}{path}\0" for path, content in files.items()]
        git(base.directory, "update-index", "-z", "--index-info", env=env, stdin="".join(entries).encode())
        tree = git(base.directory, "write-tree", env=env)
    return base.at(
        git(base.directory, "commit-tree", "--no-gpg-sign", "-p", base.commit, tree, env=env, stdin=message.encode())
    )


def draft_of(commit: Snapshot) -> CommitDraft:
    """Of a commit that `commit_files` made."""
    tree, parent, message = git(commit.directory, "log", "-1", "--format=%T%n%P%n%B", commit.commit).split("\n", 2)
    before, changes = commit.at(parent), []
    for path in changed_paths(before, commit):
        file = commit.files.get(path)
        changes.append(FileChange(path, (file or before.files[path]).mode, commit.stored(path) if file else None))
    return CommitDraft(message, parent, git(commit.directory, "rev-parse", f"{parent}^{{tree}}"), tree, changes)


def create_branch(snapshot: Snapshot, name: str) -> None:
    """Fails if it exists."""
    git(snapshot.directory, "update-ref", f"refs/heads/{name}", snapshot.commit, "")


def has_commit(snapshot: Snapshot, commit: str) -> bool:
    return bool(git(snapshot.directory, "rev-list", "--ignore-missing", "--no-walk", commit, "--"))


def is_ancestor(snapshot: Snapshot, descendant: str) -> bool:
    """Raises GitError if the repository does not have the descendant."""
    return git(snapshot.directory, "rev-list", "--max-count=1", snapshot.commit, "--not", descendant, "--") == ""


def merge_text(directory: Path, ours: bytes, base: bytes, theirs: bytes) -> bytes | None:
    """A three-way merge. None if the two sides conflict."""
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, name) for name in ("ours", "base", "theirs")]
        for path, content in zip(paths, (ours, base, theirs), strict=True):
            path.write_bytes(content)
        try:
            git(directory, "merge-file", "--quiet", *map(str, paths))
        except GitError:
            return None
        return paths[0].read_bytes()


def _index_entry(base: Snapshot, path: str, content: bytes | None) -> str:
    if content is None:
        return f"0 {'0' * 40}"
    mode = base.files[path].mode if path in base.files else "100644"
    return f"{mode} {git(base.directory, 'hash-object', '-w', '--no-filters', '--stdin', stdin=content)}"
