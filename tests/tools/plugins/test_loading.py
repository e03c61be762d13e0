"""From the server's settings to operators. No MCP server is started here."""

import json
import os
import shutil

import pytest

from mergeops.core.settings import load_settings
from mergeops.tools.operators import built_in_operators
from tests.fakes.git import GitRepo
from tests.harness import PROJECT, files_in

DOCUMENT = "---\ndescription: Something.\n---\nDo it.\n"
NO_AGENT = {"agents/cdn-operator.md": None}
EXAMPLE = {"terraform-lint": {"directory": str(PROJECT / "infra/plugins/terraform-lint")}}


def servers(**declared):
    return {".mcp.json": json.dumps({"mcpServers": {"cdn": {"command": "true"}} | declared})}


def test_one_with_agents_registers_operators(cdn):
    cdn.write(
        {"memory/b.md": "Second.", "memory/a.md": "\ufeffFirst,\r\nof all.\r\n", "skills/purge/SKILL.md": DOCUMENT}
    )
    operator = cdn.load().operators["cdn-operator"]
    assert (operator.memory, list(operator.skills)) == ("First,\nof all.\n\nSecond.", ["purge"])
    assert operator.servers["cdn"].args[1] == f"{cdn.folder}/server.py"


def test_one_without_extends_only_the_operators_that_the_settings_name(cdn):
    cdn.write(NO_AGENT)
    cdn.configure(EXAMPLE, operators=["k8s-operator", "terraform-linter"])
    extended = [name for name, each in cdn.load().operators.items() if "cdn" in each.servers]
    assert extended == ["k8s-operator", "terraform-linter"]


def test_servers_may_stand_at_the_top_of_their_file_and_use_defaults(cdn):
    cdn.write({".mcp.json": '\ufeff{"cdn": {"url": "${CDN_URL:-http://127.0.0.1:1}/mcp"}}\r\n'})
    assert cdn.load().operators["cdn-operator"].servers["cdn"].url == "http://127.0.0.1:1/mcp"


@pytest.mark.parametrize(
    ("repo", "shows_live_data", "may_use"),
    [("acme/infra", True, True), ("acme/infra", False, False), ("other/infra", True, False)],
)
def test_a_repository_gets_only_its_plugins_and_commands(cdn, monkeypatch, repo, shows_live_data, may_use):
    monkeypatch.setenv("MERGEOPS_COMMANDS", '{"Acme/Infra": {}}')
    cdn.write(NO_AGENT)
    cdn.configure(
        {"lint": EXAMPLE["terraform-lint"] | {"repos": ["ACME/*"]}}, operators=["k8s-operator"], repos=["acme/infra"]
    )
    given = cdn.load().for_repository(repo, shows_live_data=shows_live_data)
    has = "cdn" in given.operators["k8s-operator"].servers, "terraform-linter" in given.operators, bool(given.commands)
    assert has == (may_use,) * 3


@pytest.mark.parametrize(
    ("files", "settings", "reason"),
    [
        ({}, {"directory": "/no/such/folder"}, "no directory /no/such/folder"),
        ({}, {"directory": None}, "give it a `directory`"),
        ({}, {"git": "/nowhere", "commit": "main"}, "all 40 digits"),
        ({}, {"git": "/nowhere", "commit": "a" * 40}, "git fetch failed"),
        ({}, {"env": {"KEY": {"variable": "NOT_SET"}}}, "KEY comes from the variable NOT_SET"),
        ({}, {"read_only_tools": {"cnd": []}}, "names cnd, but its servers are: cdn"),
        ({}, {"operators": ["k8s-operator"]}, "has agents of its own"),
        ({".mcp.json": "{"}, {}, "not JSON"),
        ({".mcp.json": "[]"}, {}, "must look like"),
        (servers(cdn={"args": []}), {}, "cdn: command: Field required"),
        (servers(cdn={"type": "sse", "url": "x"}), {}, "stdio or http"),
        (servers(kubernetes={"type": "builtin"}), {}, "stdio or http"),
        (servers(cdn={"command": "true", "env": {"A": "${PATH}"}}), {}, "uses ${PATH}, which"),
        (servers(mergeops={"command": "true"}), {}, "no server may be called mergeops"),
        ({"agents/K8s-Operator.md": DOCUMENT}, {}, "already an operator called k8s-operator"),
        ({"agents/cdn-operator.md": "Hello."}, {}, "agents/cdn-operator.md: no frontmatter"),
        ({"memory/a.md": "a" * 20_001}, {}, "more than 20,000 characters"),
        (NO_AGENT, {}, "`operators` must name"),
        (NO_AGENT, {"operators": ["nobody"]}, "no operator called nobody"),
        (NO_AGENT | servers(helm={"command": "true"}), {"operators": ["helm-operator"]}, "has a server called helm"),
    ],
)
def test_a_broken_one_is_reported_once_and_stops_nothing_else(cdn, caplog, files, settings, reason):
    cdn.write(files)
    cdn.configure(EXAMPLE, **settings)
    extensions = cdn.load().for_repository("acme/infra", shows_live_data=True)
    (problem,) = extensions.problems
    assert problem.startswith("The plugin cdn is broken: ") and reason in problem
    assert caplog.messages == [problem]
    operators = dict(extensions.operators)
    assert operators.pop("terraform-linter") and operators == built_in_operators()[0]


def test_a_git_source_stays_at_its_commit_and_is_fetched_once(cdn, tmp_path):
    origin = GitRepo(tmp_path / "origin")
    pinned = origin.commit({f"cdn/{path}": text for path, text in files_in(cdn.folder).items()})
    origin.commit({"cdn/agents/cdn-operator.md": DOCUMENT})
    cdn.configure(git=origin.path.as_uri(), commit=pinned, directory="cdn")
    assert cdn.load().operators["cdn-operator"].description == "Owns the CDN."
    shutil.rmtree(origin.path)
    assert cdn.load().operators["cdn-operator"].servers["cdn"].cwd == tmp_path / "data/plugins" / pinned / "cdn"
    cdn.configure(directory="../../../cdn")
    assert "outside its git repository" in cdn.load().problems[0]


def test_only_the_last_few_checkouts_outlive_their_settings(cdn, tmp_path):
    origin, cache = GitRepo(tmp_path / "origin"), tmp_path / "data/plugins"
    pinned = origin.commit(files_in(cdn.folder))
    cdn.configure(git=origin.path.as_uri(), commit=pinned, directory=None)
    cdn.load()
    former = [str(digit) * 40 for digit in range(8)]
    for fetched_at, commit in enumerate([pinned, *former]):
        (cache / commit / "agents").mkdir(parents=True, exist_ok=True)
        os.utime(cache / commit, (fetched_at, fetched_at))
    assert "cdn-operator" in cdn.load().operators
    assert {each.name for each in cache.iterdir() if each.is_dir()} == {pinned, *former[-5:]}


def test_credentials_are_redacted_and_plain_values_are_not(cdn, monkeypatch):
    monkeypatch.setenv("CLOUD_KEY", "from-a-variable")
    monkeypatch.setenv(
        "MERGEOPS_COMMANDS", '{"a/b": {"env": {"KEY": {"variable": "CLOUD_KEY"}, "REGION": "eu-west-1"}}}'
    )
    settings = load_settings()
    assert settings.secrets() == [cdn.login, "from-a-variable"]
    assert cdn.login not in repr(settings) + repr(cdn.load())
