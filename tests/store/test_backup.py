"""Runs the manual's own commands."""

import os
import shutil
import subprocess

import pytest

from tests.harness import PROJECT
from tests.postgres import programs


def run_line_that_starts(start, folder):
    manual = (PROJECT / "docs/operations.md").read_text()
    (line,) = (each for each in manual.splitlines() if each.startswith(start))
    env = os.environ | {"PATH": f"{programs()}:{os.environ['PATH']}"}
    subprocess.run(line, shell=True, cwd=folder, env=env, check=True)


def test_postgres_is_restored(on_postgres, postgres, bot, issue, cli, tmp_path, monkeypatch):
    bot.ask(issue, "help")
    before = cli("audit", "verify", "--json").json
    run_line_that_starts("pg_dump", tmp_path)
    monkeypatch.setenv("MERGEOPS_DATABASE_URL", postgres.new_database())
    run_line_that_starts("pg_restore", tmp_path)
    assert cli("audit", "verify", "--json").json == before
    assert bot.ask(issue, "help")


@pytest.mark.skipif(not shutil.which("sqlite3"), reason="it needs the sqlite3 program")
def test_sqlite_is_restored_and_what_was_queued_is_offered_again(bot, issue, cli, tmp_path, monkeypatch):
    bot.ask(issue, "help")
    inbox = bot.services.inbox
    inbox.add([("waiting", "{}")])
    inbox.mark_queued(inbox.due())
    before = cli("audit", "verify", "--json").json
    run_line_that_starts("sqlite3", tmp_path)
    (tmp_path / "new").mkdir()
    monkeypatch.setenv("MERGEOPS_DATA_DIR", str(tmp_path / "new"))
    run_line_that_starts("cp mergeops.backup", tmp_path)
    assert cli("audit", "verify", "--json").json == before
    bot.services.inbox.offer_again()
    assert [each.key for each in bot.services.inbox.received()] == ["waiting"]
