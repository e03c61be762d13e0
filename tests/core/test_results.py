import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from mergeops.core import results


@pytest.fixture(autouse=True)
def on_disk(renderer_runs, tmp_path):
    results.keep_on_disk(tmp_path, 10)


def remembered(text, **options):
    return results.remembered("inputs", lambda: text, **options)


def test_a_result_outlasts_its_process_but_not_its_folder(renderer_runs, tmp_path):
    remembered("first é\ud800")
    renderer_runs.restart()
    assert remembered("second") == "first é\ud800"
    renderer_runs.restart()
    shutil.rmtree(tmp_path / "cache")
    assert remembered("third") == "third"


def test_a_result_that_does_not_last_stays_in_memory(renderer_runs):
    assert [remembered(each, is_lasting=lambda: False) for each in ("first", "second")] == ["first", "first"]
    renderer_runs.restart()
    assert remembered("third") == "third"


def test_work_done_afresh_sees_nothing_from_before_and_leaves_nothing():
    remembered("before")
    with results.afresh():
        assert [remembered("fresh"), remembered("again")] == ["fresh", "fresh"]
    with results.afresh(), ThreadPoolExecutor(1) as pool:
        assert pool.submit(remembered, "in a thread").result() == "in a thread"
    assert remembered("after") == "before"


def test_threads_with_the_same_inputs_compute_once():
    computed, together = [], threading.Barrier(4)

    def compute():
        computed.append(None)
        threading.Event().wait(0.05)
        return "result"

    def ask(_):
        together.wait()
        return results.remembered("inputs", compute)

    with ThreadPoolExecutor(4) as pool:
        assert (list(pool.map(ask, range(4))), len(computed)) == (["result"] * 4, 1)
