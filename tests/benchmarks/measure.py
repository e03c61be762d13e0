"""What the benchmarks share."""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

MERGEOPS = str(Path(sys.executable).parent / "mergeops")

# An installed package has its bytecode, and so has each baseline. A checkout may not.
compileall.compile_dir(Path(__file__).parents[2] / "service", quiet=1)

# Real repositories name hosts, which no benchmark may depend on.
os.environ.setdefault("MERGEOPS_FETCH", "false")


@dataclass
class Run:
    seconds: float
    megabytes: float
    processor_seconds: float


def cold_run(command, cwd=None, expect=(0,), output=os.devnull):
    with tempfile.TemporaryDirectory() as data:
        return run_with(data, command, cwd, expect, output)


def run_with(data_dir, command, cwd=None, expect=(0,), output=os.devnull):
    """Runs a new process with no model. Memory is its largest process's peak."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("ANTHROPIC_")}
    env["MERGEOPS_DATA_DIR"] = str(data_dir)
    with Path(output).open("w") as stdout:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, env=env, stdout=stdout, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    assert os.waitstatus_to_exitcode(status) in expect, command
    return Run(seconds, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)


def server_environment(github, scratch):
    """For a server with no model, whose App is the fake's."""
    (scratch / "app.pem").write_text(github.private_key)
    os.environ.pop("ANTHROPIC_API_KEY", None)
    os.environ |= {
        "MERGEOPS_DATA_DIR": str(scratch / "data"),
        "MERGEOPS_GITHUB_APP_ID": str(github.app_id),
        "MERGEOPS_GITHUB_PRIVATE_KEY_FILE": str(scratch / "app.pem"),
        "MERGEOPS_GITHUB_WEBHOOK_SECRET": github.webhook_secret,
        "MERGEOPS_GITHUB_API_URL": github.url,
        "MERGEOPS_REPOS": "acme/infra",
    }


def summary(runs):
    return Run(
        statistics.median(run.seconds for run in runs),
        max(run.megabytes for run in runs),
        statistics.median(run.processor_seconds for run in runs),
    )


def print_table(heading, rows):
    for cells in (heading, ["---"] * len(heading), *rows):
        print("| " + " | ".join(map(str, cells)) + " |")
