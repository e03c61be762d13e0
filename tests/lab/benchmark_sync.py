"""From the merge's webhook to the start of Argo CD's sync, beside waiting for Argo CD's own poll.

With the lab up: tests/lab/in.sh .venv/bin/pytest -s tests/lab/benchmark_sync.py
"""

import statistics
import time

from mergeops.core.resources import dig
from mergeops.integrations.argocd.client import application_ref
from tests.benchmarks.measure import print_table
from tests.harness import eventually
from tests.lab.story import CHART
from tests.lab.test_plans import story  # noqa: F401

RUNS = 5


def test_time_to_sync(story, serve_git, live):  # noqa: F811
    def seconds_until_sync(start):
        def is_started():
            state = live.reader.get(application_ref(story.namespace, "argocd"))["status"]
            return dig(state, "operationState", "syncResult", "revision") == commit

        commit, started = story.repo.git.head, time.perf_counter()
        start()
        eventually(is_started, timeout=400)
        return time.perf_counter() - started

    story.deploy_with_argo_cd(serve_git(story.repo.git.path))
    ours = []
    with story.server:
        for size in range(2, 2 + RUNS):
            merge = story.plan(f"scale web to {size} in staging").merge("maintainer")
            ours.append(seconds_until_sync(lambda merge=merge: story.server.send(merge)))
            story.server.finish_jobs()
    story.repo.push(CHART)
    polled, median = seconds_until_sync(lambda: None), statistics.median(ours)
    rows = [["mergeops, median", f"{median:.1f} s"], ["mergeops, slowest", f"{max(ours):.1f} s"]]
    print_table(
        ["", "to the sync"], [*rows, ["Argo CD's poll", f"{polled:.0f} s"], ["ratio", f"{polled / median:.0f}"]]
    )
