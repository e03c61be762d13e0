from pathlib import Path

import pytest

from tests.apps.catalog.test_graph import FLUX_APPS
from tests.harness import assert_matches_file
from tests.samples import example


@pytest.fixture
def apps(cli, checkout):
    def run(files, *arguments):
        checkout.commit(files)
        return cli("apps", "--repo", checkout.path, *arguments)

    return run


def test_one_target_as_json(apps):
    (target,) = apps(example(), "checkout", "--env", "prod", "--json").json["targets"]
    expected = {"app": "checkout", "environment": "production", "production": True, "delivery": "argocd"}
    assert target.items() >= expected.items()
    assert target["owners"] == ["argocd/root.yaml", "Application/argocd/root", "Application/argocd/checkout-production"]
    assert target["defined_by"] == ["argocd/apps/checkout-production.yaml"]
    assert {"charts/checkout/values-production.yaml", "charts/checkout/Chart.yaml"} <= set(target["files"])
    assert "charts/checkout/values-staging.yaml" not in target["files"]


def test_one_environment(apps):
    targets = apps(example(), "--env", "staging", "--json").json["targets"]
    assert [each["app"] for each in targets] == ["cart-store", "catalog", "checkout", "terraform"]


def test_orphans_and_idle_config_are_told(apps):
    done = apps(FLUX_APPS | {".github/mergeops.yaml": "apps: [{name: wiki, namespace: a}]\n"})
    assert ("apps/wiki/ks.yaml: Nothing deploys it" in done.out, "corrects wiki" in done.err) == (True, True)


@pytest.mark.parametrize("arguments", [["chekout"], ["--env", "mars"]])
def test_an_unknown_name_is_bad_input(apps, arguments):
    done = apps(example(), *arguments)
    assert (done.code, "Which do you mean?" in done.err) == (2, True)


def test_in_a_comment(bot, issue):
    assert_matches_file(
        bot.ask(issue, "apps checkout").partition("\n\n<!--")[0], Path(__file__).parent / "expected/apps.md"
    )
    assert bot.ask(issue, "apps in staging").startswith("**4 apps, 4 targets.**")
    assert "Which do you mean?" in bot.ask(issue, "apps chekout")


def test_many_targets_get_a_row_for_each_app(bot, issue, monkeypatch):
    monkeypatch.setattr("mergeops.report.apps.MAX_DETAILED_TARGETS", 2)
    assert "- `checkout`: production, staging\n" in bot.ask(issue, "apps")
