"""The fault run at full length. It fails if anything was lost or repeated.

python -m tests.benchmarks.fault_run [EVENTS [SEED]]
"""

import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.measure import print_table, server_environment
from tests.e2e.faults import FaultRun
from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.github import FakeGitHub
from tests.postgres import Postgres


def main(events=10_000, seed=1):
    scratch = Path(tempfile.mkdtemp(prefix="fault-run-"))
    print(f"The servers log to {scratch}, which stays if the run fails.", file=sys.stderr)
    with FakeGitHub(scratch / "github") as github, FakeAnthropic() as model, Postgres() as postgres:
        run = FaultRun(github, model, postgres, scratch, seed=seed, takeover_seconds=10)
        server_environment(github, scratch)
        os.environ |= {"ANTHROPIC_API_KEY": model.api_key, "ANTHROPIC_BASE_URL": model.url, **run.settings()}
        started = time.monotonic()
        run.run(events, rounds_of_faults=max(1, events // 300), backlog=60)
        problems = run.problems()
    figures = {**run.figures(), "seconds": round(time.monotonic() - started), "lost or repeated": len(problems)}
    print_table(["what", "count"], figures.items())
    if problems:
        sys.exit("\n".join(problems))
    shutil.rmtree(scratch)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
