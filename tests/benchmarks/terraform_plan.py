"""Compares mergeops' own evaluation of a change with OpenTofu's plan of it, against moto.

python -m tests.benchmarks.terraform_plan TOFU MOTO_SERVER. With UPDATE_EXPECTED=1, the tests get these plans.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

from mergeops.apps.supplied import SuppliedInputs
from mergeops.core.resources import Unknown, leaves
from mergeops.core.settings import load_settings
from mergeops.flows.review import compare, review_by_rules
from mergeops.integrations.terraform.plan.matching import is_same_value
from mergeops.integrations.terraform.rules.arguments import name_of
from mergeops.repo.config import load_config
from mergeops.repo.snapshot import Snapshot
from mergeops.review.supplied.judging import read_supplied
from mergeops.secrets.redactor import Redactor
from tests.benchmarks.opentofu import STACK, Workspace, moto
from tests.fakes.git import GitRepo
from tests.harness import files_in

VARIABLES = "-var-file=production.tfvars"


def real_plans(tofu, moto_server, folder):
    with moto(moto_server) as endpoint:
        workspace = Workspace(tofu, folder, endpoint)
        workspace.check_out("base")
        workspace.apply(VARIABLES)
        plans = {"stack-at-base.json": workspace.plan(VARIABLES)} if os.environ.get("UPDATE_EXPECTED") else {}
        workspace.check_out("head")
        return plans | {"stack.json": workspace.plan(VARIABLES)}


def score(what, own, planned):
    print(f"| {what} | {len(planned)} | {len(own & planned)} | {len(own - planned)} |")
    return [
        *(f"Only in the plan: {each}" for each in planned - own),
        *(f"Only mergeops: {each}" for each in own - planned),
    ]


def wrong_values(own, planned):
    """Of the values that mergeops claims to know, how many there are, and those that the plan contradicts."""
    known, wrong = 0, []
    for resource in filter(planned.counterpart, own.resources):
        real = [(name_of(path), value) for path, value in leaves(planned.counterpart(resource).body)]
        for path, value in leaves(resource.body):
            if not isinstance(value, Unknown):
                known += 1
                if not any(name == name_of(path) and is_same_value(value, each) for name, each in real):
                    wrong.append(f"Wrong: {resource.name}.{name_of(path)}")
    return known, wrong


def report(plan_file, folder):
    checkout = GitRepo(folder)
    base, head = (
        Snapshot(checkout.path, checkout.commit(files_in(STACK / each)), Redactor()) for each in ("base", "head")
    )
    comparison = compare(load_settings(), load_config(base), base, head)
    inputs = SuppliedInputs.from_options([str(plan_file)], None, ())
    (supplied,) = read_supplied(comparison, inputs)
    own, planned = supplied.stands_for, supplied.real
    alone, helped = review_by_rules(comparison), review_by_rules(comparison, inputs=inputs)
    blocks = {each.name for each in (*planned.was.resources, *planned.now.resources)}

    print("| | In the plan | mergeops agrees | mergeops alone |\n|---|---|---|---|")
    managed = (each for each in own.now.resources if "_" in each.kind)
    notes = score("Resources", {each.name for each in managed}, {each.name for each in planned.now.resources})
    changes = (
        {(each.resource.name, each.kind) for each in side.changes if each.resource.name in blocks}
        for side in (own, planned)
    )
    notes += score("Changed resources", *changes)
    known, wrong = wrong_values(own.now, planned.now)
    print(f"| Values that mergeops knows | {known} | {known - len(wrong)} | {len(wrong)} |")
    own_findings = {(each.rule, each.resource) for each in alone.findings if own.target.label in each.targets}
    notes += score("Findings", own_findings, {(each.rule, each.resource) for each in helped.findings if each.supplied})
    print("", *sorted([*notes, *wrong]), sep="\n")
    return bool(wrong) or any(each.startswith("Only mergeops") for each in notes)


def main(tofu, moto_server):
    with tempfile.TemporaryDirectory() as scratch:
        folder = STACK.with_name("made") if os.environ.get("UPDATE_EXPECTED") else Path(scratch)
        for name, plan in real_plans(tofu, moto_server, Path(scratch, "work")).items():
            (folder / name).write_text(json.dumps(plan))
        return report(folder / "stack.json", Path(scratch, "repository"))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
