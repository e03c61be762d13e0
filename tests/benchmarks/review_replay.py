"""Replays the last commits of real repositories as PRs, and accounts for every changed file.

python -m tests.benchmarks.review_replay CLONE... prints what is to be read, and then a table. That is each high
finding, and each all-clear among the last 50 commits that all_clears.yaml does not confirm. An all-clear is a review
that is complete and shows neither a change nor a finding.

To judge findings, use --lines 30 --severity medium: that leaves out version bumps and other small commits.
"""

import argparse
import gc
import re
import statistics
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import yaml

from mergeops.apps.comparison import Comparison
from mergeops.core.settings import Settings
from mergeops.core.severity import rank
from mergeops.flows.planning import catalog_at
from mergeops.flows.review import review_by_rules
from mergeops.repo import history
from mergeops.repo.config import RepoConfig
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.benchmarks.measure import print_table

COMMITS = 100
COMMITS_CHECKED_FOR_ALL_CLEARS = 50
CONFIRMED_ALL_CLEARS = Path(__file__).with_name("all_clears.yaml")
COMMITS_SEARCHED_FOR_EDITS = 20_000
MOST_FILES_IN_AN_EDIT = 60
INFRASTRUCTURE = re.compile(r"[^.].*\.(ya?ml|tf|tfvars|tpl)")
NUMBER_OR_DIGEST = re.compile(r"[0-9a-f]{7,}|\d+")
NEEDS_MORE_THAN_THE_CLONE = re.compile("MERGEOPS_FETCH turns downloads off|Argo CD plugin|This clone lacks the content")
HEADING = [
    *("repository", "commits", "fully reviewed", "needs a plugin or remote source", "deploys nothing", "listed"),
    *("share, leaving those aside", "share of all"),
    *("findings", "high", "incomplete", "all-clears", "unconfirmed", "median"),
]


def edited_lines(tip, commit):
    """How many lines of infrastructure it adds or removes, apart from changes to numbers and digests."""

    def lines(revision):
        side, paths = tip.at(revision), filter(INFRASTRUCTURE.fullmatch, commit.paths)
        return Counter(NUMBER_OR_DIGEST.sub("0", line) for path in paths for line in history.lines_or_empty(side, path))

    if not commit.parent or len(commit.paths) > MOST_FILES_IN_AN_EDIT:
        return 0
    old, new = lines(commit.parent), lines(commit.sha)
    return (old - new).total() + (new - old).total()


def chosen_commits(tip, limit, least_lines):
    if not least_lines:
        return history.log(tip, limit=limit)
    commits = history.log(tip, limit=COMMITS_SEARCHED_FOR_EDITS)
    return islice((each for each in commits if edited_lines(tip, each) >= least_lines), limit)


def reviews(clone, limit, least_lines=0):
    """Yield each commit with its review and the seconds it took. Commits share what was rendered for the one before."""
    tip = Snapshot.local(clone, Redactor())
    head = catalog_at(Settings(fetch=False), tip, RepoConfig())
    for commit in chosen_commits(tip, limit, least_lines):
        started = time.perf_counter()
        if head.tree.snapshot.commit != commit.sha:
            head = head.at(head.tree.at(tip.at(commit.sha)))
        base = head.at(head.tree.at(tip.at(commit.parent)))
        comparison = Comparison(base, head)
        review = review_by_rules(comparison)
        listed = {each.path for each in review.not_reviewed}
        assert {*review.reviewed, *listed, *review.ignored} >= set(comparison.paths), commit.sha
        yield commit, review, time.perf_counter() - started
        head = base


def count_files(review):
    """A file is left aside only if a plugin or something outside the clone is its sole reason to be unreviewed."""
    unreviewed = {each.path for each in review.not_reviewed}
    gaps = [each for each in review.not_reviewed if each.deploys]
    deployed = {each.path for each in gaps}
    listed = {each.path for each in gaps if not NEEDS_MORE_THAN_THE_CLONE.search(each.reason)}
    counts = {"undeployed": unreviewed - deployed, "aside": deployed - listed, "listed": listed}
    return Counter(reviewed=len(review.reviewed), **{kind: len(paths) for kind, paths in counts.items()})


def share(part, whole):
    return f"{part / whole:.0%}" if whole else "none"


def is_all_clear(review):
    return review.complete and not review.changes and not review.findings


def replay(clone, options):
    confirmed = yaml.safe_load(CONFIRMED_ALL_CLEARS.read_text()).get(clone.name, {})
    counts, seconds = Counter(), []
    for age, (commit, review, took) in enumerate(reviews(clone, options.commits, options.lines)):
        seconds.append(took)
        name = commit.sha[:9]
        if options.keep:
            (options.keep / f"{clone.name}-{age:03}-{name}.json").write_text(review.model_dump_json())
        counts.update(count_files(review))
        counts.update(findings=len(review.findings), incomplete=int(not review.complete))
        for each in review.findings:
            counts["high"] += rank(each.severity) >= rank("high")
            if rank(each.severity) >= rank(options.severity):
                print(clone.name, name, each.rule, f"{each.path}:{each.line}", each.message[:300], flush=True)
        if not options.lines and age < COMMITS_CHECKED_FOR_ALL_CLEARS and is_all_clear(review):
            counts["all-clears"] += 1
            if name not in confirmed:
                counts["unconfirmed"] += 1
                verdict = "changes nothing" if review.touches_infrastructure else "is wholly ignored"
                print(clone.name, name, f"{verdict}:", commit.subject, flush=True)
    files = [counts[kind] for kind in ("reviewed", "aside", "undeployed", "listed")]
    shares = [share(counts["reviewed"], counts["reviewed"] + counts["listed"]), share(counts["reviewed"], sum(files))]
    totals = [counts[kind] for kind in ("findings", "high", "incomplete", "all-clears", "unconfirmed")]
    return [clone.name, len(seconds), *files, *shares, *totals, f"{statistics.median(seconds):.1f} s"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE")
    parser.add_argument("--commits", type=int, default=COMMITS, help="how many commits to replay")
    parser.add_argument("--lines", type=int, default=0, help="take only commits that edit at least this many lines")
    parser.add_argument("--severity", choices=["low", "medium", "high"], default="high", help="the lowest to print")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="write each review there as JSON")
    arguments = parser.parse_args()
    gc.set_threshold(50_000)  # As the command line does.
    print_table(HEADING, [replay(clone, arguments) for clone in arguments.clones])
