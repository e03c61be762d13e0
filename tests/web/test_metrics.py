import re

import pytest
import yaml
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families

from mergeops.core.errors import InputError
from mergeops.core.settings import load_settings
from mergeops.flows.services import Services
from mergeops.web.app import create_app
from tests.fakes.anthropic import say
from tests.harness import PROJECT


def scrape(bot):
    families = text_string_to_metric_families(TestClient(create_app(bot.services)).get("/metrics").text)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_the_metrics_follow_what_happens(on_either_database, bot, repo, issue, model):
    model.script(say("14 days [terraform/environments/staging.tfvars:4]."))
    bot.ask(issue, "what is the log retention in staging?")
    bot.ask(issue, "help", user="stranger")
    bot.ask(issue, "set log_retention_days=30 in terraform/environments/staging.tfvars")
    bot.deliver(repo.pulls[-1].merge("maintainer"))
    assert scrape(bot)["mergeops_queue_age_seconds",] == 0
    bot.services.inbox.add([("waiting", "{}")])

    seen = scrape(bot)
    (exchange,) = bot.services.conversations.thread("acme/infra#1")
    assert seen["mergeops_spend_usd_total",] == pytest.approx(exchange.answer.cost_usd) != 0
    assert [seen["mergeops_denials_total", rule] for rule in ("permission", "policy")] == [1, 0]
    assert seen["mergeops_applies_total", bot.audited("apply")[0]["status"]] == 1
    assert seen["mergeops_event_latency_seconds_count", "message"] == 3
    assert seen["mergeops_queue_age_seconds",] > 0


def test_the_alert_rules_and_the_manual_name_the_metrics_that_are_served(bot, issue):
    bot.ask(issue, "help")
    served = {re.sub("_(bucket|count|sum)$", "", name) for name, *_ in scrape(bot) if name.startswith("mergeops_")}
    rules = yaml.safe_load((PROJECT / "infra/chart/files/alerts.yaml").read_text())["groups"][0]["rules"]
    assert set(re.findall(r"mergeops_\w+?(?=_bucket|\b)", " ".join(each["expr"] for each in rules))) <= served
    manual = (PROJECT / "docs/operations.md").read_text()
    assert set(re.findall(r"^\| `(mergeops_\w+)", manual, re.MULTILINE)) == served
    assert re.findall(r"^\| `(Mergeops\w+)", manual, re.MULTILINE) == [each["alert"] for each in rules]


class TestRoles:
    def test_an_applier_has_no_webhook_route_and_no_model(self, on_postgres, model, monkeypatch):
        monkeypatch.setenv("MERGEOPS_ROLE", "applier")
        settings = load_settings().for_role()
        assert settings.anthropic_api_key is None
        assert TestClient(create_app(Services(settings))).post("/webhooks/github").status_code == 404

    def test_a_reader_has_no_applier(self, monkeypatch):
        monkeypatch.setenv("MERGEOPS_ROLE", "reader")
        monkeypatch.setenv("MERGEOPS_CLUSTERS", '{"a": {"reader": {}, "applier": {}, "alertmanager": {"url": "x"}}}')
        cluster = load_settings().for_role().clusters["a"]
        assert (cluster.applier, cluster.alertmanager_for_writing) == (None, None)

    def test_a_role_needs_postgres(self, bot, monkeypatch):
        monkeypatch.setenv("MERGEOPS_ROLE", "reader")
        with pytest.raises(InputError, match="MERGEOPS_DATABASE_URL"):
            create_app(bot.services)
