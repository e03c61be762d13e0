"""Brings back what the released commit stored: its repositories, its threads on GitHub and its databases."""

import json
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import psycopg

from tests.fakes.git import isolated_environment

FIXTURES = Path(__file__).parent / "fixtures"


def restore_history(git, folder):
    """Replaces a repository's branches with the recorded ones, whose commits keep their ids."""
    stream = (folder / "history.fast-import").read_bytes()
    command = ["git", "fast-import", "--quiet", "--force"]
    subprocess.run(command, input=stream, cwd=git.path, env=isolated_environment(), check=True)
    git.git("reset", "--hard", "main")


def restore_repo(github, folder):
    repo = github.add_repo("acme/infra")
    repo.roles["maintainer"] = "write"
    restore_history(repo.git, folder)
    return repo


def restore_threads(repo, folder):
    """Opens the recorded issues and pull requests in their order, so that they keep their numbers."""
    for recorded in json.loads((folder / "threads.json").read_text()):
        opening = (recorded["user"], recorded["title"], recorded["body"])
        thread = _restore_pull(repo, opening, **recorded["pull"]) if "pull" in recorded else repo.open_issue(*opening)
        for comment in recorded["comments"]:
            thread.add_comment(comment["user"], comment["body"])["id"] = comment["id"]


def _restore_pull(repo, opening, branch, base, merged_by=None, merge_commit=None):
    tip = repo.git.head
    repo.git.git("update-ref", "refs/heads/main", base)
    pull = repo.open_pull_from(branch, *opening)
    repo.git.git("update-ref", "refs/heads/main", tip)
    if merged_by:
        pull.merged_by, pull.merge_commit = merged_by, merge_commit
        pull.close(merged_by)
    return pull


def restore_sqlite(data_dir):
    data_dir.mkdir()
    for dump in (FIXTURES / "sqlite").glob("*.sql"):
        with closing(sqlite3.connect(data_dir / f"{dump.stem}.sqlite")) as connection:
            connection.executescript(dump.read_text())


def restore_postgres(url):
    with psycopg.connect(url) as connection:
        connection.execute((FIXTURES / "postgres/mergeops.sql").read_text())
