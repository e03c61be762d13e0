import pytest
import yaml

from mergeops.core.errors import InputError
from tests.integrations.rollouts.progressive import (
    GATE,
    canary,
    in_git,
    merged,
    referring,
    template,
    web,
    weight,
)
from tests.integrations.traefik.edge import repository, route, service
from tests.samples import application, chart, dump, kustomization, manifest

MIGRATE, FINISH = in_git("migrate"), in_git("migrate", finish=True)
TARGET = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}
HPA = manifest("HorizontalPodAutoscaler", "web", "autoscaling/v2", spec={"scaleTargetRef": TARGET, "maxReplicas": 9})


def after(files, draft):
    return files | {path: draft.catalog.tree.content(path).decode() for path in draft.plan.edited_files}


def in_overlay(*objects, **fields):
    return {
        "argo/web.yaml": application("web-staging", path="web/overlays/staging"),
        "web/base/kustomization.yaml": kustomization("all.yaml"),
        "web/base/all.yaml": dump(*objects),
        "web/overlays/staging/kustomization.yaml": kustomization("../../base", **fields),
    }


def in_chart(*objects):
    text = dump(*objects).replace("replicas: 4", "replicas: {{ .Values.size }}")
    files = chart("charts/web", text) | {"charts/web/values.yaml": "size: 4\n"}
    return files | {"argo/web.yaml": application("web-staging", path="charts/web", helm={"releaseName": "web"})}


@pytest.mark.parametrize("layout", [repository, in_overlay, in_chart])
def test_a_count_in_git_moves_to_the_rollout_in_two_plans(planned, layout):
    files = layout(web(minReadySeconds=5, strategy={"rollingUpdate": {"maxUnavailable": 0}}))
    first = planned(files, MIGRATE)
    assert merged(first)["Deployment/web"]["replicas"] == 4
    assert merged(first)["Rollout/web"] == {
        "replicas": 4,
        "minReadySeconds": 5,
        "workloadRef": TARGET | {"scaleDown": "never"},
        "strategy": {"canary": {"maxUnavailable": 0, "steps": [weight(20), GATE, weight(50), GATE]}},
    }
    assert "finish the migration" in " ".join(first.plan.warnings)
    second = planned(after(files, first), FINISH, {"op": "scale", "app": "web", "replicas": 6})
    assert [merged(second)[f"{kind}/web"]["replicas"] for kind in ("Deployment", "Rollout")] == [0, 6]


def test_an_autoscaler_sizes_the_rollout_before_it_takes_over(planned):
    files = in_overlay(web(None), HPA, service("web"), namePrefix="a-")
    first = planned(files, MIGRATE)
    specs = merged(first)
    target = {"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout", "name": "a-web"}
    assert specs["HorizontalPodAutoscaler/a-web"]["scaleTargetRef"] == target
    assert "replicas" not in specs["Rollout/a-web"] and specs["Rollout/a-web"]["workloadRef"]["scaleDown"] == "never"
    with pytest.raises(InputError, match="Finish the migration first"):
        planned(after(files, first), in_git("blue_green"))
    assert merged(planned(after(files, first), FINISH))["Rollout/a-web"]["workloadRef"]["scaleDown"] == "onsuccess"


def test_an_autoscaler_in_a_template_may_be_edited_in_the_same_plan(planned):
    files, path = in_chart(web(), HPA), "charts/web/templates/app.yaml"
    content = files[path].replace("apps/v1\n    kind: Deployment", "argoproj.io/v1alpha1\n    kind: Rollout")
    specs = merged(planned(files, {"op": "file.write", "path": path, "content": content}, MIGRATE))
    assert "replicas" not in specs["Rollout/web"] and specs["Rollout/web"]["workloadRef"]["scaleDown"] == "never"


@pytest.mark.parametrize(
    ("files", "action", "refusal"),
    [
        (in_chart(web(), HPA), MIGRATE, "must scale the Rollout in place of the Deployment"),
        (repository(web(strategy={"type": "Recreate"})), MIGRATE, "must never run together"),
        (repository(web(), referring()), MIGRATE, "already refers"),
        (repository(web()), FINISH, "No Rollout refers"),
        (repository(web()), canary(10), "has no Rollout"),
        (repository(web(), referring()), canary(10, traefik=True), "No IngressRoute"),
        (repository(web(), referring(), services=[]), in_git("blue_green"), "no Service that selects"),
        (repository(web()), template("sum(rate(errors_total[2m])"), "unclosed left parenthesis"),
        (repository(web()), template("sum(errors_total)"), r"rate\(errors_total"),
        (repository(web()), template("scalar(up)"), "not a scalar"),
        (repository(web()), template("up{a='{{args.token}}'}"), "only argument"),
    ],
)
def test_what_cannot_be_done_right_is_refused(planned, files, action, refusal):
    with pytest.raises(InputError, match=refusal):
        planned(files, action)


def test_an_analysis_with_no_data_neither_passes_nor_fails(planned):
    specs = merged(planned(in_chart(web()), MIGRATE, template(at_least=0), canary(10, analysis="errors")))
    (metric,) = specs["AnalysisTemplate/errors"]["metrics"]
    assert metric["successCondition"] == "len(result) > 0 && all(result, {# >= 0.0 && # <= 0.01})"
    assert metric["failureCondition"] == "any(result, {# < 0.0 || # > 0.01})"
    (argument,) = specs["Rollout/web"]["strategy"]["canary"]["steps"][1]["analysis"]["args"]
    assert argument == {"name": "pod-hash", "valueFrom": {"podTemplateHashValue": "Latest"}}


def test_a_weight_too_small_for_the_pods_is_pointed_out(planned):
    files = repository(web(0), referring())
    assert "about 20% of the traffic, not 5%" in " ".join(planned(files, canary(5)).plan.warnings)


def test_blue_green_replaces_the_canary_and_keeps_its_preview_inside(planned):
    public = service("web")
    public["spec"] |= {"type": "NodePort", "ports": [{"port": 80, "nodePort": 30080}]}
    specs = merged(planned(repository(web(0), referring(), public, services=[]), in_git("blue_green")))
    assert specs["Service/web-preview"] == {"selector": {"app": "web"}, "ports": [{"port": 80}]}
    wanted = {"activeService": "web", "previewService": "web-preview", "autoPromotionEnabled": False}
    assert specs["Rollout/web"]["strategy"] == {"blueGreen": wanted}


def test_argo_cd_must_not_heal_the_weights_of_a_canary(planned):
    files = in_overlay(web(0), referring(), service("web"), route())
    app = yaml.safe_load(files["argo/web.yaml"])
    app["spec"]["syncPolicy"] = {"automated": {"selfHeal": True}}
    with pytest.raises(InputError, match="would undo each weight"):
        planned(files | {"argo/web.yaml": dump(app)}, canary(10, traefik=True))
    app["spec"]["ignoreDifferences"] = [{"group": "traefik.io", "kind": "TraefikService"}]
    specs = merged(planned(files | {"argo/web.yaml": dump(app)}, canary(10, traefik=True)))
    assert specs["IngressRoute/web"]["routes"][0]["services"] == [{"name": "web-rollout", "kind": "TraefikService"}]
    weights = {each["name"]: each["weight"] for each in specs["TraefikService/web-rollout"]["weighted"]["services"]}
    assert weights == {"web": 100, "web-canary": 0}


def test_a_new_image_in_mid_migration_checks_both_and_warns(planned):
    plan = planned(repository(web(), referring()), {"op": "image.set", "app": "web", "image": "2.0"}).plan
    assert [each.kind for each in plan.checks if each.type == "ready"] == ["Deployment", "Rollout"]
    assert "with no canary" in " ".join(plan.warnings)
