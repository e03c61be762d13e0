"""Objects against the built-in schemas. The lab's `test_validity` has the real API server confirm these rules."""

from random import Random

import pytest

from mergeops.apps.render.rendered import is_object
from tests.integrations.kubernetes.rules.validation.judging import GONE, VALID_OBJECTS, changed, violations_of
from tests.integrations.kubernetes.rules.validation.mutations import Mutator
from tests.samples import manifest


def only(body, minor=None):
    (violation,) = violations_of(body, minor)
    assert (violation.severity, violation.in_plan) == ("high", "failure")
    return violation


@pytest.mark.parametrize("minor", [None, 31, 34, 37])
def test_valid_objects_draw_nothing(minor):
    assert [each.message for body in VALID_OBJECTS for each in violations_of(body, minor)] == []


@pytest.mark.parametrize(
    ("changes", "said", "fix"),
    [
        ({"spec.replicas": "three"}, "`spec.replicas` is `three`, but must be a whole number.", None),
        ({"spec.replicas": "3"}, "Remove the quotes.", None),
        ({"spec.replicas": 2**31}, "must be a smaller number", None),
        ({"web.env.0.value": 8080}, "`containers[name=web].env[name=MODE].value` must be text", '"8080"'),
        ({"metadata.labels.tier": True}, "YAML reads it as true or false. Put it in quotes.", '"true"'),
        ({"metadata.labels.tier": 1.1}, "YAML reads it as a number", None),
        ({"web.ports": {"containerPort": 80}}, "must be a list, not keys and values", None),
    ],
)
def test_wrong_types(changes, said, fix):
    violation = only(changed("Deployment", changes))
    assert (violation.rule, violation.fix) == ("invalid/type", fix)
    assert said in violation.message


@pytest.mark.parametrize(
    ("changes", "hint", "fixed_key"),
    [
        ({"web.readinessProbe": GONE, "web.readynessProbe": {}}, "Did you mean `readinessProbe`?", "readinessProbe"),
        ({"web.working_dir": "/"}, "Did you mean `workingDir`?", "workingDir"),
        ({"web.image": GONE, "web.imag": "a:1"}, "Did you mean `image`?", "image"),
        ({"web.imag": "a:1"}, "Did you mean `image`?", None),
        ({"web.runAsUser": 1}, "It belongs under `securityContext`.", None),
        ({"pod.workingDir": "/"}, "It belongs under `containers`.", None),
        ({"web.nodeSelector": {}}, "It belongs under `template.spec`.", None),
        ({"paused": True}, "It belongs under `spec`.", None),
        ({"spec.colour": "red"}, "known field. kubectl and a server-side apply reject Deployment/shop; Helm", None),
    ],
)
def test_unknown_fields(changes, hint, fixed_key):
    violation = only(changed("Deployment", changes))
    assert (violation.rule, violation.fixed_key) == ("invalid/unknown-field", fixed_key)
    assert hint in violation.message


def test_a_newer_field_is_unknown_only_to_an_older_version():
    body = changed("Service", {"spec.trafficDistribution": "PreferClose"})
    assert "is not a field in Kubernetes 1.28. It came with 1.30." in only(body, 28).message
    assert violations_of(body, 30) == violations_of(body) == []


def test_a_version_with_no_schemas_may_have_any_new_field():
    notes = []
    assert violations_of(changed("Service", {"spec.colour": "red"}), 99, note=lambda *each: notes.append(each)) == []
    assert [item for _, item in notes] == ["1.99"]
    assert only(changed("Service", {"spec.selectr": {}}), 99).rule == "invalid/unknown-field"


@pytest.mark.parametrize(
    "changes",
    [
        {"metadata.creationTimestamp": None, "web.args": None, "web.resources": None, "spec.strategy": None},
        {"web.resources.limits.cpu": 0.5, "web.resources.limits.memory": 1e9, "spec.replicas": 3.0},
        {"status": {"anything": 1}, "sops": {"version": "3.9"}},
        {"spec.replicas": "${REPLICAS}", "metadata.name": "shop-${SITE}", "web.resources.limits.memory": "$MEMORY"},
        {"pod.volumes": "${VOLUMES}"},
        {"pod.volumes.0.name": "{{ .name }}", "spec.selector.matchLabels.app": "ENC[AES256_GCM,data:aa]"},
        {"spec.template.metadata.labels.app": "<path:kv/shop#app>", "metadata.labels.tier": "<generated>"},
        {"metadata.annotations": {"avp.kubernetes.io/path": "kv/shop"}, "spec.replicas": "<replicas>"},
        {"metadata.annotations": {"config.kubernetes.io/local-config": "true"}, "spec": 1},
        {"metadata.annotations": {"kustomize.toolkit.fluxcd.io/ssa": "Merge"}, "spec": {"replicas": 2}},
        {"metadata.name": GONE, "metadata.generateName": "shop-"},
    ],
)
def test_what_appliers_accept_or_fill_in(changes):
    assert violations_of(changed("Deployment", changes)) == []


def test_a_missing_field_counts_only_in_a_whole_object():
    body = changed("Deployment", {"spec.selector": GONE})
    assert only(body).message == "`spec.selector` is required. The API server rejects Deployment/shop."
    assert violations_of(body, may_be_partial=True) == []


@pytest.mark.parametrize(
    "fields", [{"data": {"key": "hunter2!"}}, {"stringData": {"key": 271828}}, {"data": "hunter2"}]
)
def test_a_secrets_value_is_never_shown(fields):
    violation = only(manifest("Secret", "db", **fields))
    assert "hunter2" not in repr(violation) and "271828" not in repr(violation)


def test_the_subject_survives_a_reorder():
    body = changed("Deployment", {"web.ports.0.containerPort": 70000, "web.args": ["a", 1]})
    before = {each.subject for each in violations_of(body)}
    containers = body["spec"]["template"]["spec"]["containers"]
    containers[0]["args"].reverse()
    containers.reverse()
    assert before == {each.subject for each in violations_of(body)} != set()


def test_a_rollouts_pods_are_judged_with_no_crd():
    rollout = changed("Deployment", {"kind": "Rollout", "apiVersion": "argoproj.io/v1alpha1", "pod.volumes.1": GONE})
    violation = only(rollout)
    assert violation.rule == "pods/invalid-template"
    assert violation.message.endswith("must name one of the pod's volumes. Rollout/shop gets no new pods.")


def test_no_pile_of_mistakes_makes_a_rule_raise():
    random, mutator, rejected = Random(1), Mutator(VALID_OBJECTS, 1), 0
    for body in VALID_OBJECTS * 8:
        for _ in range(3):
            body, _ = mutator.mutated(body)
        found = violations_of(body, random.choice([None, 34])) if is_object(body) else []
        assert all(each.message.endswith((".", "?")) for each in found)
        rejected += bool(found)
    assert rejected > 4 * len(VALID_OBJECTS)
