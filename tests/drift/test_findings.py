"""Drift through `/mergeops drift`, the schedule and a review. The lab has the real deployers, and both plans."""

import json
import time
from copy import deepcopy

import pytest
import yaml

from mergeops.flows.drift_schedule import submit_due_check
from mergeops.github.jobs import DriftCheck
from mergeops.kube.kinds import Kind
from tests.fakes.kubernetes import FakeKubernetes

WHEN = "2030-01-02T03:04:05Z"
PASSWORD = "c3VwZXItc2VjcmV0LXZhbHVl"
SETTINGS = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "web"}, "data": {"mode": "fast", "size": "1"}}
SECRET = SETTINGS | {"kind": "Secret", "data": {"password": "aW4tZ2l0"}}
APP = {"name": "web", "environment": "staging", "namespace": "shop", "path": "web", "delivery": "kubectl"}
KUSTOMIZATION = Kind("Kustomization", "kustomize.toolkit.fluxcd.io/v1", "kustomizations", True)


def live(body, manager="kubectl-edit", **data):
    """With some of its data written by that manager."""
    owned = {"f:data": {".": {}} | {f"f:{key}": {} for key in data}}
    entry = {"manager": manager, "operation": "Update", "time": WHEN, "fieldsV1": owned}
    metadata = body["metadata"] | {"namespace": "shop", "managedFields": [entry]}
    return deepcopy(body) | {"metadata": metadata, "data": body["data"] | data}


def manifests(**data):
    return {"web/all.yaml": yaml.safe_dump_all([SETTINGS | {"data": SETTINGS["data"] | data}, SECRET])}


@pytest.fixture
def api(tmp_path, monkeypatch):
    with FakeKubernetes() as api:
        api.add(live(SETTINGS), live(SECRET))
        monkeypatch.setenv("MERGEOPS_CLUSTERS", json.dumps({"main": api.cluster(tmp_path).model_dump(mode="json")}))
        binding = {"clusters": ["main"], "namespaces": ["shop", "flux-system"], "argocd_projects": ["default"]}
        monkeypatch.setenv("MERGEOPS_BINDINGS", json.dumps({"acme/infra": binding}))
        yield api


@pytest.fixture
def repo(github, api):
    config = {"apps": [APP], "drift": {"every_minutes": 30}}
    repo = github.add_repo("acme/infra", manifests() | {".github/mergeops.yaml": yaml.safe_dump(config)})
    repo.roles["maintainer"] = "write"
    return repo


def test_it_names_the_field_the_manager_and_the_time_but_no_secret(api, bot, issue):
    assert bot.ask(issue, "drift").startswith("**No drift: 2 in step.**")
    api.add(live(SETTINGS, mode="slow"), live(SECRET, password=PASSWORD))
    reply = bot.ask(issue, "drift web in staging")
    assert f"`data.mode` is `slow`, and in git `fast`. Written by `kubectl-edit` at `{WHEN}`." in reply
    assert "`/mergeops adopt ConfigMap/web of web in staging`" in reply
    assert "restore Secret/web" in reply and "adopt Secret/web" not in reply and PASSWORD not in reply
    assert "is a secret" in bot.ask(issue, "adopt web")


@pytest.mark.parametrize(
    ("manager", "data", "is_drift"),
    [
        ("rollouts-controller", {"mode": "slow"}, False),
        ("argocd-controller", {"mode": "slow"}, True),
        ("a-script", {"mode": "slow"}, True),
        ("a-script", {"extra": "1"}, False),
        ("helm", {"extra": "1"}, True),
    ],
)
def test_the_writer_decides(api, bot, issue, manager, data, is_drift):
    api.add(live(SETTINGS, manager, **data))
    assert bot.ask(issue, "drift").startswith("**1 object differs" if is_drift else "**No drift:")


def test_what_may_not_be_read_is_unknown(api, bot, issue):
    api.forbidden.add("Secret")
    reply = bot.ask(issue, "drift")
    assert reply.startswith("**No drift in what could be compared: 1 in step, 1 unknown.**")
    assert "`Secret/web of web in staging`: mergeops may not read it." in reply


def application(is_automatic, commit):
    source = {"repoURL": "https://github.com/acme/infra", "path": "web"}
    spec = {"project": "default", "source": source, "destination": {"name": "in-cluster", "namespace": "shop"}}
    return {
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "Application",
        "metadata": {"name": "web", "namespace": "argocd"},
        "spec": spec | ({"syncPolicy": {"automated": {}}} if is_automatic else {}),
        "status": {"history": [{"id": 0, "revision": commit, "source": source}]},
    }


def kustomization(is_automatic, commit):
    source = {"kind": "GitRepository", "name": "flux-system"}
    return {
        "apiVersion": KUSTOMIZATION.api_version,
        "kind": "Kustomization",
        "metadata": {"name": "web", "namespace": "flux-system"},
        "spec": {"path": "./web", "targetNamespace": "shop", "sourceRef": source, "suspend": not is_automatic},
        "status": {"lastAppliedRevision": f"main@sha1:{commit}"},
    }


@pytest.mark.parametrize("is_automatic", [True, False])
@pytest.mark.parametrize("owner", [application, kustomization])
def test_a_change_on_its_way_is_no_drift(api, bot, repo, issue, owner, is_automatic):
    declared = {key: each for key, each in owner(is_automatic, "").items() if key != "status"}
    repo.push({"owners/web.yaml": yaml.safe_dump(declared), ".github/mergeops.yaml": None})
    api.kinds.append(KUSTOMIZATION)
    api.add(owner(is_automatic, repo.git.head))
    repo.push(manifests(size="2"))
    reply = bot.ask(issue, "drift web")
    assert reply.startswith("**No drift: 1 in step, 1 being deployed" if is_automatic else "**1 object differs"), reply

    api.add(live(SETTINGS, mode="slow"))
    reply = bot.ask(issue, "drift web")
    assert "data.mode" in reply and ("data.size" in reply) != is_automatic


def test_an_environment_has_one_issue_that_closes_itself(api, bot, repo):
    periods = iter(range(int(time.time()) + 3600, 2**40))

    def checked():
        services = bot.services
        services.submit(DriftCheck(delivery="d", repo="acme/infra", installation_id=None, next_at=next(periods)))
        bot.run_jobs(services)
        return [(each.title, each.state) for each in repo.issues]

    title = "Drift from git in staging"
    repo.push(manifests(size="2"))
    assert checked() == [], "a merge of a moment ago is still on its way"
    repo.push(manifests())
    api.add(live(SETTINGS, mode="slow"))
    assert checked() == checked() == [(title, "open")]
    (issue,) = repo.issues
    assert "`/mergeops restore web in staging`" in issue.body

    api.add(live(SETTINGS))
    api.forbidden.add("ConfigMap")
    assert checked() == [(title, "open")]
    api.forbidden = {"Secret"}
    assert checked() == [(title, "closed")]

    api.add(live(SETTINGS, size="9"))
    assert checked() == [(title, "open")] and "data.size" in issue.body
    issue.edit(state="closed")
    assert checked() == [(title, "closed")]


def test_each_period_has_one_job(api, bot, issue):
    bot.ask(issue, "help")
    services = bot.services
    for now in (1800, 3599, 3600):
        submit_due_check(services, "acme/infra", now)
    assert [each.key for each in services.inbox.received()] == ["acme/infra/drift/3600", "acme/infra/drift/5400"]


@pytest.mark.parametrize(("edit", "warns"), [({"size": "2"}, True), ({"mode": "slow"}, False)])
def test_a_review_warns_of_overwriting_an_edit(api, bot, repo, edit, warns):
    api.add(live(SETTINGS, mode="slow", added="stays"))
    pull = repo.open_pull("maintainer", "Change", manifests(**edit))
    bot.deliver(pull.opened)
    (summary,) = pull.replies
    assert ("overwrites `data.mode` of ConfigMap/web, which was changed by hand" in summary) == warns, summary
