"""How many scripted answers with one wrong fact are stopped, and how many right ones.

python -m tests.benchmarks.checked_claims CLONES [SET...], where a set is a folder such as those in claims/.

A wrong answer is stopped if its wrong sentence is dropped. A right one is stopped if any of its sentences is.
"""

import sys
from collections import Counter
from pathlib import Path

import yaml

from mergeops.agent.checking import check_answer
from mergeops.agent.shown import Shown
from mergeops.contracts.output import Output
from mergeops.contracts.workspace import Workspace
from mergeops.core.environments import Environments
from mergeops.repo.playbooks import Playbooks
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.benchmarks.measure import print_table

SETS = sorted((Path(__file__).parent / "claims").iterdir())


def written(sentence):
    return " ".join([sentence["text"], *("[{path}:{start}-{end}]".format(**each) for each in sentence["cites"])])


def checked(answer, workspace):
    """The model is taken to have read the lines that it cites, and to have called no other tool."""
    reads = []
    for cited in (each for sentence in answer["sentences"] for each in sentence["cites"]):
        output = Output(workspace.main.redactor)
        output.file_lines(workspace.main, cited["path"], range(cited["start"], cited["end"] + 1))
        reads += output.reads
    text = workspace.main.redactor.text("\n".join(map(written, answer["sentences"])))
    return check_answer(text, workspace, Shown(reads, question=answer["question"]))


def score(folder, clones):
    counts = Counter()
    for file in sorted(folder.glob("*.yaml")):
        scripted = yaml.safe_load(file.read_text())
        main = Snapshot.local(clones / file.stem, Redactor(), scripted["commit"])
        for answer in scripted["answers"]:
            result = checked(answer, Workspace(main, Environments(), Playbooks()))
            kind, faults = "wrong" if answer["wrong"] else "right", [*result.rejected, *result.unsupported]
            passed = [each["text"] for each in answer["sentences"] if each["wrong"] and each["text"] in result.text]
            is_stopped = bool(faults) and not passed
            counts.update([kind, f"{kind} stopped"] if is_stopped else [kind])
            if is_stopped != bool(answer["wrong"]):
                print(f"{folder.name}/{file.stem}: {kind}: {answer['question']} {passed or faults}")
    return [folder.name, *(f"{counts[f'{kind} stopped']} of {counts[kind]}" for kind in ("wrong", "right"))]


if __name__ == "__main__":
    clones, *folders = map(Path, sys.argv[1:])
    print_table(["set", "wrong answers stopped", "right ones stopped"], [score(f, clones) for f in folders or SETS])
