"""A cold review of a real one-line commit in each repository, beside the rendering that the commit needs.

python -m tests.benchmarks.one_line_changes [--runs N] CLONE...

The needed rendering is Helm or Kustomize run directly, once a side, on the targets that change and on their owners.
Times are processor seconds, with those of every child process.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

from mergeops.apps.render import sandbox
from mergeops.apps.render.renderer import render
from mergeops.core.settings import Settings
from mergeops.flows.review import compare
from mergeops.remote.fetcher import OFFLINE
from mergeops.repo.config import RepoConfig
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.benchmarks.measure import cold_run, print_table

COMMITS = {
    "homelab": "c121356",
    "nerc-ocp-config": "d7e0c2d2",
    "storetheindex": "b2653103",
    "phalanx": "7bd7417f8",
    "infra-deployments": "ff1c746ff",
    "govuk-helm-charts": "811399ac7b",
}
# The command line, which on its way out writes its number of renderer runs to the file in its first argument.
COUNTING = """
import atexit, pathlib, sys
from mergeops.apps.render.sandbox import runs_by_program
from mergeops.cli.main import run
report = pathlib.Path(sys.argv.pop(1))
atexit.register(lambda: report.write_text(str(sum(runs_by_program.values()))))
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


def measure(clone, repeats, report):
    commit = COMMITS[clone.name]
    needed = list(needed_runs(clone, commit))
    review = [sys.executable, "-c", COUNTING, report, "review", "--base", f"{commit}^", "--head", commit]
    pairs = [
        (cold_run(review, clone, expect=(0, 1, 3)).processor_seconds, sum(seconds_of(*each) for each in needed))
        for _ in range(repeats)
    ]
    ours, bare = map(statistics.median, zip(*pairs, strict=True))
    ratio = f"{ours / bare:.1f}" if bare else ""
    return [clone.name, f"{ours:.1f} s", report.read_text(), f"{bare:.2f} s", len(needed), ratio]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE", help=", ".join(COMMITS))
    parser.add_argument("--runs", type=int, default=5, metavar="N", help="take the median of this many")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        rows = [measure(clone, arguments.runs, Path(scratch, "runs")) for clone in arguments.clones]
    print_table(["repository", "review", "renderer runs", "needed rendering", "needed runs", "ratio"], rows)
