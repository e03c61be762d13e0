"""A cold review of a one-app PR beside checkov's scan of the same chart, and in a repository ten times as large.

python -m tests.benchmarks.review_speed CHECKOV, the path of a checkov program.
"""

import sys
import tempfile
from pathlib import Path

from tests.benchmarks.measure import MERGEOPS, cold_run, print_table, summary
from tests.fakes.git import GitRepo
from tests.samples import example

RUNS = 7
VALUES = "charts/checkout/values-staging.yaml"


def repository(folder, apps):
    """The example, with further copies of its chart and of that chart's two Applications."""
    files = example()
    copied = {
        path: text for path, text in files.items() if path.startswith(("charts/checkout/", "argocd/apps/checkout"))
    }
    for name in (f"service{number}" for number in range(apps - 3)):
        files |= {path.replace("checkout", name): text.replace("checkout", name) for path, text in copied.items()}
    repo = GitRepo(folder)
    repo.commit(files)
    repo.git("repack", "-adq")
    return repo


def with_change(repo):
    repo.git("switch", "-c", "change")
    repo.commit(example(VALUES, "replicaCount: 1", "replicaCount: 2\nsecurityContext: {privileged: true}"))
    return repo.path


def main(checkov, scratch):
    small, large = (with_change(repository(scratch / str(apps), apps)) for apps in (20, 200))
    review = [MERGEOPS, "review", "--base", "main"]
    scan = [checkov, "--skip-download", "--quiet", "-d", "charts/checkout", "--var-file", VALUES]
    commands = {
        "mergeops, 20 apps": (review, small),
        "mergeops, 200 apps": (review, large),
        "checkov": (scan, small),
        "checkov, told to run its Helm checks alone": ([*scan, "--framework=helm"], small),
    }
    # They take turns, so that other work on the machine slows them alike.
    rounds = [{name: cold_run(*each, expect=(1,)) for name, each in commands.items()} for _ in range(RUNS)]
    runs = {name: summary([each[name] for each in rounds]) for name in commands}
    ours = runs["mergeops, 20 apps"]
    rows = [
        [
            name,
            *(f"{run.processor_seconds:.2f} s", f"{run.processor_seconds / ours.processor_seconds:.1f}"),
            *(f"{run.seconds:.2f} s", f"{run.seconds / ours.seconds:.1f}"),
            f"{run.megabytes:.0f} MB",
        ]
        for name, run in runs.items()
    ]
    print_table(["run", "processor", "ratio", "wall", "ratio", "peak memory"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
