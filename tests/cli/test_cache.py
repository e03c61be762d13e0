"""The cache on disk saves runs of the renderers, and changes no result."""

from base64 import b64encode
from random import Random

import pytest

from tests.harness import stored_bytes
from tests.integrations.helmfile.layouts import SHOP
from tests.samples import TEMPLATE, application, chart, deployment, example, kustomization, sites_chart

PASSWORD = "correct-horse-battery-staple"
SECRET = """\
apiVersion: v1
kind: Secret
metadata: {name: login}
stringData: {given: "{{ .Values.password }}", random: "{{ randAlphaNum 20 }}", made: "{{ now }}"}
"""
JSONNET = '{apiVersion: "v1", kind: "ConfigMap", metadata: {name: "sizes"}, data: {size: "%s"}}'
# For each file, what it may hold. Some of it the renderers reject.
VERSIONS = {
    "charts/api/values-staging.yaml": ["size: 2\n", "size: 3\n", "debug: true\n"],
    "charts/api/templates/app.yaml": [TEMPLATE, TEMPLATE.replace("api:", "next:"), TEMPLATE + '{{ fail "no" }}'],
    "charts/api/templates/login.yaml": [None, SECRET],
    "web/web.yaml": [deployment("web"), deployment("web", replicas=4), deployment("web", image="web:latest")],
    "web/kustomization.yaml": [kustomization("web.yaml", namePrefix=each) for each in ("a-", "b-", ["rejected"])],
}


@pytest.fixture
def review(cli, checkout, renderer_runs):
    def in_a_new_process(base="HEAD~"):
        renderer_runs.restart()
        done = cli("review", "--repo", checkout.path, "--base", base, "--json")
        return done.code, done.json

    return in_a_new_process


@pytest.mark.parametrize("seed", range(2))
def test_cached_and_uncached_reviews_agree_over_a_history(review, checkout, renderer_runs, monkeypatch, seed):
    dice, files = Random(seed), {path: versions[0] for path, versions in VERSIONS.items()}
    checkout.commit(sites_chart("staging") | {path: text for path, text in files.items() if text})
    runs, verdicts = {"0": 0, "500": 0}, set()
    for _ in range(5):
        paths = dice.sample(sorted(VERSIONS), 2)
        change = {path: dice.choice([each for each in VERSIONS[path] if each != files[path]]) for path in paths}
        files |= change
        checkout.commit(change)
        reviews = []
        for megabytes in runs:
            monkeypatch.setenv("MERGEOPS_CACHE_MEGABYTES", megabytes)
            reviews.append(review())
            runs[megabytes] += len(renderer_runs.programs)
        assert reviews[0] == reviews[1]
        verdicts.add(repr(reviews[0][1]["changes"]))
    assert len(verdicts) > 2
    assert runs["500"] < runs["0"]


@pytest.mark.parametrize(
    ("base", "change"),
    [
        (chart() | {"charts/api/templates/login.yaml": SECRET}, {"charts/api/templates/app.yaml": "{{ rejected }}"}),
        (
            {"web/kustomization.yaml": kustomization("web.yaml"), "web/web.yaml": deployment()},
            {"web/web.yaml": deployment(replicas=2)},
        ),
        (
            {"app.yaml": application("sizes", path="sizes"), "sizes/main.jsonnet": JSONNET % 1},
            {"sizes/main.jsonnet": JSONNET % 2},
        ),
        (SHOP, {"charts/app/templates/extra.yaml": deployment("extra")}),
    ],
    ids=["helm", "kustomize", "jsonnet", "helmfile"],
)
def test_the_same_review_again_runs_no_renderer(review, checkout, renderer_runs, base, change):
    checkout.commit(base)
    checkout.commit(change)
    first = review()
    assert renderer_runs.programs
    assert (review(), renderer_runs.programs) == (first, [])


def test_no_secret_is_stored_in_clear_and_nothing_is_stored_with_the_cache_off(review, checkout, monkeypatch):
    checkout.commit(chart() | {"charts/api/templates/login.yaml": SECRET})
    checkout.commit({"charts/api/values.yaml": f"size: 1\npassword: {PASSWORD}\n"})
    # Compression alone would hide it too.
    monkeypatch.setattr("mergeops.core.sealed_cache.zlib", type("Plain", (), {"compress": lambda text, level: text}))
    monkeypatch.setenv("MERGEOPS_CACHE_MEGABYTES", "0")
    review()
    assert not stored_bytes()
    monkeypatch.delenv("MERGEOPS_CACHE_MEGABYTES")
    review()
    assert (stored := stored_bytes())
    assert PASSWORD.encode() not in stored
    assert b64encode(PASSWORD.encode()) not in stored


def test_an_apply_renders_afresh(cli, checkout, renderer_runs, monkeypatch):
    checkout.commit(example())
    plan = cli("plan", "scale checkout to 5 in staging", "--repo", checkout.path, "--json").json
    checkout.git("merge", plan["branch"])
    renderer_runs.programs.clear()
    monkeypatch.delattr("mergeops.core.sealed_cache.SealedCache.read")
    assert cli("apply", plan["id"], "--repo", checkout.path, "--json").json["status"] == "pending"
    assert "helm" in renderer_runs.programs
