"""Twenty freshly synced apps must show no drift. A change by hand to each must be found, restored and adopted.

With the lab up: tests/lab/in.sh .venv/bin/pytest -s tests/lab/benchmark_drift.py
"""

from tests.benchmarks.measure import print_table
from tests.lab.drifting_apps import APPS, trial
from tests.lab.test_drift import fleet_of  # noqa: F401


def test_twenty_apps(fleet_of, capsys):  # noqa: F811
    wrong = trial(fleet_of(APPS))
    with capsys.disabled():
        print_table(
            ["", "right"], [[question, f"{len(APPS) - len(apps)} of {len(APPS)}"] for question, apps in wrong.items()]
        )
        for question, name, problem in ((key, *each) for key, apps in wrong.items() for each in apps.items()):
            print(f"{question}, {name}: {problem}")
    assert not any(wrong.values())
