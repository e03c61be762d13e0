"""Which of a program's outcomes a later process may reuse."""

from contextlib import suppress

import pytest

from mergeops.apps.render import sandbox, unstable
from mergeops.core import results


@pytest.fixture
def install(tmp_path, renderer_runs):
    results.keep_on_disk(tmp_path / "data", 10)

    def write(script):
        (program := tmp_path / "renderer").write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        return str(program)

    return write


@pytest.fixture
def is_reused(renderer_runs):
    def run_twice(program, files=None, **options):
        for _ in range(2):
            renderer_runs.restart()
            with suppress(sandbox.RenderError):
                sandbox.run([program], files or {}, **options)
        return not renderer_runs.programs

    return run_twice


def test_a_rejection_is_reused_with_its_message(install, is_reused):
    program = install("echo 'Error: bad input' >&2; exit 1")
    assert is_reused(program)
    with pytest.raises(sandbox.RenderError, match=r"^renderer: bad input$"):
        sandbox.run([program], {})


@pytest.mark.parametrize(
    "script",
    [
        "ulimit -f 0; echo this write ends in a signal",
        "while :; do :; done",
        "echo 'panic: oops' >&2; exit 2",
        "echo 'Error: write x: no space left on device' >&2; exit 1",
        "echo 'Error: fork/exec helm: resource temporarily unavailable' >&2; exit 1",
        "exit 1",
    ],
)
def test_a_failure_that_may_be_the_machines_is_not_reused(install, is_reused, script):
    assert not is_reused(install(script), seconds=0.2)


def test_output_that_a_full_disk_may_have_cut_short_is_an_error(install, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.pwrite", full)
    with pytest.raises(sandbox.RenderError, match="no room for its output"):
        sandbox.run([install("echo half")], {})


def test_another_version_of_the_program_is_run(install):
    assert [sandbox.run([install(f"echo {each}")], {}) for each in ("1.9", "1.10")] == ["1.9\n", "1.10\n"]


def test_output_that_may_tell_the_time_is_not_reused(install, is_reused):
    program = install("echo objects")
    assert is_reused(program, {"values.yaml": b"since: now"})
    assert not is_reused(program, {"values.yaml": b"since: '{{ now }}'"})
    assert not is_reused(program, is_lasting=False)


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{{ now | unixEpoch }}", True),
        ('{{ tpl "{{ now }}" . }}', True),
        ("{{ ago .Values.start }}", True),
        ('{{ .Values.unset | date "2006" }}', True),
        ('{{ (toDate "2006" "2001") | date "2006" }}', False),
        ('{{ .Values.date }} {{ $now }} {{ fail "it is now required" }} {{/* for now */}} now', False),
    ],
)
def test_templates_that_read_the_clock(template, expected):
    assert unstable.reads_clock(template.encode()) == expected
