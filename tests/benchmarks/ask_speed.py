"""A cold, model-free `ask` beside `git grep`, on real repositories and on ten copies of each.

python -m tests.benchmarks.ask_speed CLONES
"""

import sys
import tempfile
from pathlib import Path

from mergeops.core.environments import Environments
from mergeops.repo.search.query import parse_query
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.benchmarks.measure import MERGEOPS, cold_run, print_table, summary
from tests.benchmarks.search_quality import question_sets
from tests.fakes.git import GitRepo


def tenfold(clone, folder):
    """Each copy differs by a last line, so that no blob is shared."""
    snapshot, copies = Snapshot.local(clone, Redactor()), GitRepo(folder)
    for copy in range(10):
        files = snapshot.scan(snapshot.under(""))
        copies.commit({f"copy{copy}/{file.path}": content + b"\n# %d\n" % copy for file, content in files})
    copies.git("repack", "-adq")
    return copies.path


def git_grep(question):
    terms = parse_query(question, Environments()).terms
    return ["git", "grep", "-IinP", "|".join(term.word for term in terms), "HEAD"]


def main(clones):
    rows = []
    for repo, asked in question_sets("tuning"):
        clone, questions = clones / repo.split("/")[1], [each["question"] for each in asked["questions"]]
        with tempfile.TemporaryDirectory() as scratch:
            for name, folder in ((repo, clone), ("ten times that", tenfold(clone, scratch))):
                runs = [cold_run([MERGEOPS, "ask", each], folder) for each in questions]
                ask, grep = summary(runs), summary([cold_run(git_grep(each), folder) for each in questions])
                times = [f"{each:.2f} s" for each in (ask.seconds, max(run.seconds for run in runs), grep.seconds)]
                rows.append([name, *times, f"{ask.seconds / grep.seconds:.1f}", f"{ask.megabytes:.0f} MB"])
    print_table(["repository", "ask, median", "slowest", "git grep", "ratio", "peak memory"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
