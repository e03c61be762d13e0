"""A real PostgreSQL on loopback, from Debian's package or any other that puts its programs on the PATH."""

import os
import secrets
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg

from tests.ports import reserve_port

# It refuses to run as root.
AS_OWNER = {"user": "nobody"} if os.geteuid() == 0 else {}


def programs():
    on_path = shutil.which("initdb")
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    assert on_path or debians, "The tests need PostgreSQL: apt-get install postgresql"
    return Path(on_path or debians[-1]).parent


class Postgres:
    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="postgres-", dir="/tmp"))
        if AS_OWNER:
            shutil.chown(self._folder, **AS_OWNER)
        self.port = reserve_port()
        self._run("initdb", "--no-sync", "--auth=trust", "--username=mergeops", "--encoding=UTF8", "--locale=C")
        self.start()
        return self

    def __exit__(self, *_):
        if (self._folder / "data/postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c max_connections=200"
        self._run("pg_ctl", "start", "--wait", "--log", self._folder / "log", "--options", options)

    def crash(self):
        """With no checkpoint, so the next start has to recover from the log."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def new_database(self):
        name = f"test_{secrets.token_hex(4)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, database):
        return f"postgresql://mergeops@127.0.0.1:{self.port}/{database}"

    def _run(self, program, *arguments):
        command = [programs() / program, *arguments, "--pgdata", self._folder / "data"]
        done = subprocess.run(command, capture_output=True, text=True, cwd=self._folder, **AS_OWNER)
        assert done.returncode == 0, done.stderr
