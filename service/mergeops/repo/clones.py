"""The server's bare clones. A token reaches git through its environment, never a file or an argument."""

import base64
import hashlib
import os
import re
import shutil
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

from mergeops.core.errors import TransientError
from mergeops.core.latest import Latest
from mergeops.repo.commands import GitError, git

FETCH_TIMEOUT_SECONDS = 900
TIDY_SECONDS = 24 * 3600
DEFAULT_BRANCH = "refs/heads/default"
OUTAGE = re.compile(r"returned error: (5\d\d|429)|not resolve host|connect to|timed out|early EOF|Connection reset")


class OutageError(GitError, TransientError):
    pass


@dataclass(frozen=True)
class Remote:
    url: str
    token: str = field(repr=False)

    def environment(self) -> dict[str, str]:
        credentials = base64.b64encode(f"x-access-token:{self.token}".encode()).decode()
        config = {
            f"http.{self.url}.extraHeader": f"Authorization: Basic {credentials}",
            "credential.helper": "",
            "http.lowSpeedLimit": "1000",
            "http.lowSpeedTime": "30",
            # Housekeeping must end while the clone is still locked.
            "gc.autoDetach": "false",
        }
        first = int(os.environ.get("GIT_CONFIG_COUNT", 0))
        environment = {"GIT_CONFIG_COUNT": str(first + len(config))}
        for index, (key, value) in enumerate(config.items(), first):
            environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        return environment


_fetches: dict[tuple[Path, str], Latest[str]] = {}


class Clone:
    def __init__(self, data_dir: Path, repo: str) -> None:
        self.directory = data_dir / "clones" / f"{repo}.git"

    def fetch_default_branch(self, remote: Remote, branch: str, as_of: float | None = None) -> str:
        """Any fetch that began after `as_of`, by default now, will do."""
        return _fetches.setdefault((self.directory, branch), Latest()).since(
            as_of if self.directory.is_dir() else None,
            lambda: self._fetch(remote, f"refs/heads/{branch}", DEFAULT_BRANCH),
        )

    def fetch_branch(self, remote: Remote, branch: str) -> str:
        # Named by a hash, as `release` and `release/1` cannot both be refs.
        return self._fetch(
            remote, f"refs/heads/{branch}", f"refs/branches/{hashlib.sha256(branch.encode()).hexdigest()}"
        )

    def fetch_commit(self, remote: Remote, commit: str) -> str:
        return self._fetch(remote, commit, f"refs/branches/{commit}")

    def fetch_pull(self, remote: Remote, number: int) -> str:
        """Works for forks too, whose branches are not in the repository."""
        return self._fetch(remote, f"refs/pull/{number}/head", f"refs/pull/{number}/head")

    def last_fetched(self) -> str | None:
        """The default branch's commit as of the last successful fetch."""
        if not self.directory.is_dir():
            return None
        try:
            return git(self.directory, "--git-dir=.", "rev-parse", "--verify", DEFAULT_BRANCH)
        except GitError:
            return None

    def tidy(self) -> None:
        """Forgets the PRs and branches that were fetched. Their objects last a week more, for running jobs."""
        with FileLock(f"{self.directory}.lock"):
            self._remove_stale_locks()
            side_refs = git(self.directory, "for-each-ref", "--format=delete %(refname)", "refs/pull", "refs/branches")
            git(self.directory, "update-ref", "--stdin", stdin=f"{side_refs}\n".lstrip().encode())
            git(self.directory, "gc", "--quiet", "--force", "--prune=1.week.ago", timeout=FETCH_TIMEOUT_SECONDS)

    def _remove_stale_locks(self) -> None:
        # We hold the clone's lock, so any of git's own is left from a killed process.
        for stale in [*self.directory.glob("*.lock"), *self.directory.glob("refs/**/*.lock")]:
            stale.unlink(missing_ok=True)

    def _fetch(self, remote: Remote, theirs: str, ours: str) -> str:
        self.directory.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{self.directory}.lock"):
            self._remove_stale_locks()
            git(self.directory, "init", "--quiet", "--bare", "--template=")
            fetch = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--", remote.url, f"+{theirs}:{ours}")
            self._talk_to(remote, *fetch)
            return git(self.directory, "rev-parse", ours)

    def _talk_to(self, remote: Remote, *arguments: str) -> None:
        try:
            git(self.directory, *arguments, env=remote.environment(), timeout=FETCH_TIMEOUT_SECONDS)
        except GitError as error:
            if OUTAGE.search(str(error)):
                raise OutageError(str(error)) from error
            raise


def tidy_clones(data_dir: Path, wanted: Collection[str]) -> None:
    """Removes the clones that are no longer wanted, and tidies each of the others once a day."""
    for directory in (data_dir / "clones").glob("*/*.git"):
        name, tidied = f"{directory.parent.name}/{directory.stem}", directory / "tidied"
        if name not in wanted:
            shutil.rmtree(directory)
        elif not tidied.exists():
            tidied.touch()
        elif time.time() - tidied.stat().st_mtime > TIDY_SECONDS:
            tidied.touch()
            Clone(data_dir, name).tidy()
