"""`mergeops doctor` as a whole: its verdicts, its roles, and that nothing hides, hangs or leaks."""

import json
import threading

import pytest

from mergeops.flows.doctor.diagnostics import Diagnostic, ok, run_checks, unknown, verdict
from tests.fakes.anthropic import error, say
from tests.fakes.kubernetes import FakeKubernetes, manifest
from tests.fakes.monitoring import FakeMonitoring
from tests.fakes.server import Response


def statuses(done):
    return {each["name"]: each["status"] for each in done.json["checks"]}


@pytest.fixture
def installation(github, repo, model, tmp_path, monkeypatch):
    """One in which all is well."""
    repo.rules, repo.classic_checks = [{"type": "pull_request"}], {"mergeops/plan": github.app_id}
    model.always(say("Hello"))
    monkeypatch.setattr("mergeops.flows.doctor.server.check_pin", lambda: "sha256:released")
    with FakeKubernetes() as kubernetes, FakeMonitoring(Response(200)) as server:
        kubernetes.add(manifest("Namespace", "shop"), manifest("Namespace", "kube-system", metadata={"uid": "u-1"}))
        kubernetes.roles = [(None, {"apiGroups": [""], "resources": ["pods"], "verbs": ["get", "list"]})]
        cluster = kubernetes.cluster(tmp_path).model_dump(mode="json") | {"uid": "u-1"}
        monkeypatch.setenv("MERGEOPS_CLUSTERS", json.dumps({"eu": cluster}))
        monkeypatch.setenv("MERGEOPS_BINDINGS", '{"acme/infra": {"clusters": ["eu"], "namespaces": ["shop"]}}')
        github.hook.server_url = lambda: server.url
        github.hook.deliver(github.ping())
        yield cluster


def test_a_sound_installation_passes_and_is_left_as_it_was(cli, installation, github, model, tmp_path):
    done = cli("doctor", "--json")

    assert (done.code, done.json["status"]) == (0, "ok")
    found = statuses(done)
    assert found.pop("cluster eu: applier") == "skipped"
    assert set(found.values()) == {"ok"}
    assert list(found) == [
        *("settings", "release", "git", "helm", "kustomize", "helmfile", "confinement", "remote sources"),
        *("data directory", "database"),
        *("routine model", "deep model", "App", "App permissions", "App events", "installation on acme", "webhook"),
        "webhook deliveries",
        *(f"acme/infra: {each}" for each in ("required check", "pull requests", "rulesets", "clone")),
        *("acme/infra: config", "acme/infra: playbooks"),
        *("bindings", "cluster eu", "cluster eu: uid", "cluster eu: reader", "cluster eu: reader cannot write"),
    ]
    assert {path.rpartition("/")[2] for method, path in github.requests if method != "GET"} == {
        "access_tokens",
        "git-upload-pack",
    }
    assert all(set(each.permissions.values()) == {"read"} for each in github.grants.values())
    assert [each["max_tokens"] for each in model.requests] == [1, 1]
    assert not (tmp_path / "data").exists()


def test_failures_hide_no_other_check_and_show_no_secret(cli, installation, github, model, monkeypatch):
    github.down = True
    model.always(error(401, "authentication_error", f"{model.api_key} and {github.webhook_secret} are no good"))
    monkeypatch.setenv("MERGEOPS_DATABASE_URL", "postgresql://mergeops:pass@word-tail@127.0.0.1/mergeops")

    done = cli("doctor")

    assert done.code == 1
    failures = [line.split(maxsplit=1)[1].partition(":")[0] for line in done.out.splitlines() if "FAILED" in line]
    assert failures == ["database", "routine model", "deep model", "App"]
    assert "unknown  acme/infra: The check could not be finished. GitHub answered 503" in done.out
    assert "ok       cluster eu: reader cannot write" in done.out
    assert done.out.count("Fix: ") == 8
    assert done.out.endswith("4 failed, 4 unknown, 14 ok, 1 skipped.\n")
    for secret in (model.api_key, github.webhook_secret, "word-tail"):
        assert secret not in done.out + done.err


def test_what_could_not_be_checked_is_no_success(cli, installation, model):
    model.always(error(529, "overloaded_error"))

    done = cli("doctor", "--json")

    assert (done.code, done.json["status"], statuses(done)["deep model"]) == (3, "incomplete", "unknown")


def test_a_reader_is_not_asked_for_the_appliers_credentials(cli, installation, monkeypatch, tmp_path):
    applier = {"kubeconfig": str(tmp_path / "not-mounted")}
    silencer = {"url": "http://127.0.0.1:1", "token_file": str(tmp_path / "nor-this")}
    cluster = installation | {"applier": applier, "alertmanager_applier": silencer}
    monkeypatch.setenv("MERGEOPS_CLUSTERS", json.dumps({"eu": cluster}))
    monkeypatch.setenv("MERGEOPS_ROLE", "reader")

    found = statuses(cli("doctor", "--json"))

    # Two roles cannot share SQLite.
    assert {name: status for name, status in found.items() if status != "ok"} == {
        "database": "failed",
        "cluster eu: applier": "skipped",
    }


def test_an_applier_needs_no_webhook_secret_and_calls_no_model(cli, installation, model, monkeypatch):
    monkeypatch.setenv("MERGEOPS_ROLE", "applier")
    monkeypatch.delenv("MERGEOPS_GITHUB_WEBHOOK_SECRET")

    found = statuses(cli("doctor", "--json"))

    assert (found["webhook"], found["model"], found["acme/infra: clone"]) == ("skipped", "skipped", "ok")
    assert model.requests == []


def test_with_nothing_configured_or_installed_it_says_where_to_start(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))

    done = cli("doctor")

    assert (done.code, done.err) == (1, "")
    for advice in ("Run `mergeops setup`", "apt install git", "brew install helm", "ANTHROPIC_API_KEY is not set"):
        assert advice in done.out


def test_broken_settings_are_a_finding(cli, monkeypatch):
    monkeypatch.setenv("MERGEOPS_ROLE", "writer")

    done = cli("doctor", "--json")

    assert (done.code, statuses(done)) == (
        1,
        {"settings": "failed"} | dict.fromkeys(("git", "helm", "kustomize", "helmfile"), "ok"),
    )


def test_a_check_that_hangs_or_crashes_keeps_what_it_had_found():
    never = threading.Event()

    def hang():
        yield ok("first", "")
        never.wait()

    def crash():
        yield ok("second", "")
        raise KeyError("status")

    others = [Diagnostic("other", lambda: [ok("other", "")])] * 20
    results = list(run_checks([Diagnostic("hang", hang), Diagnostic("crash", crash), *others], 1))
    never.set()

    assert [(each.name, each.status) for each in results] == [
        *[("first", "ok"), ("hang", "unknown"), ("second", "ok"), ("crash", "unknown")],
        *[("other", "ok")] * 20,
    ]
    assert verdict(results) == "incomplete"
    assert verdict([unknown("classic", "", "Look.", by_hand=True)]) == "ok"
