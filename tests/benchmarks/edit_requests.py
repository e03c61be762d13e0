"""Makes the edit for each labelled request, and compares it with the one that a maintainer would make.

python -m tests.benchmarks.edit_requests CLONES, where CLONES holds a clone of each repository under its name.
"""

import statistics
import sys
import time
from collections import Counter
from pathlib import Path

import yaml
from pydantic import TypeAdapter

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.source_lines import rows_of
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.plans.edits import Scale, SetImage, SetValue
from mergeops.repo.config import RepoConfig
from mergeops.repo.snapshot import Snapshot, decode, split_lines
from mergeops.secrets.redactor import Redactor
from tests.benchmarks.measure import print_table

REQUESTS = Path(__file__).with_suffix(".yaml")
ACTION = TypeAdapter(Scale | SetImage | SetValue)


def is_as_labelled(tree, files, path, line, value, adds=None):
    """Just one line differs, and it is the labelled one."""
    if list(files) != [path]:
        return False
    old, new = split_lines(tree.text(path)), split_lines(decode(files[path]))
    at = next((at for at, (was, now) in enumerate(zip(old, new, strict=False)) if was != now), len(old))
    row, rows = rows_of(path, new)[at], rows_of(path, old)
    if adds:
        is_in_place = row.keys == [*(rows[line - 1].keys if line else ()), adds] and new[at + 1 :] == old[at:]
    else:
        is_in_place = row.number == line and row.keys == rows[at].keys and new[at + 1 :] == old[at + 1 :]
    return is_in_place and row.value == value


def judge(snapshot, action, label):
    catalog = Catalog(Tree(snapshot), RepoConfig())
    try:
        files = action.edit(catalog).files
    except InputError as error:
        return "refused", str(error)
    return "right" if is_as_labelled(catalog.tree, files, **label) else "wrong", ", ".join(files)


def score(clone, commit, requests):
    snapshot, counts, seconds = Snapshot.local(clone, Redactor(), commit), Counter(), []
    for request in requests:
        action, started = ACTION.validate_python(request["action"]), time.perf_counter()
        verdict, detail = judge(snapshot, action, request["edit"])
        seconds.append(time.perf_counter() - started)
        counts[verdict] += 1
        if verdict != "right":
            print(f"{verdict}: {action.describe()}: {detail}", flush=True)
    return [clone.name, counts["right"], counts["refused"], counts["wrong"], f"{statistics.median(seconds):.1f} s"]


if __name__ == "__main__":
    repositories = yaml.safe_load(REQUESTS.read_text())
    rows = [score(Path(sys.argv[1], name), each["commit"], each["requests"]) for name, each in repositories.items()]
    print_table(["repository", "right", "refused", "wrong", "median"], rows)
