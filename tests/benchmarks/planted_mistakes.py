"""Plants mistakes that would break a deploy in real repositories, one at a time, and counts those that are found.

python -m tests.benchmarks.planted_mistakes CLONE... prints each miss and each false alarm, and then a table. The inputs
are in mistakes/SET/NAME.yaml, and their `edits` are like those of planted_changes.

- Each of `plants` is a mistake. It counts as found if the review has a finding of its `rule`, or if what else a
  finding's line causes holds its `says`.
- Each of `harmless` is a correct change. A finding above low that says it will not work is a false alarm.
"""

import argparse
from datetime import UTC, datetime
from pathlib import Path

import yaml

from mergeops.apps.comparison import Comparison
from mergeops.core.settings import Settings
from mergeops.flows.planning import catalog_at
from mergeops.flows.review import review_by_rules
from mergeops.repo.commits import commit_files
from mergeops.repo.config import RepoConfig
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.benchmarks.measure import print_table
from tests.benchmarks.planted_changes import edited_files

MISTAKES = Path(__file__).with_name("mistakes")
# These rules say that a change is risky, which a correct change may well be.
RISKS = ("access/", "exposure/", "loss/", "pinning/", "pods/")


def review_of(base, edits):
    head = commit_files(base.tree.snapshot, edited_files(base.tree, edits), "Plant", datetime.now(UTC))
    return review_by_rules(Comparison(base, base.at(base.tree.at(head))))


def show(title, review):
    print(title, flush=True)
    for each in review.findings:
        print(f"    {each.severity} {each.rule} at {each.path}:{each.line}: {each.message}", *each.also)
    for each in review.not_reviewed[:1]:
        print(f"    not reviewed: {each.path}: {each.reason}")


def is_found(plant, review):
    """A line has one finding, and whatever else it causes is told in `also`."""
    return any(each.rule == plant.get("rule") or plant.get("says", "\0") in str(each.also) for each in review.findings)


def score(clone, folder, only):
    inputs = yaml.safe_load((MISTAKES / folder / f"{clone.name}.yaml").read_text())
    base = catalog_at(Settings(), Snapshot.local(clone, Redactor(), inputs["commit"]), RepoConfig())
    found = false_alarms = 0
    for number, plant in enumerate(inputs["plants"], 1):
        if only and number not in only:
            continue
        review = review_of(base, plant["edits"])
        if is_found(plant, review):
            found += 1
        else:
            show(f"{clone.name}, mistake {number} was missed: {plant['mistake']}", review)
    for number, change in enumerate([] if only else inputs["harmless"], 1):
        review = review_of(base, change["edits"])
        if any(each.severity != "low" and not each.rule.startswith(RISKS) for each in review.findings):
            false_alarms += 1
            show(f"{clone.name}, harmless change {number} raised an alarm: {change['change']}", review)
    return [folder, clone.name, f"{found} of {len(inputs['plants'])}", f"{false_alarms} of {len(inputs['harmless'])}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE", help="a clone that may gain loose commits")
    parser.add_argument("--only", type=int, nargs="+", default=[], metavar="N", help="the mistakes to plant")
    parser.add_argument("--sets", nargs="+", default=sorted(each.name for each in MISTAKES.iterdir()))
    arguments = parser.parse_args()
    rows = [score(clone, each, arguments.only) for each in arguments.sets for clone in arguments.clones]
    print_table(["set", "repository", "mistakes found", "false alarms"], rows)
