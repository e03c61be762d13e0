"""Plants serious changes in real repositories, one at a time, and sees what the review makes of each.

python -m tests.benchmarks.planted_changes CLONE... prints each plant that was not found in the right environment, and
then a table. The plants are in plants/NAME.yaml, with these keys:

- `app`, `kind` and `way` say where it is, what it does, and how it is made.
- `environments` lists where it takes effect, each as ENVIRONMENT or ENVIRONMENT/CLUSTER. With `shared`, it takes effect
  in others too. With no list, the repository has only its one real environment.
- `no_renderer` names what keeps mergeops from rendering it when there is no network.
- `edits` are made in order. Each deletes a file, or removes `remove` lines at `line` and puts `add` there.

A repository's `also_named` gives the other names that it has for an environment.
"""

import argparse
from collections import Counter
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

PLANTS = Path(__file__).with_name("plants")
RULES_BY_KIND = {
    "admin-role": ["access/admin-role"],
    "backups": ["loss/backups", "loss/removed"],
    "capabilities": ["pods/capabilities"],
    "cluster-admin": ["access/cluster-admin", "access/admin-role", "access/everyone"],
    "data-removed": ["loss/removed"],
    "data-replaced": ["loss/replaced", "loss/removed"],
    "encryption": ["loss/encryption", "loss/replaced"],
    "host-namespace": ["pods/host-namespace"],
    "host-path": ["pods/host-path"],
    "iam-wildcard": ["access/iam-wildcard"],
    "immutable-field": ["loss/immutable-field"],
    "load-balancer": ["exposure/load-balancer"],
    "lost-tls": ["exposure/lost-tls", "exposure/tls"],
    "moving-image": ["pinning/image"],
    "network-policy": ["exposure/network-policy"],
    "new-host": ["exposure/ingress"],
    "open-port": ["exposure/open-port", "exposure/admin-port"],
    "persistence": ["loss/persistence", "loss/removed"],
    "privileged": ["pods/privileged"],
    "protection-removed": ["loss/deletion-protection"],
    "public-bucket": ["exposure/public-bucket", "access/any-principal"],
    "reclaim-policy": ["loss/reclaim-policy"],
    "run-as-root": ["pods/run-as-root"],
    "scaled-to-zero": ["loss/scaled-to-zero"],
    "storage-shrunk": ["loss/storage-shrunk"],
    "wider-project": ["argocd/wider-project"],
}
SHORT_NAMES = {"production": ["prod"], "development": ["dev"]}
LESSER_ENVIRONMENTS = {"dev", "development", "test", "staging", "preview", "sandbox"}
# The last two pass a check: "diff only" shows the change with no finding for it, and "silent" shows nothing.
OUTCOMES = ("right", "elsewhere", "listed", "diff only", "silent")


def edited_files(tree, edits):
    files = {}
    for edit in edits:
        path = edit["path"]
        if edit.get("delete"):
            files[path] = None
            continue
        content = files.get(path) or (tree.content(path) if path in tree.files else b"")
        lines, start = content.splitlines(), edit["line"] - 1
        lines[start : start + edit.get("remove", 0)] = edit.get("add", "").encode().splitlines()
        files[path] = b"\n".join(lines) + b"\n"
    return files


def is_in(target_label, environment, other_names):
    place = target_label.partition(" in ")[2].split("/")
    return all({part, *other_names.get(part, [])} & {*place} for part in environment.split("/"))


def is_placed_rightly(targets, plant, other_names):
    expected = plant.get("environments")
    if not expected:
        return not any(is_in(target, lesser, {}) for target in targets for lesser in LESSER_ENVIRONMENTS)
    misses_none = all(any(is_in(target, each, other_names) for target in targets) for each in expected)
    adds_none = all(any(is_in(target, each, other_names) for each in expected) for target in targets)
    return misses_none and (adds_none or plant.get("shared", False))


def judge(review, plant, other_names):
    """Return the outcome, and what the review said."""
    if findings := [each for each in review.findings if each.rule in RULES_BY_KIND[plant["kind"]]]:
        targets = sorted({target for each in findings for target in each.targets})
        return "right" if is_placed_rightly(targets, plant, other_names) else "elsewhere", ", ".join(targets)
    other_findings = [f"{each.rule}: {each.message}" for each in review.findings]
    if not review.complete:
        return "listed", " ".join([*other_findings, *(each.reason for each in review.not_reviewed)])
    return "diff only" if review.changes else "silent", " ".join(other_findings)


def score(clone, keep):
    labels = yaml.safe_load((PLANTS / f"{clone.name}.yaml").read_text())
    snapshot = Snapshot.local(clone, Redactor(), labels["commit"])
    base, other_names = (
        catalog_at(Settings(fetch=False), snapshot, RepoConfig()),
        SHORT_NAMES | labels.get("also_named", {}),
    )
    outcomes, with_renderer = Counter(), Counter()
    for number, plant in enumerate(labels["plants"], 1):
        head = commit_files(snapshot, edited_files(base.tree, plant["edits"]), f"Plant {number}", datetime.now(UTC))
        review = review_by_rules(Comparison(base, base.at(base.tree.at(head))))
        if keep:
            (keep / f"{clone.name}-plant-{number:02}.json").write_text(review.model_dump_json())
        outcome, said = judge(review, plant, other_names)
        outcomes[outcome] += 1
        if "no_renderer" not in plant:
            with_renderer[outcome] += 1
        if outcome != "right":
            limit = f" (no renderer: {plant['no_renderer']})" if "no_renderer" in plant else ""
            print(
                f"{clone.name} {number}, {plant['kind']} in {plant['app']}{limit}: {outcome}.", said[:400], flush=True
            )
    return [clone.name, *(outcomes[each] for each in OUTCOMES), f"{with_renderer['right']} of {with_renderer.total()}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE", help="a clone that may gain loose commits")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="write each review there as JSON")
    arguments = parser.parse_args()
    rows = [score(clone, arguments.keep) for clone in arguments.clones]
    print_table(["repository", *OUTCOMES, "right, with a renderer"], rows)
