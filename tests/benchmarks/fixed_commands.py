"""Plans each labelled fixed command as `mergeops plan` does, and compares its edit with a maintainer's.

python -m tests.benchmarks.fixed_commands CLONE... prints each command that did not give the right edit, and then a
table.
"""

import difflib
import sys
from collections import Counter
from pathlib import Path

import yaml

from mergeops.apps.source_lines import rows_of
from mergeops.core.errors import InputError
from mergeops.core.settings import Settings
from mergeops.flows.planning import catalog_at, draft_plan, local_scope
from mergeops.plans.commands import action_for, parse_change
from mergeops.repo.config import RepoConfig
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.benchmarks.measure import print_table
from tests.benchmarks.planted_changes import PLANTS

COMMANDS = Path(__file__).with_suffix(".yaml")
OUTCOMES = ("right", "refused", "wrong")
# A new entry in a kustomization has to say what it applies to.
NAMING_KEYS = {"images.name", "images.newName", "replicas.name"}


def differing_rows(path, before, after):
    """Return the rows with a value that were removed, and those that were added."""
    old, new = before.text(path).splitlines(), after.text(path).splitlines()
    old_rows, new_rows = rows_of(path, old), rows_of(path, new)
    removed, added = [], []
    for tag, old_start, old_end, new_start, new_end in difflib.SequenceMatcher(None, old, new, False).get_opcodes():
        if tag != "equal":
            removed += old_rows[old_start:old_end]
            added += new_rows[new_start:new_end]
    return [row for row in removed if row.value], [row for row in added if row.value]


def is_as_labelled(removed, added, label):
    if "line" in label:
        is_in_place = [row.number for row in removed] == [row.number for row in added] == [label["line"]]
        return is_in_place and added[0].value == label["value"]
    written = [(".".join(row.keys), row.value) for row in added if ".".join(row.keys) not in NAMING_KEYS]
    return written == [(label["key"], label["value"])] and all(".".join(row.keys) == label["key"] for row in removed)


def judge(catalog, command, label):
    """Return the outcome, and what the plan said or did."""
    scope, _ = local_scope(None)
    try:
        action = action_for(parse_change(command), catalog, scope)
        draft = draft_plan(Settings(), "benchmark", command, [action], catalog, scope)
    except InputError as error:
        return "refused", str(error)
    if draft.plan.risk.denied:
        return "refused", " ".join(draft.plan.risk.reasons)
    if list(draft.plan.edited_files) != [label["path"]]:
        return "wrong", f"It edits {', '.join(draft.plan.edited_files)}."
    removed, added = differing_rows(label["path"], catalog.tree, draft.catalog.tree)
    written = "; ".join(f"line {row.number}: {row.text.strip()}" for row in added)
    return "right" if is_as_labelled(removed, added, label) else "wrong", f"It writes {written}."


def score(clone):
    commit = yaml.safe_load((PLANTS / f"{clone.name}.yaml").read_text())["commit"]
    catalog = catalog_at(Settings(fetch=False), Snapshot.local(clone, Redactor(), commit), RepoConfig())
    outcomes = Counter()
    for each in yaml.safe_load(COMMANDS.read_text())[clone.name]:
        outcome, said = judge(catalog, each["command"], each["edit"])
        outcomes[outcome] += 1
        if outcome != "right":
            print(f"{clone.name}, {each['command']}: {outcome}. {said}", flush=True)
    return [clone.name, *(outcomes[each] for each in OUTCOMES)]


if __name__ == "__main__":
    print_table(["repository", *OUTCOMES], [score(Path(each)) for each in sys.argv[1:]])
