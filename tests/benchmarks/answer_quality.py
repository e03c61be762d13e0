"""How often `ask`, with no model, gives the right value or holds it in its five passages.

python -m tests.benchmarks.answer_quality CLONES [SET...] [--show], where CLONES holds a clone of each repository, and
a SET is a folder of questions/everyday. `--show` prints each reply beside its label. It exits 1 if an exact answer is
wrong.
"""

import argparse
import os
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import yaml

from mergeops.core import results
from mergeops.core.settings import Settings
from mergeops.flows.answer import ask_locally
from mergeops.flows.services import Services
from mergeops.repo.snapshot import Snapshot
from tests.benchmarks.measure import print_table

SETS = Path(__file__).parent / "questions/everyday"
VERDICTS = ("exact and right", "found", "missed", "exact and wrong")


def labelled_questions(name):
    """By repository."""
    files = [yaml.safe_load(path.read_text()) for path in sorted((SETS / name).glob("*.yaml"))]
    return {each["source"].removeprefix("github.com/"): each["questions"] for each in files}


def services_in(data):
    """With no model and no cluster."""
    os.environ["KUBECONFIG"] = os.devnull
    settings = Settings().without_model().model_copy(update={"data_dir": Path(data)})
    results.keep_on_disk(settings.data_dir, settings.cache_megabytes)
    return Services(settings)


def verdict(label, answer, snapshot):
    """A reply must show each labelled value. One that is not exact must also cite a labelled line or commit."""
    shown = [re.sub(r"\[\S+:\d+\]", "", answer.answer)]
    shown += [f"{each.label} {each.subject}" for each in answer.commits]
    for each in answer.citations:
        shown += [each.path, *([] if answer.exact else snapshot.lines(each.path)[each.start_line - 1 : each.end_line])]
    has_values = all(_has("\n".join(shown), str(each)) for each in label["values"])
    cites_line = any(_cites(answer, **each) for each in label["lines"])
    has_evidence = cites_line or any(each.commit[:7] in label["answer"] for each in answer.commits)
    if answer.exact:
        is_right = has_values and (has_evidence or (label["values"] and label["kind"] != "history"))
        return "exact and right" if is_right else "exact and wrong"
    return "found" if has_values and has_evidence else "missed"


def _has(text, value):
    """`4` is not in `40` or `1.4`, but it is in `4Gi`."""
    before = r"(?<!\d)(?<!\d\.)" if value[0].isdigit() else ""
    after = r"(?!\.?\d)" if value[-1].isdigit() else ""
    return re.search(before + re.escape(value) + after, text, re.IGNORECASE)


def _cites(answer, path, line):
    in_passage = any(each.path == path and each.start_line <= line <= each.end_line for each in answer.citations)
    return in_passage or f"[{path}:{line}]" in answer.answer


def main(clones, names, show):
    rows, wrong = [], 0
    with tempfile.TemporaryDirectory() as data:
        services = services_in(data)
        for name in names or sorted(each.name for each in SETS.iterdir()):
            counts = Counter()
            for repo, questions in labelled_questions(name).items():
                clone = clones / repo.split("/")[1]
                snapshot = Snapshot.local(clone, services.redactor)
                for label in questions:
                    answer = ask_locally(services, clone, label["question"], None)
                    counts[judged := verdict(label, answer, snapshot)] += 1
                    if show:
                        cited = " ".join(each.label for each in (*answer.citations, *answer.commits))
                        print(f"{judged}: {label['question']}\n{label['answer']}\n{answer.answer}\n{cited}\n")
            rows.append([name, counts.total(), *(counts[each] for each in VERDICTS)])
            wrong += counts["exact and wrong"]
    print_table(["set", "questions", *VERDICTS], rows)
    return 1 if wrong else 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("names", nargs="*", metavar="SET")
    parser.add_argument("--show", action="store_true")
    sys.exit(main(**vars(parser.parse_args())))
