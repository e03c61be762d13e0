import pytest

from tests.e2e.faults import FaultRun

pytestmark = pytest.mark.slow


def test_nothing_is_lost_or_repeated_under_every_kind_of_fault(github, model, postgres, tmp_path, monkeypatch):
    run = FaultRun(github, model, postgres, tmp_path, seed=1, takeover_seconds=6)
    for name, value in run.settings().items():
        monkeypatch.setenv(name, value)
    run.run(events=40, rounds_of_faults=1, backlog=8)
    assert run.problems() == []
    figures = run.figures()
    assert figures["applies"] and figures["postponements"] and figures["redeliveries asked for"], figures
    assert figures["receipts of merges"] and figures["drift reports"], figures
