"""A model-free plan beside a review of the change that it makes, both with a cache that knows only the base.

python -m tests.benchmarks.plan_speed [--runs N] [CLONE ...]

The example is always measured. In a clone, the request is its first in fixed_commands.yaml.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import yaml

from tests.benchmarks.fixed_commands import COMMANDS, PLANTS
from tests.benchmarks.measure import MERGEOPS, print_table, run_with, summary
from tests.benchmarks.review_speed import repository

EXAMPLE_REQUESTS = ("scale checkout to 5 in staging", "set image catalog to 2.0.0 in production")


def measure(repo, request, runs, scratch):
    warm, report = scratch / "warm", scratch / "plan.json"
    run_with(warm, [MERGEOPS, "apps"], repo)

    def warm_run(*arguments, **options):
        with tempfile.TemporaryDirectory() as data:
            shutil.copytree(warm, data, dirs_exist_ok=True)
            return run_with(data, [MERGEOPS, *arguments], repo, **options)

    def side_by_side():
        plan = warm_run("plan", request, "--json", output=report)
        branch = json.loads(report.read_text())["branch"]
        return plan, warm_run("review", "--base", "HEAD", "--head", branch, expect=(0, 1, 3))

    plan, review = map(summary, zip(*(side_by_side() for _ in range(runs)), strict=True))
    sides = [(plan.processor_seconds, review.processor_seconds), (plan.seconds, review.seconds)]
    return [cell for one, other in sides for cell in (f"{one:.2f} s", f"{other:.2f} s", f"{one / other:.2f}")]


def cases(clones, scratch):
    """A plan leaves a branch, so each clone is copied."""
    for number, request in enumerate(EXAMPLE_REQUESTS):
        yield f"the example, `{request}`", repository(scratch / f"example{number}", 20).path, request
    for clone in clones:
        commit = yaml.safe_load((PLANTS / f"{clone.name}.yaml").read_text())["commit"]
        copy, origin = scratch / clone.name, git("-C", clone, "remote", "get-url", "origin")
        git("clone", "--quiet", "--shared", "--no-checkout", clone, copy)
        git("-C", copy, "remote", "set-url", "origin", origin)
        git("-C", copy, "switch", "--quiet", "--detach", commit)
        yield clone.name, copy, yaml.safe_load(COMMANDS.read_text())[clone.name][0]["command"]


def git(*arguments):
    return subprocess.check_output(["git", *arguments], text=True).strip()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="*", type=Path, metavar="CLONE")
    parser.add_argument("--runs", type=int, default=5, metavar="N", help="take the median of this many")
    arguments, rows = parser.parse_args(), []
    os.environ["KUBECONFIG"] = os.devnull
    with tempfile.TemporaryDirectory() as folder:
        for name, repo, request in cases(arguments.clones, Path(folder)):
            with tempfile.TemporaryDirectory() as scratch:
                rows.append([name, *measure(repo, request, arguments.runs, Path(scratch))])
    print_table(["repository", "plan, processor", "review", "ratio", "plan, wall", "review", "ratio"], rows)
