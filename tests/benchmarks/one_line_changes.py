"""A review of a one-line commit in each repository, beside the rendering that the commit needs.

python -m tests.benchmarks.one_line_changes [--runs N] [--generated APPS]... [CLONE...]

Each commit is reviewed cold, then again, and then as the next PR of a cache that knows only its base. The needed
rendering is Helm or Kustomize run directly, once a side, on the targets that change and on their owners. The start-up
is a review that has nothing to do. Times are processor seconds, with those of every child process.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from mergeops.apps.render import sandbox
from mergeops.apps.render.renderer import render
from mergeops.core.settings import Settings
from mergeops.flows.review import compare
from mergeops.remote.fetcher import OFFLINE
from mergeops.repo.config import RepoConfig
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests import generated_apps
from tests.benchmarks.measure import print_table, run_with
from tests.fakes.git import GitRepo

COMMITS = {
    "homelab": "c121356",
    "nerc-ocp-config": "d7e0c2d2",
    "storetheindex": "b2653103",
    "phalanx": "7bd7417f8",
    "infra-deployments": "ff1c746ff",
    "govuk-helm-charts": "811399ac7b",
}
# The command line, which on its way out writes its renderer runs and its peak memory to its first argument.
# The peak that `wait4` gives would include that of this process, from which it is forked.
COUNTING = r"""
import atexit, pathlib, re, sys
from mergeops.apps.render.sandbox import runs_by_program
from mergeops.cli.main import run
report = pathlib.Path(sys.argv.pop(1))
peak = lambda: re.search(r"VmHWM:\s*(\d+)", pathlib.Path("/proc/self/status").read_text())[1]
atexit.register(lambda: report.write_text(f"{sum(runs_by_program.values())} {peak()}"))
run()
"""


def needed_runs(clone, commit):
    """The command and the files of each."""
    head = Snapshot.local(clone, Redactor(), commit)
    comparison = compare(Settings(fetch=False), RepoConfig(), head.at(f"{commit}^"), head)
    changed = [each for each in comparison.targets if each.changes]
    assert changed, f"{commit} changes nothing in {clone.name}"
    for catalog, side in ((comparison.base, "before"), (comparison.head, "after")):
        targets = filter(None, (getattr(each, side) for each in changed))
        with_owners = {each for target in targets for each in (target, *catalog.owners_of(target))}
        runs = (run for target in with_owners for run in plain_runs(catalog, target))
        yield from {repr((command, sorted(files.items()))): (command, files) for command, files in runs}.values()


def plain_runs(catalog, target):
    """The first that succeeds for each release or build, which leaves out the probes and the failed attempts."""
    found, run = {}, sandbox.run

    def recording(command, files, *arguments, **options):
        output = run(command, files, *arguments, **options)
        found.setdefault(tuple(command[:4]), (command, dict(files)))
        return output

    with mock.patch.object(sandbox, "run", recording):
        render(catalog.layout, target, OFFLINE)
    return found.values()


def seconds_of(command, files):
    with tempfile.TemporaryDirectory() as folder:
        for path, content in files.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_bytes(content)
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime


class Sample(NamedTuple):
    needed: float
    start_up: float
    cold: float
    warm: float
    again: float
    cold_runs: int
    warm_runs: int
    runs_again: int
    megabytes: float


def review(folder, base, head, data):
    """The run, and how many renderers it started."""
    with tempfile.NamedTemporaryFile("r") as report:
        command = [sys.executable, "-c", COUNTING, report.name, "review", "--base", base, "--head", head]
        run = run_with(data, command, folder, expect=(0, 1, 3))
        runs, kilobytes = map(int, report.read().split())
    return replace(run, megabytes=kilobytes / 1024), runs


def sample(clone, commit, needed, empty):
    base = f"{commit}^"
    with tempfile.TemporaryDirectory() as data:
        start_up, _ = review(empty, "HEAD", "HEAD", Path(data, "start-up"))
        cold, cold_runs = review(clone, base, commit, Path(data, "cold"))
        again, runs_again = review(clone, base, commit, Path(data, "cold"))
        review(clone, base, base, Path(data, "warm"))
        warm, warm_runs = review(clone, base, commit, Path(data, "warm"))
    seconds = (each.processor_seconds for each in (start_up, cold, warm, again))
    return Sample(sum(seconds_of(*each) for each in needed), *seconds, cold_runs, warm_runs, runs_again, cold.megabytes)


def measure(clone, commit, repeats, empty):
    needed = list(needed_runs(clone, commit))
    samples = [sample(clone, commit, needed, empty) for _ in range(repeats)]
    return len(needed), Sample(*map(statistics.median_high, zip(*samples, strict=True)))


def print_results(results):
    def cell(seconds, runs):
        return f"{seconds:.2f} s ({runs})"

    rows = [
        [
            name,
            cell(each.needed, needed_count),
            *(cell(each.cold, each.cold_runs), f"{each.cold / each.needed:.1f}"),
            *(cell(each.warm, each.warm_runs), f"{(each.warm - each.needed) / each.start_up:.1f}"),
            cell(each.again, each.runs_again),
            f"{each.megabytes:.0f} MB",
        ]
        for name, (needed_count, each) in results.items()
    ]
    heading = ["needed", "cold", "times needed", "next PR", "start-ups over needed", "same PR again", "peak memory"]
    print_table(["repository", *heading], rows)
    start_up = statistics.median(each.start_up for _, each in results.values())
    print(f"\nThe number of renderer runs is in brackets. The start-up takes {start_up:.2f} s.")


def main(arguments, scratch):
    commits = {clone.name: (clone, COMMITS[clone.name]) for clone in arguments.clones}
    for apps in arguments.generated:
        repo = GitRepo(scratch / str(apps))
        repo.commit(generated_apps.files(apps))
        for name, change in generated_apps.CHANGES.items():
            commits[f"{apps:,} apps: {name}"] = repo.path, repo.commit(change)
        repo.git("repack", "-adq")
    empty = GitRepo(scratch / "empty")
    empty.commit({})
    print_results({name: measure(*each, arguments.runs, empty.path) for name, each in commits.items()})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="*", type=Path, metavar="CLONE", help=", ".join(COMMITS))
    parser.add_argument("--generated", type=int, action="append", default=[], metavar="APPS", help="add a repository")
    parser.add_argument("--runs", type=int, default=5, metavar="N", help="take the median of this many")
    with tempfile.TemporaryDirectory() as folder:
        main(parser.parse_args(), Path(folder))
