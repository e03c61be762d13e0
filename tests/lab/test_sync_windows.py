"""Sync windows and retries, with the real Argo CD as the judge."""

import json
import os
from datetime import UTC, datetime
from random import Random

import pytest
import yaml

from mergeops.integrations.argocd import sync_windows
from mergeops.integrations.argocd.client import Application
from tests.lab.cluster_fixtures import application, create, eventually
from tests.lab.rendering.real_argocd import SKIP_RECONCILE, RealArgoCd

FREEZE = {"kind": "deny", "schedule": "* * * * *", "duration": "1h", "applications": ["*"], "manualSync": True}
FLAGS = "web/staging/flags.yaml"
FIELDS = (
    ["*", "0", "*/20", "5/25", "10-40/15"],
    ["*", "*/2", "8-17", "22", "0,6,12,18", "3/4"],
    ["*", "*", "*", "?", "*/2", "1-15", "16-31"],
    ["*", "*", "*", "jan-jun", "JUL-DEC", "*/2"],
    ["*", "*", "?", "MON-FRI", "0,6", "*/2", "4"],
)


@pytest.fixture
def set_windows(kubectl, namespace):
    def put(*windows):
        spec = {"sourceRepos": ["*"], "destinations": [{"server": "*", "namespace": "*"}], "syncWindows": list(windows)}
        metadata = {"name": namespace, "namespace": "argocd"}
        create(
            kubectl, {"apiVersion": "argoproj.io/v1alpha1", "kind": "AppProject", "metadata": metadata, "spec": spec}
        )

    yield put
    kubectl("delete", "appproject", namespace, "-n", "argocd", "--wait=false")


def generated_window(random, prefix):
    window = {"kind": random.choice(["allow", "deny"]), "schedule": " ".join(map(random.choice, FIELDS))}
    window["duration"] = random.choice(["10m", "1h30m", "0.5h", "8h", "24h", "72h"])
    window["timeZone"] = random.choice(["", "UTC", "Asia/Kathmandu", "America/Los_Angeles", "Pacific/Auckland"])
    window |= {"manualSync": random.random() < 0.5, "andOperator": random.random() < 0.5}
    one, other = random.sample(range(30), 2)
    window["applications"] = random.choice([[f"{prefix}-{one}"], [f"*-{{{one},{other}}}"], [f"*-[12]{one % 10}"]])
    if window["andOperator"] and random.random() < 0.5:
        window["clusters"] = random.choice([["https://*"], ["elsewhere"]])
    return window | ({"namespaces": [f"ns-{other}", "ns-?x"]} if random.random() < 0.3 else {})


def test_generated_windows_are_read_as_argo_cd_reads_them(kubectl, live, namespace, set_windows):
    random = Random(os.environ.get("MERGEOPS_LAB_FIRST_SEED", 0))
    set_windows(*(generated_window(random, namespace) for _ in range(60)))
    apps = [application(f"{namespace}-{n}", "git://127.0.0.1/none", ".", f"ns-{n}") for n in range(30)]
    for each in apps:
        each["spec"]["project"] = namespace
        each["metadata"] |= {"annotations": SKIP_RECONCILE, "labels": {"run": namespace}}
    create(kubectl, *apps)

    def ours(windows):
        now = datetime.now(UTC)
        closed = sync_windows.blocking(windows, now)
        active = [each.spec["schedule"] for each in windows if each.is_active(now)]
        return [each.spec["schedule"] for each in windows], active, sync_windows.lets_manual_sync_pass(closed)

    argocd, verdicts = RealArgoCd(kubectl, namespace), set()
    try:
        for app in map(Application, apps):
            windows = sync_windows.windows_of(app, live.reader)
            # A window may open or close while Argo CD is asked.
            before, said, after = ours(windows), argocd.sync_windows(app.name), ours(windows)
            listed = ([each["schedule"] for each in said.get(key, ())] for key in ("assignedWindows", "activeWindows"))
            assert (*listed, said["canSync"]) in (before, after), windows
            verdicts.add(said["canSync"])
    finally:
        argocd.close()
    assert verdicts == {True, False}


def test_a_freeze_holds_a_merge_and_lets_only_what_said_so_pass(
    cli, checkout, kubectl, namespace, serve_git, set_windows, monkeypatch
):
    monkeypatch.setenv("MERGEOPS_SETTLE_SECONDS", "0")
    where = ("--repo", checkout.path, "--json")

    def plan(request):
        planned = cli("plan", request, *where).json
        assert planned["branch"], planned
        checkout.git("merge", planned["branch"])
        return planned

    def apply(planned):
        receipt = cli("apply", planned["id"], "--timeout", "45", *where).json
        return receipt["status"], kubectl("get", "cm", "flags", "-n", namespace, "-o", "jsonpath={.data.colour}")

    def read():
        return Application(json.loads(kubectl("get", "application", namespace, "-n", "argocd", "-o", "json")))

    flags = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "flags"}, "data": {"colour": "red"}}
    app = application(namespace, serve_git(checkout.path), "web/staging", namespace)
    app["spec"] |= {"project": namespace, "syncPolicy": {"retry": {"limit": 2, "refresh": True}}}
    checkout.commit({FLAGS: yaml.safe_dump(flags), "argocd/web.yaml": yaml.safe_dump(app)})
    set_windows(FREEZE | {"kind": "allow"})
    create(kubectl, app)
    first = plan(f"sync {namespace}")
    assert "allow a sync now" in first["warnings"][0]
    assert apply(first) == ("ok", "red")
    assert {key: each for key, each in read().operation.request["retry"].items() if each} == {"limit": 2}

    set_windows(FREEZE)
    change = plan(f"set data.colour=blue in {FLAGS}")
    assert "held back" in change["warnings"][0] and change["risk"]["level"] != "high"
    assert apply(change) == ("pending", "red")
    with monkeypatch.context() as patch:
        # As with a global project that mergeops may not read.
        patch.setattr(sync_windows, "windows_of", lambda *_: [])
        patch.setattr("mergeops.integrations.argocd.actions.base.ANSWER_SECONDS", 45)
        assert apply(change) == ("pending", "red")
    eventually(lambda: not read().operation)

    for request, colour in ((f"sync {namespace}", "blue"), (f"revert {checkout.head}", "red")):
        passing = plan(request)
        assert passing["risk"]["level"] == "high" and "passes a freeze" in " ".join(passing["risk"]["reasons"])
        assert apply(passing) == ("ok", colour)
