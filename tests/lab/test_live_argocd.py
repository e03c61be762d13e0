"""Syncs and rollbacks through a real Argo CD."""

import json

import pytest

from mergeops.apply.execute import dry_run, execute, preflight
from mergeops.core.errors import InputError
from mergeops.integrations.argocd.actions.rollback import RevertInGitError, Rollback
from mergeops.integrations.argocd.actions.sync import Sync
from mergeops.integrations.argocd.client import NO_REFRESH_PATCH, Application, application_ref
from mergeops.integrations.kubernetes.actions.delete import Delete
from mergeops.kube.cluster import Ref
from tests.lab.cluster_fixtures import application, create, deployment, eventually


def flags(value, name="flags"):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": {"value": value}}


class App:
    """An Application named after its namespace, which deploys the folder `web`."""

    def __init__(self, live, name, url, kubectl):
        self.live, self.name, self.url, self.kubectl = live, name, url, kubectl

    def start(self, files, **options):
        body = application(self.name, self.url, "web", self.name, **options)
        self.live.repository.merge({"apps/web.yaml": body, **files})
        create(self.kubectl, body)
        status, said = self.live.apply(Sync(app=self.name))
        assert status == "ok", said

    def read(self):
        return Application(self.live.reader.get(application_ref(self.name, "argocd")))

    def patch(self, patch):
        self.kubectl("patch", "application", self.name, "-n", "argocd", "--type=merge", "-p", json.dumps(patch))

    def value(self, name="flags"):
        found = self.live.reader.get(Ref("v1", "ConfigMap", name, self.name))
        return found and found["data"]["value"]


@pytest.fixture
def app(live, namespace, serve_git, checkout, kubectl):
    return App(live, namespace, serve_git(checkout.path), kubectl)


@pytest.mark.parametrize("auto_sync", [False, True])
def test_a_merge_is_synced_at_once_and_a_bad_image_fails(live, app, auto_sync):
    app.start({"web/web.yaml": deployment()}, auto_sync=auto_sync)
    run = live.repository.merge({"web/web.yaml": deployment(tag="2", replicas=2)})
    steps, checks = live.repository.delivery(run)
    (result,) = execute(steps, live.clusters, run, live.effects)
    assert result.status == "ok", result
    status, results = live.verify(checks, run)
    assert status == "ok" and "2 of 2" in str(results), results

    status, said = live.deliver({"web/web.yaml": deployment(tag="missing", replicas=2)})
    assert status == "failed" and "ErrImageNeverPull" in said, said
    status, said = live.deliver({"web/web.yaml": deployment(tag="2", replicas=2)})
    assert status == "ok", said


def test_a_lost_result_starts_no_second_sync(live, app):
    app.start({"web/flags.yaml": flags("1")})
    sync, run = live.plan(Sync(app=app.name), {"web/flags.yaml": flags("2")})
    assert dry_run([sync], live.clusters, run)[0].status == "ok" and app.value() == "1"
    live.lose_result(sync, run)
    assert live.verify(sync.checks(run.catalog), run)[0] == "ok"
    assert len(app.read().history) == 2


def test_it_never_syncs_backwards_nor_beyond_the_merge(live, app):
    app.start({"web/flags.yaml": flags("1")})
    second, third, fourth = (live.repository.merge({"web/flags.yaml": flags(value)}) for value in "234")
    assert live.carry_out(*live.repository.delivery(third), third)[0] == "ok"
    assert app.value() == "3"
    status, said = live.carry_out(*live.repository.delivery(second), second)
    assert status == "superseded" and "already synced" in said, said
    assert app.value() == "3"
    assert live.verify(live.repository.delivery(fourth)[1], fourth, timeout=0)[0] == "pending"


def test_a_sync_that_fails_with_no_revision_is_failed_though_the_app_is_synced(live, app):
    app.start({"web/flags.yaml": flags("1")})
    run = live.repository.merge({})
    patch = app.read().sync_patch(["0" * 40], run.plan_id, "marker", prune=False)
    app.patch(patch | {"metadata": {}})
    status, results = live.verify(Sync(app=app.name).checks(run.catalog), run)
    assert status == "failed" and "Error" in results[0].detail, results
    assert app.read().is_synced
    # That failure is no later plan's.
    assert live.deliver({"web/flags.yaml": flags("2")})[0] == "ok"


def test_an_object_that_the_server_rejects_fails_the_dry_run_and_the_sync(live, app):
    app.start({"web/web.yaml": deployment(replicas=0)})
    run = live.repository.merge({"web/web.yaml": deployment(replicas=-1)})
    steps, checks = live.repository.delivery(run)
    assert dry_run(steps, live.clusters, run)[0].status == "failed"
    execute(steps, live.clusters, run, live.effects)
    status, results = live.verify(checks, run)
    assert status == "failed" and "spec.replicas" in results[0].detail, results


def test_it_never_blends_into_a_retrying_operation(live, app, monkeypatch):
    app.start({"web/flags.yaml": flags("1")})
    monkeypatch.setattr("mergeops.integrations.argocd.actions.base.WAIT_SECONDS", 10)
    broken = live.repository.merge({"web/web.yaml": deployment(replicas=-1)})
    theirs = {"sync": {"revision": broken.commit, "prune": True}, "retry": {"limit": 5, "backoff": {"duration": "30s"}}}
    app.patch({"operation": theirs, "status": {"operationState": None}})
    eventually(lambda: "Retrying" in app.read().operation.message)
    run = live.repository.merge({"web/web.yaml": None, "web/flags.yaml": flags("2")})
    (result,) = execute(live.repository.delivery(run)[0], live.clusters, run, live.effects)
    assert result.status == "pending" and "Another operation" in result.detail, result
    assert app.read().operation.plan_id is None


def test_a_refresh_that_is_slow_to_come_is_asked_for_again(live, app, monkeypatch):
    monkeypatch.setattr("mergeops.integrations.argocd.actions.sync.ASK_AGAIN_SECONDS", 0)
    sent, patch = [], type(live.writer).patch

    def noting(writer, ref, body, **options):
        sent.append(body)
        return patch(writer, ref, body, **options)

    monkeypatch.setattr(type(live.writer), "patch", noting)
    app.start({"web/flags.yaml": flags("1")})
    assert NO_REFRESH_PATCH in sent and app.value() == "1"


def test_rollback(live, app):
    app.start({"web/flags.yaml": flags("1")})
    assert live.deliver({"web/flags.yaml": flags("2")})[0] == "ok"
    with pytest.raises(InputError, match="no id 7"):
        live.plan(Rollback(app=app.name, history_id=7))
    rollback, run = live.plan(Rollback(app=app.name))
    assert dry_run([rollback], live.clusters, run)[0].status == "ok" and app.value() == "2"
    live.lose_result(rollback, run)
    status, results = live.verify(rollback.checks(run.catalog), run)
    assert status == "ok", results
    assert (app.value(), len(app.read().history)) == ("1", 3)
    assert live.apply(rollback.undo())[0] == "ok" and app.value() == "2"

    app.patch({"spec": {"syncPolicy": {"automated": {}}}})
    with pytest.raises(RevertInGitError):
        live.plan(Rollback(app=app.name))


def test_only_a_prune_deletes_and_it_says_what(live, app):
    app.start({"web/flags.yaml": flags("1"), "web/old.yaml": flags("1", "old")})
    with pytest.raises(InputError, match=r"web/.*\.yaml"):
        live.plan(Delete(kind="cm", name="old", namespace=app.name))
    assert live.deliver({"web/old.yaml": None})[0] == "ok" and app.value("old")
    with pytest.raises(InputError, match="belongs to the Argo CD Application"):
        live.plan(Delete(kind="cm", name="old", namespace=app.name))

    prune, run = live.plan(Sync(app=app.name, prune=True))
    touches = [
        (each.verb, each.name, each.namespace, each.argocd_project) for each in prune.touches(run.catalog, live.reader)
    ]
    assert touches == [("sync", app.name, app.name, "default"), ("delete", "old", app.name, "default")]
    assert live.carry_out([prune], prune.checks(run.catalog), run)[0] == "ok" and not app.value("old")


def test_a_rewired_application_is_refused(live, app):
    app.start({"web/flags.yaml": flags("1")})
    sync, run = live.plan(Sync(app=app.name))
    app.patch({"spec": {"source": {"path": "other"}}})
    (refusal,) = preflight([sync], live.clusters, run, live.effects)
    assert refusal.status == "refused" and "other" in refusal.detail


def test_a_parent_delivers_a_new_and_then_a_changed_application(live, app, kubectl):
    root = application(f"{app.name}-root", app.url, "apps", "argocd")
    live.repository.merge({"root.yaml": root, "apps/.keep": ""})
    create(kubectl, root)
    child = application(app.name, app.url, "one", app.name)
    status, said = live.deliver({"apps/web.yaml": child, "one/flags.yaml": flags("1")})
    assert status == "ok" and app.value() == "1", said
    child["spec"]["source"]["path"] = "two"
    status, said = live.deliver({"apps/web.yaml": child, "one/flags.yaml": None, "two/flags.yaml": flags("2")})
    assert status == "ok" and app.value() == "2", said
