import subprocess
import sys
import tomllib

import pytest

from tests.fakes.anthropic import call, error, say
from tests.harness import EXAMPLE, PROJECT, files_in

RETENTION = "what is the log retention in staging?"
STAGING = "terraform/environments/staging.tfvars"


@pytest.fixture
def example(checkout, monkeypatch):
    checkout.commit(files_in(EXAMPLE))
    monkeypatch.chdir(checkout.path)
    return checkout


def test_ask_with_no_model(cli, example):
    result = cli("ask", RETENTION, "--json").json
    assert result["model"] is None
    assert "search results" in result["answer"]
    assert len(result["citations"]) == 5
    assert result["citations"][0].items() >= {"path": STAGING, "commit": example.head}.items()
    assert "     4  log_retention_days = 14" in cli("ask", *RETENTION.split()).out


def test_ask_with_a_model_keeps_a_thread_and_its_transcript(cli, example, model):
    model.script(call("owners", path=STAGING), say(f"14 days [{STAGING}:4]."), say(f"Still 14 [{STAGING}:4]."))
    assert cli("ask", RETENTION, "--thread", "logs", "--json").json["model"] == "claude-sonnet-5-5"
    assert cli("ask", "sure?", "--thread", "logs").out.startswith("Still 14")
    transcript = cli("audit", "transcript", "local/logs").out
    assert all(each in transcript for each in (RETENTION, 'owners {"path"', "@acme/", "Answer: Still 14"))
    kinds = [entry["kind"] for entry in cli("audit", "--json").json]
    assert kinds == ["request", "tool_call", "tool_call", "reply", "request", "tool_call", "reply"]


def test_a_model_that_fails_exits_3_with_what_was_found(cli, example, model):
    model.script(error(400, "invalid_request_error", f"bad key {model.api_key}"))
    result = cli("ask", RETENTION)
    assert result.code == 3
    assert STAGING in result.out
    assert model.api_key not in result.out


def test_bad_input_exits_2_and_names_the_cause(cli, checkout, tmp_path):
    def complaint(*arguments):
        result = cli(*arguments)
        assert (result.code, result.out) == (2, "")
        return result.err

    assert "not a directory" in complaint("ask", "x", "--repo", tmp_path / "absent")
    assert "not a git repository" in complaint("ask", "x", "--repo", tmp_path)
    assert "HEAD is not a commit" in complaint("ask", "x", "--repo", checkout.path)
    checkout.commit({"a": "b"})
    assert "A question needs" in complaint("ask", " ", "--repo", checkout.path)
    checkout.commit({".github/mergeops.yaml": "\nbudget: 1\n"})
    assert "mergeops.yaml:2: budget: unknown key" in complaint("ask", "x", "--repo", checkout.path)
    assert "MERGEOPS_GITHUB_WEBHOOK_SECRET" in complaint("serve")
    assert "no conversation" in complaint("audit", "transcript", "a/b#1")


def test_a_file_cannot_control_the_terminal(cli, checkout):
    checkout.commit({"a.yaml": "title: \x1b]0;owned\x07\n"})
    assert "title: \ufffd]0;owned\ufffd" in cli("ask", "title", "--repo", checkout.path).out


def test_playbooks_list(cli, example):
    example.commit({"playbooks/broken.md": "Steps"})
    result = cli("playbooks", "list")
    assert "dns (built in)" in result.out
    assert "database-failover (playbooks/database-failover.md)" in result.out
    assert "playbooks/broken.md: no frontmatter" in result.err


@pytest.mark.slow
def test_a_model_free_ask_loads_no_heavy_sdk(example):
    command = [sys.executable, "-X", "importtime", "-m", "mergeops", "ask", RETENTION]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "mergeops.repo.search.index" in loaded
    assert not loaded & {"anthropic", "mcp", "kubernetes", "dbos", "fastapi", "github"}


def test_version_is_the_packages_own(cli):
    declared = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["version"]
    result = cli("--version")
    assert (result.code, result.out) == (0, f"mergeops {declared}\n")
