"""Each op of Argo Rollouts on the real API server, with real pods, under a fake controller."""

from functools import partial

import pytest

from mergeops.apply.execute import execute, preflight
from mergeops.core.clusters import Cluster, Endpoint, Identity
from mergeops.integrations.rollouts.client import API_VERSION, HASH_LABEL, Rollout, rollout_ref
from mergeops.kube.cluster import Ref
from mergeops.kube.writer import Writer
from mergeops.plans.ops import parse_action
from tests.fakes.rollouts import FakeRollouts
from tests.harness import eventually
from tests.integrations.rollouts.progressive import (
    GATE,
    analysis,
    canary,
    in_git,
    live_op,
    rollout,
    template,
    weight,
)
from tests.integrations.traefik.edge import repository, route, service
from tests.lab.cluster_fixtures import IMAGE, SERVING, deployment, lab_state
from tests.lab.crds import install_kind
from tests.lab.story import CHART
from tests.samples import manifest

OPERATOR = "app-operator"
TRAEFIK = "traefik.io/v1alpha1"
NEW_REVISION = {"spec": {"template": deployment(tag="2", script=SERVING)["spec"]["template"]}}


@pytest.fixture(scope="module")
def lab_cluster(lab_cluster, kubectl):
    install_kind(kubectl, API_VERSION, "Rollout", "rollouts", has_status=True)
    for kind in ("AnalysisTemplate", "AnalysisRun"):
        install_kind(kubectl, API_VERSION, kind, f"{kind.lower()}s")
    for kind in ("IngressRoute", "TraefikService"):
        install_kind(kubectl, TRAEFIK, kind, f"{kind.lower()}s")
    return lab_cluster.model_copy(update={"traefik": Endpoint(url="http://127.0.0.1:8001")})


class Web(FakeRollouts):
    def put(self, *objects):
        for each in objects:
            ref = Ref(each["apiVersion"], each["kind"], each["metadata"]["name"], self.namespace)
            self.admin.apply(ref, each, dry_run=False)

    def spec(self, api_version, kind, name="web"):
        return self.admin.get(Ref(api_version, kind, name, self.namespace))["spec"]

    def now(self):
        return Rollout(self.admin.get(rollout_ref("web", self.namespace)))

    def op(self, name, **fields):
        return live_op(name, namespace=self.namespace, **({"hold_seconds": 0} if name == "promote" else {}) | fields)

    def deploy(self, desk, body, *objects):
        desk.repo.push(dict.fromkeys(CHART) | repository(body, *objects, namespace=self.namespace, services=["web"]))
        self.put(body, service("web"), *objects)


@pytest.fixture
def web(namespace):
    admin = Identity(kubeconfig=lab_state() / "admin.kubeconfig")
    with Web(Writer("lab", Cluster(reader=admin, applier=admin)), namespace) as controller:
        yield controller


def test_a_deployment_becomes_a_canary_that_is_promoted_aborted_and_retried(desk, web):
    carry_out, read = partial(desk.carry_out, OPERATOR), partial(desk.read, OPERATOR)

    def split():
        return [each["weight"] for each in web.spec(TRAEFIK, "TraefikService", "web-rollout")["weighted"]["services"]]

    web.deploy(desk, deployment(script=SERVING), route(match=f"Host(`{web.namespace}.example.com`)"))
    carry_out(in_git("migrate"), template(), canary(10, 50, analysis="errors", traefik=True))
    assert web.now().phase == "Healthy" and web.spec("apps/v1", "Deployment")["replicas"] == 1

    receipt = carry_out(in_git("migrate", finish=True), {"op": "image.set", "app": "web", "image": "2"})
    assert web.spec("apps/v1", "Deployment")["replicas"] == 0 and split() == [90, 10]
    assert "runs its pods" in receipt and "step 3 of 6, 10%" in receipt
    status = read("rollouts_status", rollout="web")
    for fact in ("waits to be promoted", "router: 10%", "3 | pause until promoted | current", f"new | 1/1 | {IMAGE}:2"):
        assert fact in status

    carry_out(web.op("promote", to_weight=50), web.op("pause"))
    assert split() == [50, 50] and web.now().is_held

    carry_out(web.op("abort"))
    assert split() == [100, 0]
    carry_out(web.op("retry"))
    assert split() == [90, 10]

    carry_out(web.op("promote", full=True), request="Promote web fully.")
    assert web.now().phase == "Healthy" and web.spec("v1", "Service")["selector"][HASH_LABEL] == web.now().pod_hash


def test_blue_green_switches_only_when_promoted(desk, web):
    body = deployment(script=SERVING)
    del body["spec"]["replicas"]
    web.deploy(desk, body)
    desk.carry_out(OPERATOR, in_git("migrate"), in_git("blue_green"))
    assert web.spec("apps/v1", "Deployment")["replicas"] == 0

    web.admin.patch(Ref("apps/v1", "Deployment", "web", web.namespace), NEW_REVISION, dry_run=False)
    eventually(lambda: web.now().is_at_planned_pause)
    active, preview = (web.spec("v1", "Service", each)["selector"][HASH_LABEL] for each in ("web", "web-preview"))
    assert (active, preview) == (web.now().stable_hash, web.now().pod_hash) and active != preview

    desk.carry_out(OPERATOR, web.op("promote"), request="Take web to 100%.")
    assert web.spec("v1", "Service")["selector"][HASH_LABEL] == preview


def test_a_promotion_stops_at_the_first_bad_step_and_is_safe_to_repeat(live, web):
    steps = (weight(10), GATE, weight(20), analysis(), GATE, weight(30), GATE, weight(50), GATE)
    metric = {"name": "errors", "provider": {"prometheus": {"query": "up"}}}
    web.put(manifest("AnalysisTemplate", "errors", API_VERSION, spec={"metrics": [metric]}))
    web.put(rollout(*steps, spec=deployment()["spec"]))
    eventually(lambda: web.now().phase == "Healthy")
    web.put(rollout(*steps, spec=deployment(tag="2")["spec"]))
    eventually(lambda: web.now().is_at_planned_pause)

    def planned(name, **fields):
        return live.plan(parse_action(web.op(name, cluster="lab", **fields)))

    web.outcome = "Inconclusive"
    stale, stale_run = planned("promote")
    action, run = planned("promote", to_weight=50)
    (result,) = execute([action], live.clusters, run, live.effects)
    assert result.status == "failed" and "20%. The analysis" in result.detail and "Inconclusive" in result.detail
    assert "no longer as it was" in preflight([stale], live.clusters, stale_run, live.effects)[0].detail

    for position in ("step 5 of 9, 20%", "step 7 of 9, 30%"):
        live.lose_result(*planned("promote"))
        assert web.now().position == position and web.now().is_at_planned_pause

    abort, run = planned("abort")
    web.put(rollout(*steps, spec=deployment(tag="missing")["spec"]))
    eventually(lambda: web.now().pod_hash != abort.pod_hash)
    assert "another revision" in preflight([abort], live.clusters, run, live.effects)[0].detail
    status, (check,) = live.verify(action.checks(run.catalog), run)
    assert status == "failed" and "cannot pull its image" in check.detail
