"""A plan edits the place that wins, and never one that Flux would not pick up."""

import pytest

from mergeops.core.errors import InputError
from mergeops.plans.edits import Scale, SetImage
from tests.integrations.flux.render.repositories import (
    RELEASE,
    config_map,
    image,
    release,
    released,
    replicas,
    shop,
    source,
)
from tests.samples import deployment, dump, kustomization

SCALE = Scale(app="shop", replicas=5)
BY_VERSION = {"reconcileStrategy": "ChartVersion"}
SIZE_FROM = [{"kind": "ConfigMap", "name": "size", "valuesKey": "n", "targetPath": "size"}]
PATCH = {"target": {"kind": "Deployment"}, "patch": dump([{"op": "replace", "path": "/spec/replicas", "value": 3}])}


@pytest.mark.parametrize(
    ("files", "edited"),
    [
        (released(BY_VERSION), RELEASE),
        (released(BY_VERSION | {"valuesFiles": ["env.yaml"]}) | {"env.yaml": "size: 2\n"}, RELEASE),
        (released({"valuesFiles": ["apps/shop/env"]}, values={"size": 2}) | {"apps/shop/env": "size: 2\n"}, RELEASE),
        (released(valuesFrom=SIZE_FROM) | {"apps/shop/n.yaml": config_map("size", "shop", n="2")}, "apps/shop/n.yaml"),
        (released(values={"size": 3}, postRenderers=[{"kustomize": {"patches": [PATCH]}}]), RELEASE),
        (
            released(valuesFrom=SIZE_FROM)
            | {
                "apps/shop/kustomization.yaml": kustomization(
                    "release.yaml",
                    namespace="shop",
                    configMapGenerator=[
                        {"name": "size", "literals": ["n=2"], "options": {"disableNameSuffixHash": True}}
                    ],
                )
            },
            "apps/shop/kustomization.yaml",
        ),
    ],
)
def test_scaling(edit, render, files, edited):
    changed, _ = edit(files, SCALE)
    assert (list(changed), replicas(render(files | changed))) == ([edited], 5)


def test_an_image_that_a_post_renderer_sets_is_changed_there(edit, render):
    files = released(
        values={"tag": "2.0"}, postRenderers=[{"kustomize": {"images": [{"name": "api", "newTag": "2.0"}]}}]
    )
    changed, _ = edit(files, SetImage(app="shop", image="3.0"))
    assert (image(render(files | changed)), changed[RELEASE].count("3.0")) == ("api:3.0", 1)


def test_a_post_renderer_over_a_chart_that_was_not_rendered_is_a_refusal(edit):
    remote = {"chart": "api", "sourceRef": {"kind": "HelmRepository", "name": "vendor"}}
    files = shop() | release(remote, values={"replicas": 3}, postRenderers=[{"kustomize": {"patches": [PATCH]}}])
    with pytest.raises(InputError, match="post-renderer"):
        edit(files, SCALE)


def test_a_count_that_only_the_chart_sets_is_a_refusal(edit):
    with pytest.raises(InputError, match="No value"):
        edit(released(BY_VERSION) | {"charts/api/templates/app.yaml": deployment()}, SCALE)


def test_setting_a_charts_value_needs_a_new_version(planned):
    value = {"op": "value.set", "path": "charts/api/values.yaml", "key": "size", "value": "2"}
    version = {"op": "value.set", "path": "charts/api/Chart.yaml", "key": "version", "value": "1.0.1"}
    assert "until the chart's version changes" in str(planned(released(BY_VERSION), value).plan.risk.reasons)
    assert planned({"README.md": ""}, value).plan.risk.denied
    assert not planned({"NOTES.md": ""}, value, version).plan.risk.denied


def test_a_pinned_source_is_said(edit):
    files = shop() | {"apps/shop/a.yaml": deployment(), "clusters/prod/source.yaml": source(ref={"tag": "v1"})}
    assert "at tag v1" in edit(files, SCALE)[1][0]
