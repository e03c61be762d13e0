import json
import os
import signal
import subprocess
import sys

import pytest

from tests.postgres import Postgres

# It waits for the test between taking its lease and starting its queues.
HELD_WORKER = """
import os, signal
from mergeops.jobs import heartbeat, worker
heartbeat.Heartbeat.start = lambda *_: os.kill(os.getpid(), signal.SIGSTOP)
worker.main()
"""


@pytest.mark.slow
def test_losing_the_database_as_the_queues_start_is_an_outage_and_no_crash(github, monkeypatch, tmp_path):
    with Postgres() as postgres, (tmp_path / "log").open("w") as log:
        monkeypatch.setenv("MERGEOPS_DATABASE_URL", postgres.new_database())
        command = [sys.executable, "-c", HELD_WORKER]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log) as worker:
            assert os.WIFSTOPPED(os.waitpid(worker.pid, os.WUNTRACED)[1])
            try:
                postgres.crash()
            finally:
                worker.send_signal(signal.SIGCONT)
            assert worker.wait(60) == 1
    (failure,) = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines() if "worker failed" in line]
    assert failure["problem"].startswith("The database is unavailable")
    assert "exception" not in failure
