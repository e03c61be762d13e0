"""Reviews real commits that had to be fixed or reverted, and counts the mistakes that a review would have stopped.

python -m tests.benchmarks.real_mistakes CLONE... reviews each mistake in real_mistakes.yaml that the files show. It is
stopped if the rule in its label gives a finding above low, and noted if that finding is low. Otherwise it is listed if
the review calls itself incomplete, and else passed. For those two it prints the review's other findings, to be read.
It exits 1 if a rule no longer finds what its label says.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

import yaml

from mergeops.apps.comparison import Comparison
from mergeops.core.settings import Settings
from mergeops.flows.planning import catalog_at
from mergeops.flows.review import review_by_rules
from mergeops.repo import history
from mergeops.repo.config import RepoConfig
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.benchmarks.measure import print_table

MISTAKES = Path(__file__).with_suffix(".yaml")
COLUMNS = ("mistakes", "in the files", "stopped", "noted", "listed", "passed")


def review_of(clone, commit):
    head = Snapshot.local(clone, Redactor(), commit)
    (logged,) = history.log(head, limit=1)
    base = catalog_at(Settings(fetch=False), head.at(logged.parent), RepoConfig())
    return review_by_rules(Comparison(base, base.at(base.tree.at(head))))


def outcome_of(mistake, review):
    severities = {each.severity for each in review.findings if each.rule == mistake.get("rule")}
    if severities:
        return "noted" if severities == {"low"} else "stopped"
    return "passed" if review.complete else "listed"


def count(clone):
    labelled = yaml.safe_load(MISTAKES.read_text()).get(clone.name, {})
    in_files = labelled.get("files", [])
    counts = Counter({"mistakes": sum(map(len, labelled.values())), "in the files": len(in_files)})
    for mistake in in_files:
        review = review_of(clone, mistake["commit"])
        outcome = outcome_of(mistake, review)
        counts[outcome] += 1
        print(clone.name, mistake["commit"], f"{outcome}:", mistake["what"], flush=True)
        if outcome in ("listed", "passed"):
            counts["regressions"] += "rule" in mistake
            for each in review.findings:
                print("   ", each.severity, each.rule, f"{each.path}:{each.line}", each.message[:200])
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE")
    rows = {clone.name: count(clone) for clone in parser.parse_args().clones}
    rows["all"] = sum(rows.values(), Counter())
    print_table(["repository", *COLUMNS], [[name, *(row[each] for each in COLUMNS)] for name, row in rows.items()])
    sys.exit(1 if rows["all"]["regressions"] else 0)
