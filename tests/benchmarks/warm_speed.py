"""`apps`, a model-free `ask` and a "which do you mean?" in a process warmed as after a push, beside `git grep`.

python -m tests.benchmarks.warm_speed CLONES
"""

import resource
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

from mergeops.answers.queries import Get
from mergeops.answers.run import run_query
from mergeops.flows.answer import ask_locally
from mergeops.flows.list_apps import list_apps
from mergeops.flows.planning import catalog_at
from mergeops.flows.warm_up import warm
from mergeops.repo.config import load_config
from mergeops.repo.snapshot import Snapshot
from tests.benchmarks.answer_quality import labelled_questions, services_in
from tests.benchmarks.ask_speed import git_grep
from tests.benchmarks.measure import print_table

COLUMNS = ("apps", "which do you mean?", "ask", "ask, search alone", "ask, with a query")
RUNS = 5


def timed(work):
    """Processor seconds, with those of the programs that it runs, and what it returned."""

    def used():
        return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    started = used()
    returned = work()
    return used() - started, returned


def catalog_of(services, clone):
    """Each request makes its own, as on the server."""
    snapshot = Snapshot.local(clone, services.redactor)
    return catalog_at(services.settings, snapshot, load_config(snapshot))


def row(services, clone, questions):
    warm(catalog_of(services, clone))
    times = defaultdict(list)
    for question in questions:
        times["grep"].append(
            timed(partial(subprocess.run, git_grep(question), cwd=clone, stdout=subprocess.DEVNULL))[0]
        )
        seconds, answer = timed(partial(ask_locally, services, clone, question, None))
        times["ask"].append(seconds)
        times["ask, with a query" if answer.exact or len(answer.searched) > 1 else "ask, search alone"].append(seconds)
    for run in range(RUNS):
        times["apps"].append(timed(lambda: list_apps(catalog_of(services, clone)))[0])
        seconds, result = timed(lambda run=run: run_query(Get(f"unheard-of-{run}"), catalog_of(services, clone)))
        assert result.status == "ambiguous"
        times["which do you mean?"].append(seconds)
    medians = {name: statistics.median(each) for name, each in times.items()}
    shown = {name: f"{each * 1000:.0f} ms ({each / medians['grep']:.1f})" for name, each in medians.items()}
    cells = (shown.get(each, "") for each in COLUMNS)
    return [f"{medians['grep'] * 1000:.0f} ms", *cells]


def main(clones):
    with tempfile.TemporaryDirectory() as data:
        services = services_in(data)
        rows = [
            [repo, *row(services, clones / repo.split("/")[1], [each["question"] for each in questions])]
            for repo, questions in labelled_questions("d").items()
        ]
    print_table(["repository", "git grep", *COLUMNS], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
