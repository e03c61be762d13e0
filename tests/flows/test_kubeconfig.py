import json

import pytest

from mergeops.core.clusters import Cluster
from mergeops.flows.kubeconfig import callers_cluster
from tests.fakes.alertmanager import FakeAlertmanager
from tests.samples import example

SILENCE = "- {op: alertmanager.silence, matchers: {namespace: shop, service: api}, duration: 2h}"


def kubeconfig(path, **servers):
    contexts = [{"name": name, "context": {"cluster": name}} for name in servers]
    clusters = [{"name": name, "cluster": {"server": server}} for name, server in servers.items()]
    path.write_text(json.dumps({"current-context": next(iter(servers)), "contexts": contexts, "clusters": clusters}))
    return str(path)


@pytest.mark.parametrize(
    ("context", "entry"),
    [("staging", "staging"), ("eks", "prod"), ("mine", "edge"), ("other", None), (None, "staging")],
)
def test_addresses_come_only_from_the_entry_for_that_cluster(tmp_path, monkeypatch, context, entry):
    own = kubeconfig(tmp_path / "own", staging="https://a", eks="https://b", mine="https://c/", other="https://d")
    monkeypatch.setenv("KUBECONFIG", own)
    readers = {
        "staging": {"kubeconfig": tmp_path / "absent"},
        "prod": {"context": "eks"},
        "edge": {"kubeconfig": kubeconfig(tmp_path / "servers", reader="https://c")},
    }
    configured = {name: Cluster(reader=each, loki={"url": name}) for name, each in readers.items()}
    ((name, cluster),) = callers_cluster(context, configured).items()
    assert (cluster.loki and cluster.loki.url) == entry
    assert (cluster.reader.kubeconfig, cluster.reader.context, cluster.applier) == (None, name, cluster.reader)


def test_a_silence_is_applied_from_the_command_line_or_said_not_to_be(cli, checkout, tmp_path, monkeypatch):
    checkout.commit(example())
    (tmp_path / "actions.yaml").write_text(SILENCE)
    where = ("--repo", checkout.path, "--context", "staging")
    said = cli("plan", "--actions", tmp_path / "actions.yaml", *where).out
    assert "cannot finish it" in said and "has no Alertmanager" in said and "then run" not in said

    with FakeAlertmanager() as alertmanager:
        clusters = {"staging": {"reader": {}, "alertmanager": {"url": alertmanager.url}}}
        monkeypatch.setenv("MERGEOPS_CLUSTERS", json.dumps(clusters))
        plan = cli("plan", "--actions", tmp_path / "actions.yaml", *where, "--json").json
        assert (plan["obstacles"], plan["dry_run"][0]["status"]) == ([], "ok")
        checkout.git("merge", plan["branch"])
        assert cli("apply", plan["id"], *where, "--json").json["status"] == "ok"
        assert len(alertmanager.silences) == 1
