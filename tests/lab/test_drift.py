"""Drift is found and mended in a real cluster. `benchmark_drift.py` does the same for twenty apps."""

import pytest

from tests.lab.drifting_apps import APPS, Fleet, trial


@pytest.fixture
def fleet_of(checkout, cli, kubectl, namespace, serve_git, monkeypatch):
    monkeypatch.setenv("MERGEOPS_SETTLE_SECONDS", "0")
    return lambda apps: Fleet(apps, checkout, cli, kubectl, namespace, serve_git(checkout.path))


def test_changes_by_hand_are_found_restored_and_adopted(fleet_of):
    wrong = trial(fleet_of([each for each in APPS if each.name in ("orders", "mail")]))
    assert not any(wrong.values()), wrong
