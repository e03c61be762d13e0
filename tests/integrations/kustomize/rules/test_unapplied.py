"""Patches for a remote base that cannot be had are judged on their own."""

import pytest

from tests.samples import deployment, dump, kustomization, line_of, manifest

FOLDER = "overlays/prod"
PATCH = f"{FOLDER}/patch.yaml"
REMOTE = "https://git.example.invalid/api"


def patch(spec=None, **container):
    template = {"spec": {"containers": [{"name": "api", **container}]}}
    return dump(manifest("Deployment", "api", "apps/v1", spec={**(spec or {}), "template": template}))


def overlay(text, **fields):
    own = kustomization(REMOTE, "web.yaml", patches=[{"path": "patch.yaml"}], **fields)
    return {f"{FOLDER}/kustomization.yaml": own, f"{FOLDER}/web.yaml": deployment("web"), PATCH: text}


@pytest.mark.parametrize(
    ("text", "rule", "wrong"),
    [
        (patch(resources={"limits": {"memory": "512m"}}), "harm/wrong-unit", "512m"),
        (patch(resources={"limits": {"memory": "3GB"}}), "invalid/value", "3GB"),
        (patch({"replicas": "three"}), "invalid/type", "three"),
        (patch(workingDirr="/srv"), "invalid/unknown-field", "workingDirr"),
        (patch(securityContext={"privileged": True}), "pods/privileged", "privileged"),
    ],
)
def test_a_new_mistake_is_found_on_its_line(reviewed, text, rule, wrong):
    review = reviewed(overlay(patch()), {PATCH: text})
    assert [(each.rule, each.path, each.line) for each in review.findings] == [(rule, PATCH, line_of(text, wrong))]
    assert PATCH in [each.path for each in review.not_reviewed]
    assert review.changes == []


def test_what_the_base_may_supply_and_old_mistakes_are_left_alone(reviewed):
    old = {"resources": {"limits": {"memory": "512m"}}}
    new = patch(
        {"strategy": {"$patch": "replace", "type": "Recreate"}},
        volumeMounts=[{"name": "data", "mountPath": "/data"}],
        readinessProbe={"httpGet": {"port": "http"}},
        env=[{"name": "A", "$patch": "delete"}],
        livenessProbe=None,
        **old,
    )
    assert reviewed(overlay(patch(**old)), {PATCH: new}).findings == []


@pytest.mark.parametrize(("name", "rules"), [("api", ["effect/overridden"]), ("web", [])])
def test_a_count_in_the_same_kustomization_wins(reviewed, name, rules):
    review = reviewed(overlay(patch(), replicas=[{"name": name, "count": 1}]), {PATCH: patch({"replicas": 3})})
    assert [each.rule for each in review.findings] == rules


@pytest.mark.parametrize(("literal", "rules"), [("URL=b", ["effect/overridden"]), ("OTHER=b", [])])
def test_an_overlays_literal_wins_over_the_bases(reviewed, literal, rules):
    def base(url):
        generator = {"name": "settings", "literals": [f"URL={url}"]}
        return {"base/kustomization.yaml": kustomization(configMapGenerator=[generator])}

    merged = {"name": "settings", "behavior": "merge", "literals": [f"{literal}.example"]}
    own = {f"{FOLDER}/kustomization.yaml": kustomization("../../base", REMOTE, configMapGenerator=[merged])}
    assert [each.rule for each in reviewed(base("a.example") | own, base("c.example")).findings] == rules


@pytest.mark.parametrize(("scraped", "rules"), [("prometheus", ["prometheus/monitor"]), ("metrics", [])])
def test_a_port_and_its_monitor_are_renamed_together(reviewed, scraped, rules):
    def files(port, scraped):
        spec = {"selector": {"matchLabels": {"app": "api"}}, "podMetricsEndpoints": [{"port": scraped}]}
        monitor = dump(manifest("PodMonitor", "api", "monitoring.coreos.com/v1", spec=spec))
        return overlay(patch(ports=[{"name": port, "containerPort": 9090}])) | {f"{FOLDER}/web.yaml": monitor}

    review = reviewed(files("prometheus", "prometheus"), files("metrics", scraped))
    assert [each.rule for each in review.findings if each.path == PATCH] == rules
