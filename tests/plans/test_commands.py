import pytest

from mergeops.contracts.scope import Scope
from mergeops.plans.commands import CHANGE_COMMANDS, ChangeCommand, action_for, parse_change
from mergeops.plans.edits import Scale


@pytest.mark.parametrize(
    ("text", "verb", "words"),
    [
        ("scale checkout to 5 in staging", "scale", {"app": "checkout", "replicas": "5", "environment": "staging"}),
        (
            "Please  Scale `api` up to 2 pods in eu/prod.\n\nWe expect traffic.",
            "scale",
            {"app": "api", "replicas": "2", "environment": "eu/prod"},
        ),
        ("set image api to ghcr.io/a/b:1.10", "image", {"app": "api", "image": "ghcr.io/a/b:1.10"}),
        (
            "set a.b = \u201clog in\u201d in my dir/v.yaml",
            "set",
            {"key": "a.b", "value": '"log in"', "path": "my dir/v.yaml"},
        ),
        ("set env[name=A].value=x=y in v.yaml", "set", {"key": "env[name=A].value", "value": "x=y", "path": "v.yaml"}),
        ("promote api from staging to prod", "promote", {"app": "api", "source": "staging", "destination": "prod"}),
        ("restart api", "restart", {"app": "api"}),
        ("sync api-prod", "sync", {"app": "api-prod"}),
        ("roll back api in prod", "rollback", {"app": "api", "environment": "prod"}),
    ],
)
def test_commands(text, verb, words):
    command = parse_change(text)
    assert (command.verb, command.words) == (verb, words)


@pytest.mark.parametrize(
    "text",
    ["Why was the pod deleted from the cluster?", "restart api?", "restart policy of the api pods", "sync --all"],
)
def test_what_is_no_command(text):
    assert parse_change(text) is None


def test_a_new_verb_plans_what_its_own_entry_says(catalog_of, monkeypatch):
    stop = ChangeCommand("stop NAME", r"stop (?P<app>\w+)", lambda words, *_: Scale(**words, replicas=0))
    monkeypatch.setitem(CHANGE_COMMANDS, "stop", stop)
    catalog, scope = catalog_of({"README.md": "Infrastructure"}), Scope({}, lambda _: None)
    assert action_for(parse_change("Please stop `web`."), catalog, scope) == Scale(app="web", replicas=0)
