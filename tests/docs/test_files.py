"""The manual's example files load."""

import json
import os

import pytest
import yaml

from mergeops.core.errors import InputError
from mergeops.core.settings import Settings, load_settings
from mergeops.plans.ops import parse_actions
from mergeops.repo.config import parse_config
from mergeops.repo.evals import parse_evals
from mergeops.repo.playbooks import parse_playbook
from tests.docs.manual import Code, assert_none, blocks, each_page
from tests.harness import PROJECT

CHART_KEYS = yaml.safe_load((PROJECT / "infra/chart/values.yaml").read_text()).keys()
# Of Kubernetes, Alertmanager, Prometheus, Compose and GitHub Actions.
OTHERS_KEYS = {"apiVersion", "route", "groups", "services", "on", "jobs", "permissions", "steps", "uses", "run", "with"}


def load_yaml(text):
    """An example of no known kind is taken for a config, so that a misspelt key does not excuse it."""
    root = next(yaml.load_all(text, yaml.BaseLoader))
    keys = {key for each in (root if isinstance(root, list) else [root]) for key in each}
    if "op" in keys:
        parse_actions(text, "actions")
    elif keys & {"question", "questions"}:
        parse_evals(text.encode(), "evals")
    elif keys <= CHART_KEYS:
        settings = yaml.safe_load(text).get("settings", {})
        # The chart fills in the identity for its own cluster.
        settings.get("clusters", {}).get("in-cluster", {}).setdefault("reader", {})
        Settings(**settings)
    elif not keys & OTHERS_KEYS:
        parse_config(text.encode())


@pytest.fixture
def mistake_in(tmp_path, monkeypatch):
    monkeypatch.setenv("MERGEOPS_SETTINGS_FILE", os.fspath(tmp_path / "settings.toml"))

    def load(block):
        try:
            if block.language in ("yaml", "yml"):
                load_yaml(block.text)
            elif block.language == "toml":
                (tmp_path / "settings.toml").write_text(block.text)
                load_settings()
            elif block.language == "json":
                json.loads(block.text)
            elif block.language == "markdown" and block.text.startswith("---"):
                parse_playbook("example", block.text, None)
        except (InputError, ValueError, yaml.YAMLError) as error:
            return str(error)
        return None

    return load


@each_page
def test_example_files(page, mistake_in):
    assert_none(page, ((each.line, mistake_in(each)) for each in blocks(page)))


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("yaml", "acess: {deny: [a]}"),
        ("yaml", "- {op: scale, app: a}"),
        ("yaml", "- {question: a}"),
        ("yaml", "settings: {repo: []}"),
        ("toml", "[cluster.a]"),
        ("markdown", "---\ntitle: a\n---\nb"),
    ],
)
def test_a_wrong_example_is_noticed(mistake_in, language, text):
    assert mistake_in(Code(1, text, language))
