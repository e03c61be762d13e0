"""Silences, test alerts and routing, against the real Alertmanager and amtool."""

import json
import subprocess
from contextlib import suppress
from random import Random

import httpx2
import pytest
import yaml

from mergeops.core.clusters import Endpoint
from mergeops.integrations.alertmanager.client import Alertmanager
from tests import alert_trees
from tests.fakes.monitoring import FakeMonitoring
from tests.fakes.server import Response
from tests.harness import eventually
from tests.lab.test_alerts import free_address, running

OPERATOR = "observability-operator"
LAB = "http://127.0.0.1:9093"
PROGRAM = "prometheus-alertmanager"
CONFIG_FILE = f"{PROGRAM}-config.yml"


def amtool(*arguments):
    return subprocess.run(["amtool", *arguments], capture_output=True, text=True, check=True).stdout.strip()


def use_alertmanager(url, monkeypatch, tmp_path):
    """The cluster has no applier, and its Kubernetes API cannot be reached."""
    endpoints = {"alertmanager": {"url": url}, "alertmanager_applier": {"url": url}}
    cluster = {"reader": {"kubeconfig": str(tmp_path / "absent")}, **endpoints}
    monkeypatch.setenv("MERGEOPS_CLUSTERS", json.dumps({"lab": cluster}))


@pytest.fixture
def own(tmp_path):
    """Gives an Alertmanager's address, and a function that loads a configuration into it."""
    address, nobody = free_address(), {"route": {"receiver": "none"}, "receivers": [{"name": "none"}]}

    def is_ready():
        with suppress(httpx2.HTTPError):
            return httpx2.get(f"http://{address}/-/ready").is_success

    def load(config):
        (tmp_path / CONFIG_FILE).write_text(yaml.safe_dump(config))
        httpx2.post(f"http://{address}/-/reload").raise_for_status()

    with running(PROGRAM, address, tmp_path, nobody, "--storage.path=am", "--cluster.listen-address="):
        eventually(is_ready)
        yield f"http://{address}", load


def test_a_merged_silence_mutes_a_real_alert_until_it_is_expired(desk, namespace, monkeypatch, tmp_path):
    use_alertmanager(LAB, monkeypatch, tmp_path)
    places = [(namespace, "warning"), (namespace, "critical"), (f"{namespace}-other", "warning")]
    labels = [{"alertname": "Slow", "service": "checkout", "namespace": n, "severity": s} for n, s in places]
    # With no end, they resolve by themselves in five minutes.
    httpx2.post(f"{LAB}/api/v2/alerts", json=[{"labels": each} for each in labels]).raise_for_status()

    def muted():
        found = httpx2.get(f"{LAB}/api/v2/alerts", params={"filter": f'namespace=~"{namespace}.*"'}).json()
        return [(each["labels"], each["status"]["silencedBy"]) for each in found if each["status"]["silencedBy"]]

    matchers = {"service": r"=~check\w+", "severity": "!=critical", "team": "!~db|web"}
    receipt = desk.carry_out(OPERATOR, {"op": "alertmanager.silence", "matchers": matchers, "duration": "10m"})
    assert "would now mute 1 alert" in desk.repo.pulls[-1].body
    assert "mutes 1 firing alert" in receipt
    ((alert, (silence,)),) = muted()
    assert alert == labels[0]
    assert f"{silence} | active" in desk.read(OPERATOR, "list_silences")
    desk.carry_out(OPERATOR, {"op": "alertmanager.expire_silence", "id": silence})
    assert muted() == []


def test_a_test_alert_arrives_at_its_receiver(desk, namespace, own, monkeypatch, tmp_path):
    url, load = own
    use_alertmanager(url, monkeypatch, tmp_path)
    with FakeMonitoring(Response(200)) as pager:
        route = {"receiver": "none", "group_wait": "0s", "routes": [{"match": {"team": "db"}, "receiver": "db"}]}
        receivers = [{"name": "none"}, {"name": "db", "webhook_configs": [{"url": f"{pager.url}/page"}]}]
        load({"route": route, "receivers": receivers})
        labels = {"namespace": namespace, "team": "db"}
        receipt = desk.carry_out(OPERATOR, {"op": "alertmanager.test_alert", "labels": labels})
        assert eventually(lambda: pager.requests)[0][0] == "/page"
    assert "pages real people" in desk.repo.pulls[-1].body
    assert "webhook" in receipt
    assert pager.url not in desk.repo.pulls[-1].body + receipt


def test_routing_agrees_with_amtool(own, tmp_path):
    (url, load), random, answers = own, Random(7), set()
    for _ in range(15):
        load(config := alert_trees.config(random))
        root = Alertmanager(Endpoint(url=url)).routing().root
        for labels in (alert_trees.labels(random) for _ in range(8)):
            pairs = (f"{name}={json.dumps(value)}" for name, value in labels.items())
            answer = amtool("config", "routes", "test", f"--config.file={tmp_path / CONFIG_FILE}", *pairs)
            assert ",".join(each.receiver for each in root.match(labels)) == answer, (config, labels)
            answers.add(answer)
    assert len(answers) > 20
