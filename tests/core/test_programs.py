import subprocess
import sys

import pytest

from mergeops.core.programs import PROGRAMS
from mergeops.tools.guard.filters import FILTERS
from mergeops.tools.guard.verdict import READERS


def test_every_program_of_a_guarded_command_comes_with_advice():
    assert {*READERS, *FILTERS} <= set(PROGRAMS)


@pytest.mark.slow
def test_with_no_git_a_command_says_how_to_get_it(checkout, tmp_path, monkeypatch):
    checkout.commit({"README.md": "The shop"})
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    command = [sys.executable, "-m", "mergeops", "ask", "what is this?", "--repo", checkout.path]
    finished = subprocess.run(command, capture_output=True, text=True)
    told = f"mergeops: git is not installed, or not on the PATH. {PROGRAMS['git']}"
    assert (finished.returncode, finished.stderr.split()) == (3, told.split())
