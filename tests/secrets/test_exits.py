"""Secrets of every kind are planted, each use of the product is run, and every exit is searched for them."""

import json
import re

import pytest

from mergeops.secrets.logs import configure_logging
from tests.fakes.anthropic import call, calls, say
from tests.fakes.kubernetes import FakeKubernetes, ago, manifest
from tests.flows.test_briefings import running
from tests.harness import stored_bytes
from tests.secrets.planted import FILES, leaked, planted

OLD, NEW = planted("old"), planted("new")
BINDING = {"clusters": ["*"], "namespaces": ["shop"], "argocd_projects": ["shop"]}
POD_SECRET = "newlanternlanternorchard"


@pytest.fixture
def repo(github):
    repo = github.add_repo("acme/infra", OLD)
    repo.roles["maintainer"] = "write"
    return repo


@pytest.fixture
def sent_to_github(github, monkeypatch):
    """The body of every request to its API, but for those that put the repository's own files into a commit."""
    bodies, respond = [], github.respond

    def record(request):
        if not re.search("git-|/git/(blobs|trees)$", request.path):
            bodies.append(request.body.decode())
        return respond(request)

    monkeypatch.setattr(github, "respond", record)
    return bodies


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """A pod that crashes, and repeats its own password in its log and in an event."""
    deployment, replicas, pod = running("2", "billing")
    pod["spec"]["containers"][0]["env"] = [{"name": "DB_PASSWORD", "value": POD_SECRET}]
    ended = {"terminated": {"reason": "Error", "exitCode": 1, "finishedAt": ago(minutes=1)}}
    pod["status"]["phase"] = "Running"
    pod["status"]["containerStatuses"][0] |= {"state": {"waiting": {"reason": "CrashLoopBackOff"}}}
    pod["status"]["containerStatuses"][0] |= {"restartCount": 5, "lastState": ended}
    about = {"kind": "Pod", "namespace": "shop", "name": "billing-1-a", "uid": pod["metadata"]["uid"]}
    said = {"type": "Warning", "reason": "Unhealthy", "message": f"Probe failed: {POD_SECRET} was refused"}
    with FakeKubernetes(paging_required=False) as fake:
        event = manifest("Event", "probe", "shop", involvedObject=about, lastTimestamp=ago(minutes=1), **said)
        event["metadata"]["uid"] = "probe"
        fake.add(deployment, replicas, pod, event)
        fake.logs["billing-1-a", "app"] = fake.logs["billing-1-a", "app", "previous"] = f"fatal: {POD_SECRET} is bad\n"
        monkeypatch.setenv("MERGEOPS_CLUSTERS", json.dumps({"prod": fake.cluster(tmp_path).model_dump(mode="json")}))
        monkeypatch.setenv("MERGEOPS_BINDINGS", json.dumps({"acme/infra": BINDING}))
        yield fake


def test_the_search_finds_what_is_planted():
    assert len(leaked("".join(NEW.values()))) >= sum(text.count("§") for text in FILES.values()) > 75


def test_no_secret_leaves_the_server(bot, repo, issue, model, cluster, sent_to_github, capsys):
    configure_logging(bot.services.redactor)
    pull = repo.open_pull("maintainer", "Rotate", NEW)

    model.always(say("Nothing to add."))
    bot.deliver(pull.opened)
    assert "secrets/clear-text" in pull.replies[0]
    assert repo.check_runs[-1]["conclusion"] == "failure"

    reads = [call("read", path=path) for path in FILES]
    model.script(
        calls(*reads[:7]), calls(*reads[7:]), calls(call("grep", pattern="."), call("diff")), say("I cannot tell.")
    )
    bot.ask(pull, "what does billing log in with? I tried password=newplumplumorchard")
    assert "SMTP_RELAY=[redacted]" in model.everything_sent

    assert "never holds a secret" in bot.ask(
        issue, "set billing.STRIPE_KEY=newplumplumorchard in envs/prod/values.yaml"
    )
    assert "Planned in" in bot.ask(issue, "set billing.replicas=3 in envs/prod/values.yaml")
    plan_files = repo.git.git("show", repo.pulls[-1].head, "--", ".mergeops")
    assert "billing.replicas" in plan_files

    assert "[redacted] is bad" in bot.ask(issue, "investigate billing")

    exits = {
        "GitHub": "".join(sent_to_github),
        "the model": model.everything_sent,
        "the plan file": plan_files,
        "the log": capsys.readouterr().err,
        "the database": stored_bytes().decode(errors="replace"),
    }
    assert all(exits.values())
    assert {name: leaked(text) for name, text in exits.items() if leaked(text)} == {}


@pytest.mark.parametrize("base", [OLD, {"README.md": "Empty"}], ids=["changed", "added"])
def test_no_secret_leaves_the_command_line(cli, checkout, monkeypatch, base):
    before = checkout.commit(base)
    checkout.commit(NEW)
    monkeypatch.chdir(checkout.path)
    for form in ([], ["--json"], ["--sarif"]):
        done = cli("review", "--base", before, *form)
        assert "secrets/clear-text" in done.out
        assert leaked(done.out + done.err) == set()
    for question in ("billing.env MAILGUN", "tunnel in prod", "mail relay", "terms billing"):
        done = cli("ask", question, "--json")
        assert "[redacted]" in done.out
        assert leaked(done.out + done.err) == set()
