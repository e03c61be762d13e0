"""A cold review of a change to a base or a chart that many targets share, beside the bare renderings on all cores.

python -m tests.benchmarks.wide_change [--targets N] [--runs N]

The bare renderings are Kustomize or Helm run once for each target on each side, in a checkout, one to a core, with the
output thrown away.
"""

import argparse
import json
import os
import resource
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests import fleets
from tests.benchmarks.measure import MERGEOPS, Run, cold_run, print_table, summary
from tests.fakes.git import GitRepo

FLEETS = {"a Kustomize base": fleets.of_overlays, "a Helm chart": fleets.of_releases}


def bare_run(commands, checkouts):
    def run(job):
        subprocess.run(job[0], cwd=job[1], stdout=subprocess.DEVNULL, check=True)

    started, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(run, [(command, checkout) for checkout in checkouts for command in commands]))
    seconds, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    return Run(seconds, 0, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def measure(fleet, runs, scratch):
    repo = GitRepo(scratch / "head")
    repo.commit(fleet.files)
    checkouts = [repo.worktree(scratch / "base").path, repo.path]
    repo.git("switch", "-c", "change")
    repo.commit(fleet.change)
    repo.git("repack", "-adq")
    review, report = [MERGEOPS, "review", "--base", "main", "--json"], scratch / "review.json"
    pairs = [(cold_run(review, repo.path, (1,), report), bare_run(fleet.commands, checkouts)) for _ in range(runs)]
    result = json.loads(report.read_text())
    assert result["complete"]
    assert len(result["changes"]) == len(result["findings"][0]["targets"]) == len(fleet.commands)
    ours, bare = map(summary, zip(*pairs, strict=True))
    sides = [(ours.processor_seconds, bare.processor_seconds), (ours.seconds, bare.seconds)]
    cells = (cell for one, other in sides for cell in (f"{one:.1f} s", f"{other:.1f} s", f"{one / other:.2f}"))
    return [*cells, f"{ours.megabytes:.0f} MB"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--targets", type=int, default=600, metavar="N")
    parser.add_argument("--runs", type=int, default=3, metavar="N", help="take the median of this many")
    arguments, rows = parser.parse_args(), []
    for name, generate in FLEETS.items():
        with tempfile.TemporaryDirectory() as folder:
            rows.append([name, *measure(generate(arguments.targets), arguments.runs, Path(folder))])
    heading = ["review, processor", "bare", "ratio", "review, wall", "bare", "ratio", "peak memory"]
    print_table([f"{arguments.targets} targets share", *heading], rows)
