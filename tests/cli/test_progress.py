import io
import sys
import threading

import pytest

from mergeops.apps.render import sandbox
from mergeops.cli import progress


class Stream(io.StringIO):
    def __init__(self, is_terminal):
        super().__init__()
        self.is_terminal, self.written = is_terminal, threading.Event()

    def isatty(self):
        return self.is_terminal

    def flush(self):
        self.written.set()


def test_slow_work_shows_a_line_that_is_gone_before_an_error(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Stream(is_terminal=True))
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sandbox, "runs_by_program", {"helm": 3})

    def fail():
        with progress.progress("Reviewing"):
            assert terminal.written.wait(30)
            raise LookupError

    with pytest.raises(LookupError):
        fail()
    first, *_, last, after = terminal.getvalue().split("\r")
    assert first.startswith(f"{progress.CLEAR_LINE}Reviewing… ")
    assert first.endswith(" s, helm runs: 3")
    assert (last, after) == (progress.CLEAR_LINE, "")


@pytest.mark.parametrize(("is_terminal", "quiet_seconds"), [(False, 0), (True, 600)])
def test_a_pipe_and_quick_work_get_nothing(monkeypatch, is_terminal, quiet_seconds):
    monkeypatch.setattr(sys, "stderr", stream := Stream(is_terminal))
    monkeypatch.setattr(progress, "QUIET_SECONDS", quiet_seconds)
    with progress.progress("Reviewing"):
        stream.written.wait(0.05)
    assert stream.getvalue() == ""


def test_the_line_is_gone_whenever_a_result_is_printed(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Stream(is_terminal=True))
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)

    def slow():
        for result in ("first", "second"):
            assert terminal.written.wait(30)
            yield result

    for result in progress.with_progress("Checking", slow()):
        terminal.write(result)
        terminal.written.clear()
    for result in ("first", "second"):
        assert f"\r{progress.CLEAR_LINE}\r{result}" in terminal.getvalue()
