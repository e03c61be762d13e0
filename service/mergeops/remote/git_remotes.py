"""Reads a git remote. Each commit that is asked for is cached as a bare repository of its own, with no history."""

import os
import re
import subprocess
import time
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from mergeops.core.programs import find_program
from mergeops.remote.cache import Cache
from mergeops.remote.errors import FetchError
from mergeops.remote.git_relay import relaying
from mergeops.remote.session import Session
from mergeops.repo.objects import FULL_ID

FETCH_SECONDS = 180
MAX_TREE_ENTRIES = 500_000
SHORT_ID = re.compile(r"[0-9a-f]{7,39}")
CONFIG = {
    "protocol.allow": "never",
    "protocol.http.allow": "always",
    "http.followRedirects": "false",
    "fetch.unpackLimit": "1",
    "maintenance.auto": "false",
    "gc.auto": "0",
}


class GitRefusedError(FetchError):
    """The host answered, but git did not get what it asked for."""


class GitRemote:
    def __init__(self, session: Session, cache: Cache, url: str) -> None:
        self._session, self._cache, self._url = session, cache, url

    def refs(self) -> dict[str, str]:
        """The commit of HEAD, and of each branch and tag."""
        with self._cache.scratch() as scratch:
            listed = self._git(scratch, "ls-remote", "origin", "HEAD", "refs/heads/*", "refs/tags/*")
        # An annotated tag is followed by the commit that it stands for.
        rows = (row.partition("\t") for row in listed.splitlines())
        return {name.removesuffix("^{}"): commit for commit, _, name in rows if FULL_ID.fullmatch(commit)}

    def fetch(self, commit: str) -> tuple[Path, str]:
        """A repository that holds the commit, and the commit's full id."""
        if kept := self._cache.folder(commit):
            return kept, commit
        with self._cache.scratch() as scratch:
            (folder := scratch / "repository").mkdir()
            _run(folder, "init", "--quiet", "--bare", "--template=")
            if not (FULL_ID.fullmatch(commit) and self._fetch_alone(folder, commit)):
                self._git(
                    folder, "fetch", "--quiet", "origin", "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"
                )
            try:
                commit = _run(folder, "rev-parse", "--verify", f"{commit}^{{commit}}").strip()
            except GitRefusedError as error:
                raise FetchError(f"{self._session.source} has no commit {commit}") from error
            _require_listable(folder, commit)
            return self._cache.keep_folder(commit, folder), commit

    def _fetch_alone(self, folder: Path, commit: str) -> bool:
        """False for a host that gives only whole branches."""
        try:
            self._git(folder, "fetch", "--quiet", "--no-tags", "--depth=1", "origin", commit)
        except GitRefusedError:
            return False
        return True

    def _git(self, folder: Path, *arguments: str) -> str:
        with relaying(self._session, self._url, time.monotonic() + FETCH_SECONDS) as relay:
            # git hands a remote's address to its helper as an argument, which any user can see. A header stays unseen.
            config = {"remote.origin.url": relay.url, "http.extraHeader": relay.header}
            try:
                return _run(folder, *arguments, config=config)
            except GitRefusedError as error:
                raise relay.failure or GitRefusedError(str(error).replace(relay.url, self._url)) from None


def commit_of(revision: str, refs: Mapping[str, str]) -> str | None:
    """As in git, a tag wins over a branch of the same name. What is neither may be a commit's id, cut short."""
    names = (revision or "HEAD", f"refs/{revision}", f"refs/tags/{revision}", f"refs/heads/{revision}")
    return next((refs[name] for name in names if name in refs), revision if SHORT_ID.fullmatch(revision) else None)


def _run(folder: Path, *arguments: str, config: Mapping[str, str] | None = None) -> str:
    command, environment = [find_program("git"), *arguments], _environment(folder, config or {})
    try:
        done = subprocess.run(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=FETCH_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise FetchError(f"git {arguments[0]} took more than {FETCH_SECONDS} seconds") from None
    if done.returncode:
        last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2].removeprefix("fatal: ")
        raise GitRefusedError(f"git {arguments[0]} failed ({last_line[:200]})")
    return done.stdout.decode(errors="replace")


def _require_listable(folder: Path, commit: str) -> None:
    """A pack of a few kilobytes can hold a tree of billions of paths."""
    command = [find_program("git"), "ls-tree", "-r", "-t", commit]
    with subprocess.Popen(command, cwd=folder, env=_environment(folder, {}), stdout=subprocess.PIPE) as listing:
        entries = sum(1 for _ in islice(listing.stdout or (), MAX_TREE_ENTRIES + 1))
        listing.kill()
    if entries > MAX_TREE_ENTRIES:
        raise FetchError(f"its commit holds more than {MAX_TREE_ENTRIES:,} files and folders")


def _environment(folder: Path, config: Mapping[str, str]) -> dict[str, str]:
    """With none of the user's or the system's configuration, git has no helper, hook, proxy or rewritten address."""
    settings = {**CONFIG, **config}
    environment = {name: os.environ[name] for name in ("PATH", "GIT_EXEC_PATH") if name in os.environ}
    environment |= {"GIT_DIR": str(folder), "GIT_CONFIG_NOSYSTEM": "1", "GIT_TERMINAL_PROMPT": "0"}
    environment["GIT_CONFIG_COUNT"] = str(len(settings))
    for index, (key, value) in enumerate(settings.items()):
        environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return environment
