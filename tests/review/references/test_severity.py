"""How serious a reference is that does not resolve, and when it refuses a plan."""

from datetime import timedelta

import pytest

from mergeops.core.clusters import Binding
from mergeops.plans.build import build_plan
from mergeops.plans.ops import parse_action
from tests.fakes.kubernetes import FakeKubernetes
from tests.planning import NOW, scope_of
from tests.review.references.objects import service, severities, thing, using_secret, violations, workload
from tests.samples import dump

LOGIN = thing("Secret", "login", "stringData: {password: hunter2-in-git}")
APP = "apps/web/staging/app.yaml"


def outcome(before, after):
    (found,) = violations(before, after)
    return found.severity, found.in_plan


def test_a_new_reference_that_only_git_lacks_is_low_and_refuses_nothing():
    assert outcome([workload()], [using_secret()]) == ("low", "warning")


def test_what_another_object_already_used_is_taken_to_be_made_by_hand():
    assert violations([using_secret()], [using_secret(), using_secret(name="login", kind="StatefulSet")]) == []


def test_a_changed_reference_is_high_but_may_be_to_something_made_by_hand():
    assert outcome([LOGIN, using_secret()], [LOGIN, using_secret("other")]) == ("high", "risk")


def test_a_removed_object_and_a_missing_key_are_certain():
    assert outcome([LOGIN, using_secret()], [using_secret()]) == ("high", "failure")
    assert outcome([LOGIN, workload()], [LOGIN, using_secret(key="token")]) == ("high", "failure")


def test_a_slip_gets_the_nearest_name_as_its_fix_and_no_value():
    (found,) = violations([LOGIN, using_secret()], [LOGIN, using_secret(key="pasword")])
    assert found.fix == "password"
    assert found.message == (
        "Deployment/web uses the key `pasword`, which Secret/login does not have. "
        "New pods will not start. The nearest is `password`."
    )


@pytest.mark.parametrize(("name", "severity"), [("db-user", "low"), ("other", "medium"), ("logni", "high")])
def test_an_unknown_operator_may_create_it_unless_it_looks_mistyped(name, severity):
    beside = [LOGIN, thing("Widget", "db")]
    assert severities([*beside, using_secret()], [*beside, using_secret(name)]) == [severity]


def test_a_name_that_leaves_the_custom_object_that_made_it():
    user = thing("Widget", "kafka-user")
    assert severities([user, using_secret("kafka-user")], [user, using_secret("kafka-user-tls")]) == ["low"]


def test_an_object_may_pass_to_a_controller():
    before = [LOGIN, using_secret()]
    assert violations(before, [thing("ExternalSecret", "login", "spec: {dataFrom: [{}]}"), using_secret()]) == []
    assert violations(before, [thing("Widget", "a", "spec: {writes: login}"), using_secret()]) == []


def test_what_only_served_a_removed_workload_is_a_leftover():
    budget = thing("PodDisruptionBudget", "web", "spec: {selector: {matchLabels: {app: web}}}")
    assert outcome([budget, workload()], [budget]) == ("low", "warning")


def test_a_numbered_port_counts_only_where_a_match_is_broken():
    def objects(declared, target):
        return [workload(f"ports: [{declared}]"), service(f"{{port: 80, targetPort: {target}}}", "app: web")]

    port = "{containerPort: 8080}"
    assert outcome(objects(port, 8080), objects(port, 8081)) == ("high", "risk")
    assert outcome(objects(port, 8080), objects("{containerPort: 9090}", 8080)) == ("high", "risk")
    assert violations([], objects(port, 8081)) == []
    assert violations(objects(port, 8081), objects(port, 8082)) == []
    assert violations(objects(port, 8080), objects("", 8080)) == []


def test_a_hash_that_kustomize_adds_may_change_but_must_be_in_the_reference_too():
    def objects(generated, used):
        return [thing("Secret", generated, "stringData: {password: a}"), using_secret(used)]

    old, new = "login-7b2c4d5f6g", "login-8h9k2m4t5b"
    assert violations(objects(old, old), objects(new, new)) == []
    (found,) = violations(objects("login", "login"), objects(new, "login"))
    assert (found.severity, "Kustomize adds a hash" in found.message) == ("high", True)


def test_objects_that_wait_for_each_other_are_a_failure():
    def waiting(name, *others):
        return thing("Kustomization", name, f"spec: {{dependsOn: {[{'name': each} for each in others]}}}")

    chain = [waiting("a", "b"), waiting("b", "c")]
    (found,) = violations([*chain, waiting("c")], [*chain, waiting("c", "a")])
    assert (found.rule, found.in_plan) == ("reference/cycle", "failure")
    assert "c waits for a, which waits for b, which waits for c." in found.message


@pytest.mark.parametrize(
    ("name", "key", "refusal"),
    [
        ("by-hand", "token", None),
        ("by-hand", "other", "the key `other`, which Secret/by-hand does not have"),
        ("absent", "token", "Secret/absent, which does not exist in shop."),
    ],
)
def test_what_git_lacks_is_looked_for_in_the_cluster(catalog_of, tmp_path, name, key, refusal):
    action = parse_action({"op": "file.write", "path": APP, "content": dump(using_secret(name, key))})
    with FakeKubernetes() as api:
        api.add(thing("Secret", "by-hand", "data: {token: bGl2ZS12YWx1ZQ==}"))
        scope = scope_of("staging", api.cluster(tmp_path), Binding(clusters=["staging"], namespaces=["shop"]))
        plan = build_plan("p", "Do it", [action], catalog_of({APP: dump(workload())}), scope, NOW, timedelta(1)).plan
    assert plan.risk.denied == bool(refusal)
    assert refusal in " ".join(plan.risk.reasons) if refusal else not any("Secret/" in each for each in plan.warnings)
    assert "bGl2ZS12YWx1ZQ" not in plan.model_dump_json()


def test_a_stateful_sets_service_must_be_headless():
    pods = workload(kind="StatefulSet", spec="serviceName: web")
    assert violations([], [pods, thing("Service", "web", "spec: {clusterIP: None}")]) == []
    (found,) = violations([], [pods, service()])
    assert (found.severity, "is not headless" in found.message) == ("low", True)


def test_a_deployment_config_creates_nothing_but_its_pods():
    assert outcome([], [workload(pod="serviceAccountName: absent", kind="DeploymentConfig")]) == ("low", "warning")


@pytest.mark.parametrize(
    ("existing", "referrer", "hint"),
    [
        (
            thing("HelmRepository", "charts"),
            thing(
                "HelmRelease", "web", "spec: {chartRef: {kind: HelmRepository, name: charts, namespace: flux-system}}"
            ),
            "There is a HelmRepository of that name in shop.",
        ),
        (
            thing("ClusterSecretStore", "vault", namespace=None),
            thing("ExternalSecret", "login", "spec: {secretStoreRef: {name: vault}}"),
            "There is a ClusterSecretStore of that name.",
        ),
        (
            thing("ConfigMap", "db-values-b4gcff798c"),
            thing("HelmRelease", "db", "spec: {valuesFrom: [{name: db-values}]}"),
            "Kustomize adds a hash to that name, and does not rewrite it here.",
        ),
    ],
)
def test_a_new_reference_that_narrowly_misses_an_object_says_so(existing, referrer, hint):
    beside = [existing, thing("Widget", "db")] if "hash" in hint else [existing, thing("Widget", "operator")]
    (found,) = violations(beside, [*beside, referrer])
    assert found.severity == "low"
    assert found.message.endswith(hint)
