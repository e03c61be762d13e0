"""What policy is told about each action, with no cluster in reach."""

import functools
import io
import json
import tarfile
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler
from unittest.mock import Mock

import pytest
from pydantic import ValidationError

from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.integrations.argocd.actions.rollback import RevertInGitError, Rollback
from mergeops.integrations.argocd.actions.sync import Sync
from mergeops.integrations.helm.actions.chart import Install, Upgrade
from mergeops.integrations.helm.actions.release import Uninstall
from mergeops.integrations.helm.actions.values import kept_values
from mergeops.integrations.kubernetes.actions.apply import Apply
from mergeops.integrations.kubernetes.actions.delete import Delete
from mergeops.integrations.kubernetes.actions.restart import Restart
from tests.harness import EXAMPLE, files_in

NAMESPACE = "apiVersion: v1\nkind: Namespace\nmetadata: {name: extra}"


@pytest.fixture
def example(repository):
    return repository.merge(files_in(EXAMPLE)).catalog


def touches(action, catalog):
    return [(t.verb, t.kind, t.name, t.namespace) for t in action.prepared(catalog, None).touches(catalog, None)]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"kind": "Job", "name": "migrate-42"}, [("delete", "Job", "migrate-42", "shop")]),
        ({"kind": "po", "name": "web", "force": True}, [("force-delete", "Pod", "web", "shop")]),
        ({"kind": "ns", "name": "shop"}, [("delete", "Namespace", "shop", None)]),
        ({"kind": "ns/shop"}, [("delete", "Namespace", "shop", None)]),
        ({"kind": "pod,NO", "name": "a"}, [("delete", "Pod", "a", "shop"), ("delete", "Node", "a", None)]),
        ({"kind": "all", "name": "web"}, [("delete", "all", "web", "shop")]),
        *(({"kind": "pods", "name": name}, [("delete", "Pod", name, "shop")]) for name in ("*", "--all", "", "a,b")),
    ],
)
def test_a_delete_is_reported_as_asked(example, fields, expected):
    assert touches(Delete(namespace="shop", **fields), example) == expected


@pytest.mark.parametrize(
    ("kind", "name"), [("ns", "shop"), ("CRD", "a.b.c"), ("all", "web"), ("pod", ""), ("pod", "*")]
)
def test_what_policy_denies_never_reaches_a_cluster(kind, name):
    writer = Mock()
    with pytest.raises(InputError, match="never deletes"):
        Delete(kind=kind, name=name, namespace="shop").apply(writer, run=None, marker="m")
    assert not writer.mock_calls


def test_a_sync_tells_its_project_and_destination(example):
    for action in (Sync(app="checkout", environment="staging"), Sync(app="catalog", environment="prod")):
        (touch,) = action.prepared(example, None).touches(example, None)
        assert touch.argocd_project and touch.namespace not in (None, "argocd")
    with pytest.raises(ChoiceNeededError):
        Sync(app="checkout").prepared(example, None)


def test_an_auto_sync_app_is_rolled_back_in_git(example):
    with pytest.raises(RevertInGitError):
        Rollback(app="root").prepared(example, None)


def test_what_argocd_deploys_may_be_restarted_but_not_edited(example):
    ((verb, kind, name, namespace),) = touches(Restart(name="checkout", environment="staging"), example)
    assert (verb, kind) == ("restart", "Deployment")
    manifest = {"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name, "namespace": namespace}}
    release = {"release": "checkout", "namespace": namespace}
    for action in (
        Delete(kind="deploy", name=name, namespace=namespace),
        Apply(manifest=manifest),
        Upgrade(**release, chart="charts/checkout"),
        Uninstall(**release),
    ):
        with pytest.raises(InputError, match=r"Edit its source instead: .*staging"):
            action.prepared(example, None)


def test_an_apply_tells_each_object(repository):
    text = f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: flags}}\n---\n{NAMESPACE}"
    catalog = repository.merge({"extra/all.yaml": text}).catalog
    expected = [("apply", "Namespace", "extra", None), ("apply", "ConfigMap", "flags", "shop")]
    for source in ({"manifest": text}, {"path": "extra"}, {"path": "extra/all.yaml"}):
        assert touches(Apply(**source, namespace="shop"), catalog) == expected


def test_secret_values_stay_out_of_plans(example):
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "db"}, "stringData": {"a": "b"}}
    install = Install(release="db", namespace="db", chart="charts/checkout", values={"password": "hunter2hunter2"})
    for action in (Apply(manifest=secret), install):
        with pytest.raises(InputError, match="secret value"):
            action.prepared(example, None)


@pytest.mark.parametrize("text", ["--post-renderer=x", "-n", "a b", "a,b=c", "web\n"])
def test_helm_takes_no_text_for_an_option(text):
    for fields in ({"release": text, "namespace": "shop"}, {"release": "web", "namespace": text}):
        with pytest.raises(ValidationError):
            Uninstall(**fields)


def test_values_that_came_from_the_files_follow_the_files():
    existing = {"image": {"tag": "bad", "pullSecret": "by-hand"}, "replicas": 3, "resources": {"cpu": 1}}
    earlier = [{"image": {"tag": "bad"}, "replicas": 2}, {"resources": {"cpu": 1}}]
    assert kept_values(existing, earlier) == {"image": {"pullSecret": "by-hand"}, "replicas": 3}


def publish(folder, template):
    (folder / "index.yaml").write_text(json.dumps({"entries": {"web": [{"version": "1.2.0", "urls": ["web.tgz"]}]}}))
    files = {"Chart.yaml": "{apiVersion: v2, name: web, version: 1.2.0}", "templates/all.yaml": template}
    with tarfile.open(folder / "web.tgz", "w:gz") as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(f"web/{path}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))


def test_a_remote_chart_is_pinned_by_version_and_content(repository, tmp_path, monkeypatch):
    monkeypatch.setattr(Install, "_latest_number", lambda *_: 0)
    with HTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        install = Install(release="web", namespace="shop", chart="web", repository=f"http://{host}", version="^1")
        publish(tmp_path, NAMESPACE)
        with pytest.raises(InputError, match="MERGEOPS_FETCH"):
            install.prepared(repository.merge({}).catalog, None)

        repository.chart_hosts = [host]
        run = repository.merge({})
        pinned = install.prepared(run.catalog, None)
        assert pinned.version == "1.2.0" and pinned.moved(None, run) is None
        assert ("apply", "Namespace", "extra", None) in touches(pinned, run.catalog)

        publish(tmp_path, NAMESPACE + "\n# changed")
        run = repository.merge({})
        assert pinned.prepared(run.catalog, None) == pinned
        assert "no longer has the content" in pinned.moved(None, run)
        server.shutdown()
