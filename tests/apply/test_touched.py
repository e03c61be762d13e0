"""Which checks follow from the objects that a change touches. The lab's tests show what those checks find."""

import pytest

from mergeops.apply.clusters import Clusters
from mergeops.apply.touched import Touched, checks_by_kind, in_touches
from mergeops.contracts.health import live_ref
from mergeops.integrations.kubernetes.actions.nodes import Drain, PlannedPod
from mergeops.secrets.redactor import Redactor
from tests.fakes.kubernetes import FakeKubernetes
from tests.integrations.traefik.edge import route, service


def in_shop(body, owner=None):
    metadata = body["metadata"] | {"namespace": "shop", "uid": body["kind"]}
    if owner:
        link = {"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": owner["metadata"]["name"]}
        metadata["ownerReferences"] = [link | {"uid": owner["kind"], "controller": True}]
    return body | {"metadata": metadata}


def thing(api_version, kind, name, owner=None, **fields):
    return in_shop({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **fields}, owner)


def deployment(name, **container):
    template = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [{"name": "app", **container}]}}
    return thing("apps/v1", "Deployment", name, spec={"template": template})


WEB = deployment("web", envFrom=[{"configMapRef": {"name": "flags"}}])
REPLICA_SET = thing("apps/v1", "ReplicaSet", "web-1", WEB)
FLAGS, ROUTE = thing("v1", "ConfigMap", "flags", data={"a": "1"}), in_shop(route())
BLUE_AND_GREEN = thing(
    "traefik.io/v1alpha1",
    "IngressRoute",
    "split",
    spec={
        "routes": [
            {
                "match": "Path(`/`)",
                "services": [{"name": "api", "namespace": each, "port": 80} for each in ("blue", "green")],
            }
        ]
    },
)


@pytest.fixture(scope="module")
def clusters(tmp_path_factory):
    with FakeKubernetes() as api:
        api.add(
            WEB,
            REPLICA_SET,
            FLAGS,
            ROUTE,
            BLUE_AND_GREEN,
            deployment("other"),
            *(in_shop(service(each)) for each in ("web", "other")),
        )
        yield Clusters({"staging": api.cluster(tmp_path_factory.mktemp("cluster"))})


def checked(clusters, *touched):
    return {f"{each.type} {each.object}" for each in checks_by_kind(touched, clusters).checks}


@pytest.mark.parametrize(
    ("body", "checks"),
    [
        (WEB, {"ready web", "serves web", "backend web"}),
        (FLAGS, {"ready web", "need web", "serves web", "backend web"}),
        (ROUTE, {"traefik.loaded web", "backend web"}),
    ],
    ids=["workload", "config", "route"],
)
def test_an_object_brings_the_checks_of_what_depends_on_it(clusters, body, checks):
    assert checked(clusters, Touched(cluster=None, ref=live_ref(body))) == checks


def test_backends_of_one_name_are_each_checked(clusters):
    checks = checks_by_kind([Touched(cluster=None, ref=live_ref(BLUE_AND_GREEN))], clusters).checks
    assert [each.service.namespace for each in checks if each.type == "backend"] == ["blue", "green"]


def test_what_a_deployer_holds_is_checked_only_if_it_changed(clusters):
    held = Touched(cluster=None, ref=live_ref(FLAGS), only_if_changed=True)
    assert checked(clusters, held.having_been(FLAGS, Redactor())) == set()
    assert "need web" in checked(clusters, held.having_been(FLAGS | {"data": {}}, Redactor()))


def test_a_drain_is_verified_by_the_workloads_of_its_pods(clusters):
    evicted = thing("v1", "Pod", "web-1-a", REPLICA_SET, spec={"containers": []})
    touches = Drain(node="worker", pods=[PlannedPod.of(evicted)]).touches(None, None)
    (pod,) = (each for each in in_touches(touches, None) if each.ref.kind == "Pod")

    assert checked(clusters, pod.having_been(evicted, Redactor())) == {"ready web"}
