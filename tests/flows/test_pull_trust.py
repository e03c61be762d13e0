"""Which reviews read a cluster. The sample route's Middleware is in no file, so only the cluster can tell of it."""

import json

import pytest
import yaml

from mergeops.core.clusters import Binding
from mergeops.kube.api import ClusterUnreachableError
from mergeops.kube.live import OptionalReaders
from tests.fakes.kubernetes import FakeKubernetes, manifest

CONFIG = ".github/mergeops.yaml"
ABSENT = "which does not exist in shop."


def route(middleware, folder="routes"):
    rule = {"match": "Host(`a.example`)", "kind": "Rule", "services": [{"name": "web", "port": 80}]}
    spec = {"routes": [rule | ({"middlewares": [{"name": middleware}]} if middleware else {})]}
    head = {"apiVersion": "traefik.io/v1alpha1", "kind": "IngressRoute"}
    return {f"{folder}/route.yaml": yaml.dump(head | {"metadata": {"name": "web", "namespace": "shop"}, "spec": spec})}


@pytest.fixture
def repo(github):
    repo = github.add_repo("acme/infra", route(None))
    repo.roles |= {"maintainer": "write", "visitor": "read"}
    return repo


@pytest.fixture
def cluster():
    with FakeKubernetes() as fake:
        fake.add(manifest("Service", "web", "shop", spec={"ports": [{"port": 80}]}))
        metadata = {"name": "new", "namespace": "shop"}
        fake.add({"apiVersion": "traefik.io/v1alpha1", "kind": "Middleware", "metadata": metadata, "spec": {}})
        yield fake


@pytest.fixture
def bind(cluster, monkeypatch, tmp_path):
    def bound(**binding):
        monkeypatch.setenv("MERGEOPS_CLUSTERS", json.dumps({"prod": cluster.cluster(tmp_path).model_dump(mode="json")}))
        binding = {"clusters": ["prod"], "namespaces": ["shop"]} | binding
        monkeypatch.setenv("MERGEOPS_BINDINGS", json.dumps({"acme/infra": binding}))

    bound()
    return bound


def verdict(repo):
    return [run["conclusion"] for run in repo.check_runs if run["name"] == "mergeops/review"][-1]


def opened(bot, repo, files, author="maintainer", **how):
    pull = repo.open_pull(author, "Reroute", files, **how)
    bot.deliver(pull.opened)
    return pull


def test_the_cluster_settles_a_reference_that_git_cannot(bot, repo, bind):
    assert opened(bot, repo, route("new")).replies[0].startswith("**No findings")
    assert verdict(repo) == "success"
    assert ABSENT in opened(bot, repo, route("typo")).replies[0]
    assert verdict(repo) == "failure"


@pytest.mark.parametrize(
    ("author", "fork", "config"),
    [
        ("maintainer", True, "{}"),
        ("visitor", False, "{}"),
        ("maintainer", False, "access: {deny: [maintainer]}"),
        ("maintainer", False, "access: {deny: [maintainer], typo: 1}"),
    ],
)
def test_a_fork_or_an_author_who_may_not_ask_reads_nothing(bot, repo, bind, cluster, author, fork, config):
    repo.roles["owner"] = "admin"
    repo.push({CONFIG: config})
    pull = opened(bot, repo, route("typo"), author, fork=fork)
    bot.deliver(pull.comment("owner", "/mergeops review"))
    bot.deliver(pull.enqueue("owner"))
    assert ABSENT not in pull.replies[0]
    assert cluster.requests == []


def test_a_public_repository_reads_only_if_its_binding_allows(bot, repo, bind, cluster):
    repo.private = False
    opened(bot, repo, route("typo"))
    assert cluster.requests == []
    bind(live_data_in_public=True)
    assert ABSENT in opened(bot, repo, route("other")).replies[0]


def test_nothing_outside_the_binding_is_read(bot, repo, bind, cluster):
    bind(namespaces=["other"])
    assert ABSENT not in opened(bot, repo, route("typo")).replies[0]
    assert not [path for path, _ in cluster.requests if "/shop/" in path]


@pytest.mark.parametrize("environments", ["{staging: {cluster: elsewhere}}", "{production: {cluster: prod}}"])
def test_the_only_cluster_is_not_read_for_a_target_that_may_be_in_another(bot, repo, bind, cluster, environments):
    repo.push(route(None, "web/staging") | route(None, "web/production") | {CONFIG: f"environments: {environments}"})
    assert ABSENT not in opened(bot, repo, route("typo", "web/staging")).replies[0]
    assert cluster.requests == []


def test_a_merge_queue_agrees_with_the_review(bot, repo, bind):
    bot.deliver(opened(bot, repo, route("typo")).enqueue("maintainer"))
    summaries = [run["output"]["summary"] for run in repo.check_runs if run["name"] == "mergeops/review"]
    assert [ABSENT in each for each in summaries] == [True, True]


def test_a_cluster_that_is_down_is_asked_once_and_changes_nothing(bot, repo, bind, cluster, monkeypatch):
    cluster.is_down = True
    pull = opened(bot, repo, route("typo"))
    (with_cluster,) = pull.replies
    assert len(cluster.requests) == 1
    monkeypatch.delenv("MERGEOPS_BINDINGS")
    bot.deliver(pull.comment("maintainer", "/mergeops review"))
    assert pull.replies == [with_cluster]


def test_a_cluster_that_stops_answering_is_not_waited_for_again(tmp_path):
    with FakeKubernetes() as fake:
        readers = OptionalReaders({"prod": fake.cluster(tmp_path)}, Binding(clusters=["prod"], namespaces=["shop"]))
        reader = readers.reader("prod")
    with pytest.raises(ClusterUnreachableError, match="the connection failed"):
        reader.get_named("Service", "web", "shop")
    with pytest.raises(ClusterUnreachableError, match="an earlier connection failed"):
        reader.get_named("Service", "web", "shop")
    assert readers.reader("prod") is None


def test_the_command_line_reads_only_the_context_that_it_is_given(cli, checkout, cluster, monkeypatch, tmp_path):
    monkeypatch.setenv("KUBECONFIG", str(cluster.cluster(tmp_path).reader.kubeconfig))
    base = checkout.commit(route(None))
    checkout.commit(route("typo"))
    review = ("review", "--repo", checkout.path, "--base", base)
    assert (ABSENT in cli(*review).out, cluster.requests) == (False, [])
    assert ABSENT in cli(*review, "--context", "fake").out
    assert "no context fkae" in cli(*review, "--context", "fkae").err
    cluster.is_down = True
    assert "The context fake is out of reach" in cli(*review, "--context", "fake").err
