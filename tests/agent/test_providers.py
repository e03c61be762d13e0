import os
import secrets
from types import SimpleNamespace

import pytest

from mergeops.core.settings import load_settings
from mergeops.flows.doctor import model as model_checks
from tests.agent.test_loop import ANSWER, RETENTION
from tests.fakes.anthropic import call, say


def use_bedrock(monkeypatch, url):
    for name, value in {
        "MERGEOPS_MODEL_PROVIDER": "bedrock",
        "MERGEOPS_ROUTINE_MODEL": "us.anthropic.claude-sonnet-5-5",
        "MERGEOPS_DEEP_MODEL": "us.anthropic.claude-opus-5-5",
        "ANTHROPIC_BEDROCK_BASE_URL": url,
        "AWS_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": "tester",
        "AWS_SECRET_ACCESS_KEY": secrets.token_hex(20),
        "AWS_EC2_METADATA_DISABLED": "true",
    }.items():
        monkeypatch.setenv(name, value)


def use_vertex(monkeypatch, url):
    credentials = SimpleNamespace(token="ya29.tester", expired=False, refresh=lambda _request: None)
    monkeypatch.setattr("google.auth.default", lambda **_: (credentials, "acme"))
    for name, value in {
        "MERGEOPS_MODEL_PROVIDER": "vertex",
        "ANTHROPIC_VERTEX_BASE_URL": f"{url}/v1",
        "ANTHROPIC_VERTEX_PROJECT_ID": "acme",
        "CLOUD_ML_REGION": "global",
    }.items():
        monkeypatch.setenv(name, value)


@pytest.fixture(autouse=True)
def no_other_login(model, monkeypatch):
    for name in ["ANTHROPIC_API_KEY", *(each for each in os.environ if each.startswith("AWS_"))]:
        monkeypatch.delenv(name)


def diagnosed():
    return [result for each in model_checks.checks(load_settings(), 60) for result in each.run()]


@pytest.mark.parametrize("use", [use_bedrock, use_vertex])
def test_a_cloud_answers_with_no_anthropic_key_and_passes_doctor(bot, issue, model, monkeypatch, use):
    use(monkeypatch, model.url)
    model.script(call("list"), ANSWER)
    reply = bot.ask(issue, RETENTION)
    assert reply.startswith("14 days") and "upper guess" not in reply
    model.always(say("Hello"))
    assert [each.status for each in diagnosed()] == ["ok", "ok"]


def test_a_missing_region_is_named_in_the_reply_and_by_doctor(bot, issue, model, monkeypatch):
    use_vertex(monkeypatch, model.url)
    monkeypatch.delenv("CLOUD_ML_REGION")
    assert "No region was given" in bot.ask(issue, RETENTION)
    assert all(each.status == "failed" and "CLOUD_ML_REGION" in each.fix for each in diagnosed())


def test_the_applier_has_no_model_and_bedrocks_key_is_a_secret(model, monkeypatch):
    use_bedrock(monkeypatch, model.url)
    monkeypatch.setenv("MERGEOPS_ROLE", "applier")
    assert not load_settings().for_role().has_model
    monkeypatch.delenv("MERGEOPS_ROLE")
    assert os.environ["AWS_SECRET_ACCESS_KEY"] in load_settings().secrets()
