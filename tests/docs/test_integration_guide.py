"""The guide to adding an integration is followed in a copy of the project, and its own tests must then pass."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.docs.manual import blocks
from tests.harness import PROJECT


@pytest.mark.slow
def test_the_guides_integration_works(tmp_path):
    for part in ("service", "tests", "built_in_subagents", "playbooks", "infra"):
        shutil.copytree(PROJECT / part, tmp_path / part)
    shutil.copy(PROJECT / "pyproject.toml", tmp_path)
    for block in blocks(PROJECT / "docs/adding-an-integration.md"):
        if block.language == "python":
            path, _, code = block.text.removeprefix("# ").partition("\n")
            (tmp_path / path).parent.mkdir(exist_ok=True)
            (tmp_path / path).write_text(code)
    registry = tmp_path / "service/mergeops/registry.py"
    registry.write_text(registry.read_text().replace('",\n)\n', '",\n    "keda",\n)\n', 1))

    command = [sys.executable, "-m", "pytest", "-v", "tests/integrations/keda", "tests/test_registry.py", "-k", "keda"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "service")}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout
    assert "test_all_that_a_manifest_names_is_what_it_claims[keda] PASSED" in done.stdout
