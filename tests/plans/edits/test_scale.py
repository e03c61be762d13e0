from textwrap import indent

import pytest

from mergeops.apps.render import sandbox
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.plans.edits import Scale
from tests.harness import EXAMPLE, files_in
from tests.plans.edits.layouts import (
    STAGING_OVERLAY,
    STAGING_VALUES,
    application,
    changed,
    chart,
    extended,
    helm_release,
    overlays,
    workload,
)

STAGING = Scale(app="api", environment="staging", replicas=5)
COUNTED = workload(replicas="{{ .Values.replicaCount }}")
AUTOSCALER = (
    "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata:\n  name: api\n"
    "spec:\n  minReplicas: 2\n  scaleTargetRef: {kind: Deployment, name: api}\n"
)


def test_the_likeliest_edit_takes_one_render_to_prove(edit, monkeypatch):
    runs, run = [], sandbox.run
    monkeypatch.setattr(sandbox, "run", lambda *arguments: runs.append(arguments) or run(*arguments))
    files = chart("port: 1\nreplicaCount: 1\n", COUNTED, staging="retries: 1\nreplicaCount: 1 # small\n")
    assert edit(files, STAGING) == (changed(files, STAGING_VALUES, "Count: 1", "Count: 5"), [])
    assert len(runs) == 2


def test_a_default_is_overridden_whatever_the_chart_calls_it(edit):
    files = chart("replicas: 2\nweb:\n  copies: 2\n", workload(replicas="{{ .Values.web.copies }}"))
    assert edit(files, STAGING) == (extended(files, STAGING_VALUES, "web:\n  copies: 5\n"), [])


def test_a_shared_values_file_is_left_alone(edit):
    files = chart("replicaCount: 1\n", COUNTED) | {"chart/values-common.yaml": "replicaCount: 2\n"}
    assert edit(files, STAGING)[0] == extended(files, STAGING_VALUES, "replicaCount: 5\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "helm:\n  valuesObject:\n    replicaCount: 5\n"),
        ("helm:\n  values: |\n    a: 1\n", "helm:\n  values: |\n    a: 1\n    replicaCount: 5\n"),
        ("helm:\n  valuesObject: {replicaCount: 2}\n", "helm:\n  valuesObject: {replicaCount: 5}\n"),
        (
            "helm:\n  parameters:\n  - {name: replicaCount, value: '2'}\n",
            "helm:\n  parameters:\n  - {name: replicaCount, value: '5'}\n",
        ),
    ],
)
def test_an_application_with_no_values_file(edit, before, after):
    files = chart("replicaCount: 1\n", COUNTED, staging=None, prod=None)
    files |= {f"argo/{each}.yaml": application(each, f"path: chart\n{before}") for each in ("staging", "prod")}
    assert edit(files, STAGING) == ({"argo/staging.yaml": application("staging", f"path: chart\n{after}")}, [])


@pytest.mark.parametrize("in_base", ["1", ""])
def test_a_base_is_overridden_in_the_overlay(edit, in_base):
    files = overlays(workload(replicas=in_base), staging="namePrefix: s-\n")
    assert edit(files, STAGING)[0] == extended(files, STAGING_OVERLAY, "replicas:\n- name: api\n  count: 5\n")


@pytest.mark.parametrize(
    "setting",
    [
        "replicas:\n- {name: api, count: 2}\n",
        "patches:\n- target: {kind: Deployment}\n  patch: |-\n    - {op: replace, path: /spec/replicas, value: 2}\n",
        "patches:\n- patch: |\n    apiVersion: apps/v1\n    kind: Deployment\n    metadata: {name: api}\n"
        "    spec:\n      replicas: 2\n",
    ],
)
def test_what_the_overlay_already_sets_is_edited(edit, setting):
    files = overlays(workload(replicas="2"), staging=setting)
    assert edit(files, STAGING)[0] == changed(files, STAGING_OVERLAY, ": 2", ": 5")


def test_two_applications_of_one_kustomization(edit):
    files = {"api/kustomization.yaml": "resources: [all.yaml]\n", "api/all.yaml": workload()}
    files |= {f"argo/{each}.yaml": application(each, "path: api\n") for each in ("staging", "prod")}
    override = "    kustomize:\n      replicas:\n        - name: api\n          count: 5\n"
    assert edit(files, STAGING)[0] == extended(files, "argo/staging.yaml", override)


def test_with_nowhere_to_override_it_names_who_else_would_change(edit):
    files = {"api/all.yaml": workload()}
    files |= {f"argo/{each}.yaml": application(each, "path: api\n") for each in ("staging", "prod")}
    with pytest.raises(InputError, match="would also change api in prod"):
        edit(files, STAGING)


def test_a_manifest_without_the_field(edit):
    files = {"api/all.yaml": workload(replicas="")}
    assert edit(files, Scale(app="api", replicas=0))[0] == {"api/all.yaml": workload(replicas="0")}
    assert edit(files, Scale(app="api", replicas=1)) == ({}, [])


def test_an_anchor_that_another_workload_uses(edit):
    templates = [workload(name, f"{{{{ .Values.{name}.replicas }}}}") for name in ("api", "worker")]
    files = chart("{}", *templates, staging="api:\n  replicas: &n 2\nworker:\n  replicas: *n\n")
    worker = Scale(app="api/worker", environment="staging", replicas=5)
    assert edit(files, worker) == (changed(files, STAGING_VALUES, "*n", "5"), [])
    assert edit(files, STAGING) == (
        changed(files, STAGING_VALUES, "&n 2", "&n 5"),
        ["This also changes the replica count of worker."],
    )


def test_several_workloads_get_a_question(edit):
    with pytest.raises(ChoiceNeededError) as raised:
        edit(overlays(workload("web"), workload("worker")), STAGING)
    assert raised.value.choices == ["api/web", "api/worker"]


def test_a_bystander_is_not_scaled_in_place_of_the_app(edit):
    with pytest.raises(InputError, match="api is a DaemonSet"):
        edit(overlays(workload("api", "", "DaemonSet"), workload("cache")), STAGING)


def test_an_autoscaler_is_warned_of(edit):
    files = {"api/all.yaml": workload(), "api/hpa.yaml": AUTOSCALER}
    edits, (warning,) = edit(files, Scale(app="api", replicas=5))
    assert edits == {"api/all.yaml": workload(replicas="5")}
    assert "`set spec.minReplicas=5 in api/hpa.yaml`" in warning


def test_a_chart_that_leaves_the_count_to_its_autoscaler(edit):
    with pytest.raises(InputError, match=r"`set autoscaling.minReplicas=5 in charts/checkout/values-production.yaml`"):
        edit(files_in(EXAMPLE), Scale(app="checkout", environment="production", replicas=5))


def test_a_count_that_the_chart_ignores_is_refused(edit):
    files = chart("replicaCount: 1\n", workload(replicas="{{ .Values.replicaCount | default 1 }}"))
    with pytest.raises(InputError, match="No value in the repository was found"):
        edit(files, Scale(app="api", environment="staging", replicas=0))


def test_a_release_in_a_base_gets_a_patch(edit):
    files = overlays(helm_release("replicaCount: 1\n"))
    edits, (warning,) = edit(files, STAGING)
    patch = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata:\n  name: api\n"
    patch = indent(f"{patch}spec:\n  values:\n    replicaCount: 5\n", "    ")
    entry = f"patches:\n- target:\n    kind: HelmRelease\n    name: api\n  patch: |\n{patch}"
    assert edits == extended(files, STAGING_OVERLAY, entry)
    assert "was not rendered" in warning


@pytest.mark.parametrize(
    "values", ["java:\n  replicas: 1\nredis:\n  replicas: 2\n", "replicas: 1\njava:\n  replicas: 2\n"]
)
def test_a_component_named_after_a_language_is_the_app_if_nothing_else_is(edit, values):
    files = {"api/release.yaml": helm_release(values)}
    assert edit(files, Scale(app="api", replicas=5))[0] == changed(files, "api/release.yaml", "as: 1", "as: 5")


def test_a_release_that_the_overlay_patches_already(edit):
    files = overlays(helm_release("replicaCount: 1\n"), staging="patches:\n- path: api.yaml\n")
    files["api/overlays/staging/api.yaml"] = helm_release("a: 1\n")
    assert edit(files, STAGING)[0] == extended(files, "api/overlays/staging/api.yaml", "    replicaCount: 5\n")


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ("a: 1\n", "do not show which key"),
        ("redis:\n  replicas: 1\n", "name one of: api/api-redis"),
        ("java:\n  replicas: 1\nnodejs:\n  replicas: 1\n", "name one of: api/api-java; api/api-nodejs"),
        ("replicas: ${COUNT}\n", "A variable"),
        ("replicas: 1\nautoscaling: {enabled: true}\n", "set spec.values.autoscaling.minReplicas=5 in api/all.yaml"),
    ],
)
def test_an_unrendered_chart_is_never_guessed_at(edit, values, reason):
    with pytest.raises(InputError, match=reason):
        edit({"api/all.yaml": helm_release(values)}, Scale(app="api", replicas=5))


def test_the_same_count_changes_nothing(edit):
    assert edit(overlays(workload(replicas="5")), STAGING) == ({}, [])
