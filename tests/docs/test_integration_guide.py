"""The guide to adding an integration is followed in a copy of the project, and its own tests must then pass."""

import json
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
    operator = tmp_path / "built_in_subagents/k8s-operator"
    for block in blocks(PROJECT / "docs/adding-an-integration.md"):
        if block.language == "python":
            path, _, code = block.text.removeprefix("# ").partition("\n")
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(code)
        elif block.language == "markdown":
            instructions = operator / "agents/k8s-operator.md"
            instructions.write_text(instructions.read_text() + block.text)
    servers = json.loads((operator / ".mcp.json").read_text())
    servers["mcpServers"]["keda"] = {"type": "builtin"}
    (operator / ".mcp.json").write_text(json.dumps(servers))
    registry = tmp_path / "service/mergeops/registry.py"
    registry.write_text(registry.read_text().replace('",\n)\n', '",\n    "keda",\n)\n', 1))

    tests = ["tests/integrations/keda", "tests/test_registry.py", "tests/tools/test_operators.py"]
    command = [sys.executable, "-m", "pytest", "-v", *tests, "-k", "keda or k8s-operator"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "service")}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout
    assert "test_all_that_a_manifest_names_is_what_it_claims[keda] PASSED" in done.stdout
    assert "their_examples_are_valid[k8s-operator] PASSED" in done.stdout
