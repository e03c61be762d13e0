import pytest

from mergeops.apps.catalog.discoveries import Discoveries
from mergeops.core import results
from mergeops.repo.search import index
from tests.samples import sites_chart


@pytest.fixture(autouse=True)
def on_disk(bot):
    results.keep_on_disk(bot.services.settings.data_dir, 10)


def test_after_a_push_the_default_branch_is_listed_with_no_renderer(bot, repo, cli, renderer_runs):
    bot.deliver(repo.push(sites_chart("staging", "production")))
    assert "helm" in renderer_runs.programs
    renderer_runs.restart()
    assert "api" in {each["app"] for each in cli("apps", "--repo", repo.git.path, "--json").json["targets"]}
    assert renderer_runs.programs == []


def test_after_a_push_no_request_lists_the_apps_or_builds_the_index_again(bot, repo, issue, monkeypatch):
    bot.deliver(repo.push({"notes.md": "Zeppelins are moored on the roof.\n"}))
    monkeypatch.setattr(index, "_build", None)
    monkeypatch.setattr(Discoveries, "of", None)
    assert "checkout" in bot.ask(issue, "apps")
    assert "moored on the roof" in bot.ask(issue, "where are the zeppelins?")


def test_a_push_with_a_bad_config_is_no_failure(bot, repo):
    bot.deliver(repo.push({".github/mergeops.yaml": "apps: 3\n"}))
    assert bot.audited("error") == []
