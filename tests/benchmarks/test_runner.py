import pytest

from tests.benchmarks import __main__ as runner
from tests.benchmarks import needs
from tests.fakes.git import GitRepo
from tests.harness import PROJECT


def test_every_benchmark_is_listed():
    modules = {path.stem for path in needs.HERE.glob("[!_]*.py") if "\nif __name__ ==" in path.read_text()}
    in_lab = {path.stem.removeprefix("benchmark_") for path in PROJECT.glob("tests/lab/benchmark_*.py")}
    modules.remove("redaction_sample")  # Its output needs labels.
    lab_runs = (runner.in_lab, runner.in_lab_with_clones)
    assert modules == {name for name, run in runner.BENCHMARKS.items() if run not in lab_runs}
    assert in_lab == {name for name, run in runner.BENCHMARKS.items() if run in lab_runs}
    assert needs.pinned_commits().keys() == {*runner.ASKED, *runner.PLANTED}


def test_a_failure_and_a_skip_are_told_apart_and_stop_nothing(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("CLONES", str(tmp_path))
    monkeypatch.setitem(runner.BENCHMARKS, "absent", runner.module())
    monkeypatch.setitem(runner.BENCHMARKS, "measure", lambda *_: True)
    assert runner.main(["absent", "search_quality", "measure"]) == 1
    summary = "1 ran, 1 failed, 1 skipped.\nFAILED absent\nskipped search_quality: CLONES has no clone of 2i2c-org/"
    assert summary in capsys.readouterr().out
    assert runner.main(["search_quality", "measure"]) == 0
    assert runner.main(["search_quality"]) == 3


def test_a_clone_is_fetched_once_and_read_at_its_pinned_commit(monkeypatch, tmp_path):
    origin = GitRepo(tmp_path / "hub/acme/infra.git")
    pins = {"acme/infra": origin.commit({"a": "1"}), "acme/gone": "0" * 40}
    origin.commit({"a": "2"})
    monkeypatch.setattr(needs, "pinned_commits", lambda: pins)
    monkeypatch.delenv("CLONES", raising=False)
    redirect = {"COUNT": "1", "KEY_0": f"url.{tmp_path}/hub/.insteadOf", "VALUE_0": "https://github.com/"}
    for name, value in redirect.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")

    def new_run(name):
        return needs.Needs(tmp_path / name, tmp_path / "cache")

    assert origin.git("-C", new_run("first").clone("acme/infra"), "show", "HEAD:a") == "1"
    origin.path.rename(tmp_path / "moved")
    assert new_run("second").clone("acme/infra").is_dir()
    with pytest.raises(needs.UnavailableError, match="cannot clone acme/gone; set CLONES"):
        new_run("third").clone("acme/gone")
    pins["acme/infra"] = "1" * 40
    with pytest.raises(needs.UnavailableError, match="lacks the commit 1111111"):
        new_run("fourth").clone("acme/infra")
