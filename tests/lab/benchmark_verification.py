"""Does a receipt tell a broken change from a good one? Real requests, or the pods' own state, are the judge.

With the lab up: tests/lab/in.sh .venv/bin/pytest -s tests/lab/benchmark_verification.py
SCENARIOS may hold a pattern for their names, such as `broken-*helm*`, and AT_ONCE how many run side by side.
"""

import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from mergeops.core.settings import Settings
from mergeops.store.database import Database
from mergeops.store.effects import Effects
from tests.benchmarks.measure import print_table
from tests.fakes.git import GitRepo
from tests.harness import PROJECT
from tests.lab.cluster_fixtures import new_namespace
from tests.lab.scenario import Outcome, Stage, with_traefik

FOLDER = PROJECT / "tests/benchmarks/scenarios"
TIMEOUT_SECONDS = 180
VERDICTS = ("ok", "in part", "pending", "failed", "refused")
WRONG = {"broken": {"ok"}, "good": {"pending", "failed", "refused"}}


def test_verdicts(lab_cluster, kubectl, serve_git, tmp_path):
    cluster, settings = with_traefik(lab_cluster, kubectl), Settings()
    effects, times = Effects(Database(settings)), {"timeout": TIMEOUT_SECONDS, "settle": settings.settle_seconds}

    def play(path):
        checkout = GitRepo(tmp_path / path.stem)
        with new_namespace(kubectl) as namespace:
            stage = Stage(cluster, kubectl, namespace, checkout, serve_git(checkout.path), effects)
            scenario = stage.load(path.read_text())
            try:
                stage.set_up(scenario)
                outcome = stage.change(scenario["actions"], scenario.get("request"), **times)
                # What was refused has not happened, so its judge has nothing to say.
                if outcome.verdict != "refused" and stage.works(scenario["judge"]) != (scenario["meant"] == "good"):
                    return Outcome("faulty", f"Its judge contradicts its label. {outcome.verdict}: {outcome.why}")
                return outcome
            finally:
                stage.clean_up(scenario)

    def reported(path):
        try:
            outcome = play(path)
        except Exception as error:
            outcome = Outcome("error", repr(error))
        print(f"{path.stem}: {outcome.verdict} after {outcome.seconds:.0f} s. {outcome.why}", flush=True)
        return path.stem.split("-")[0], outcome.verdict

    paths = sorted(
        path for pattern in os.environ.get("SCENARIOS", "*").split() for path in FOLDER.glob(f"{pattern}.yaml")
    )
    with ThreadPoolExecutor(int(os.environ.get("AT_ONCE", 6))) as pool:
        counts = Counter(pool.map(reported, paths))
    print_table(["meant", *VERDICTS], [[meant, *(counts[meant, each] for each in VERDICTS)] for meant in WRONG])
    assert not [each for each in counts if each[1] not in VERDICTS or each[1] in WRONG[each[0]]]
