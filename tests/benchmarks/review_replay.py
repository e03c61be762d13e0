"""Replays the last commits of real repositories as PRs, and accounts for every changed file.

python -m tests.benchmarks.review_replay CLONE... prints each high finding, to be read, and then a table.
"""

import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from mergeops.core.settings import Settings
from mergeops.flows.review import compare, review_by_rules
from mergeops.repo import history
from mergeops.repo.config import RepoConfig
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.benchmarks.measure import print_table

COMMITS = 100


def replay(clone):
    tip, counts, seconds = Snapshot.local(clone, Redactor()), Counter(), []
    for commit in history.log(tip, limit=COMMITS):
        started = time.perf_counter()
        comparison = compare(Settings(), RepoConfig(), tip.at(commit.parent), tip.at(commit.sha))
        review = review_by_rules(comparison)
        seconds.append(time.perf_counter() - started)
        listed = {each.path for each in review.not_reviewed}
        assert {*review.reviewed, *listed, *review.ignored} >= set(comparison.paths), commit.sha
        stood_in = {
            each.path
            for each in review.not_reviewed
            if "values were judged" in each.reason or "remote module" in each.reason
        }
        counts.update(rendered=len(review.reviewed), stood_in=len(stood_in), listed=len(listed - stood_in))
        counts.update(ignored=len(review.ignored), findings=len(review.findings))
        for each in (each for each in review.findings if each.severity in ("high", "critical")):
            counts["high"] += 1
            print(clone.name, commit.sha[:9], each.rule, f"{each.path}:{each.line}", each.message[:300], flush=True)
    total = counts["rendered"] + counts["stood_in"] + counts["listed"]
    shares = [f"{counts[kind] / total:.0%}" for kind in ("rendered", "stood_in", "listed")]
    return [clone.name, total, *shares, counts["findings"], counts["high"], f"{statistics.median(seconds):.1f} s"]


if __name__ == "__main__":
    rows = [replay(Path(each)) for each in sys.argv[1:]]
    heading = ["repository", "infra files", "rendered", "values only", "not reviewed", "findings", "high", "median"]
    print_table(heading, rows)
