"""How often the answer is in the five passages, beside plain BM25.

python -m tests.benchmarks.search_quality CLONES, where CLONES holds a clone of each repository in questions/.
"""

import heapq
import math
import re
import sys
from collections import Counter
from pathlib import Path

import yaml

from mergeops.contracts.workspace import Workspace
from mergeops.core.environments import Environments
from mergeops.repo.playbooks import Playbooks
from mergeops.repo.snapshot import Snapshot, decode, split_lines
from mergeops.secrets.redactor import Redactor
from tests.benchmarks.measure import print_table

QUESTIONS = Path(__file__).parent / "questions"


def question_sets(half):
    return yaml.safe_load((QUESTIONS / f"{half}.yaml").read_text()).items()


class Bm25:
    """Okapi BM25 (k1 = 1.2, b = 0.75) over windows of 40 lines, each with its file's path."""

    def __init__(self, snapshot):
        self.windows = {}
        for file, content in snapshot.scan(snapshot.under("")):
            lines = split_lines(decode(content))
            for start in range(0, len(lines), 40):
                text = " ".join([file.path, *lines[start : start + 40]])
                self.windows[file.path, start + 1, start + 40] = Counter(self.words(text))
        self.holders = Counter(word for counts in self.windows.values() for word in counts)
        self.mean_length = sum(counts.total() for counts in self.windows.values()) / len(self.windows)

    @staticmethod
    def words(text):
        return re.findall(r"[a-z0-9]+", text.lower())

    def search(self, question):
        total, words = len(self.windows), set(self.words(question))
        rarity = {word: math.log(1 + (total - self.holders[word] + 0.5) / (self.holders[word] + 0.5)) for word in words}

        def score(window):
            counts = self.windows[window]
            damping = 1.2 * (0.25 + 0.75 * counts.total() / self.mean_length)
            return sum(rarity[word] * counts[word] * 2.2 / (counts[word] + damping) for word in words)

        return heapq.nlargest(5, self.windows, key=score)


def holds_answer(passages, answers):
    places = [answer.rpartition(":")[::2] for answer in answers]
    return any(path == at and start <= int(line) <= end for path, start, end in passages for at, line in places)


def main(clones):
    rows = []
    for half in ("held_out", "tuning"):
        for repo, asked in question_sets(half):
            snapshot = Snapshot.local(clones / repo.split("/")[1], Redactor(), asked["commit"])
            baseline, ours, theirs = Bm25(snapshot), 0, 0
            for each in asked["questions"]:
                found = Workspace(snapshot, Environments(), Playbooks()).search(each["question"]).passages
                ours += holds_answer([(p.path, p.start_line, p.end_line) for p in found], each["answers"])
                theirs += holds_answer(baseline.search(each["question"]), each["answers"])
            rows.append([half, repo, len(asked["questions"]), ours, theirs])
    print_table(["half", "repository", "questions", "mergeops", "BM25"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
