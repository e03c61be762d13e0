import subprocess

import pytest
import yaml

from mergeops.apps.documents import load
from tests.integrations.argocd.render.shapes import changes_in, names_in
from tests.samples import application, chart, deployment, dump, kustomization, manifest

DIGEST = f"sha256:{'a' * 64}"
OWN = {
    "namePrefix": "a-",
    "namespace": "own",
    "images": [{"name": "web", "newName": "r.io/web", "newTag": "1"}, {"name": "r.io/web", "newTag": "chained"}],
    "replicas": [{"name": "web", "count": 4}],
    "commonAnnotations": {"owner": "own"},
    "labels": [{"pairs": {"team": "own"}}],
}


def files_with(options, **own):
    return {
        "web/a.yaml": deployment("web", "web:0"),
        "web/kustomization.yaml": kustomization("a.yaml", **(own or OWN)),
        "argo/api.yaml": application("api", path="web", kustomize=options),
    }


@pytest.mark.parametrize(
    ("options", "arguments"),
    [
        ({"namePrefix": "b-"}, "set nameprefix b-"),
        ({"namespace": "other"}, "set namespace other"),
        *(
            ({"images": [each]}, f"set image {each}")
            for each in ("web:2", "web=o.io/web", "web=*:2", "web=o.io:5000/web:*", f"web:2@{DIGEST}", "x:1")
        ),
        ({"replicas": [{"name": "web", "count": "2"}]}, "set replicas web=2"),
        ({"commonLabels": {"team": "b"}}, "add label team:b"),
        ({"commonLabels": {"team": "b"}, "labelWithoutSelector": True}, "add label --without-selector team:b"),
        (
            {"commonLabels": {"team": "b"}, "labelWithoutSelector": True, "forceCommonLabels": True},
            "add label --without-selector --force team:b",
        ),
        (
            {"commonLabels": {"team": "b"}, "labelWithoutSelector": True, "labelIncludeTemplates": True},
            "add label --without-selector --include-templates team:b",
        ),
        ({"commonLabels": {"a": "b"}, "labelIncludeTemplates": True}, "add label --include-templates a:b"),
        ({"commonAnnotations": {"owner": "b"}}, "add annotation owner:b"),
        ({"commonAnnotations": {"owner": "b"}, "forceCommonAnnotations": True}, "add annotation --force owner:b"),
    ],
)
def test_options_do_what_kustomize_edit_does(rendered, checkout, options, arguments):
    found = rendered(files_with(options))
    folder = checkout.path / "web"
    if subprocess.run(["kustomize", "edit", *arguments.split()], cwd=folder, capture_output=True).returncode:
        assert found.error
    else:
        built = subprocess.run(["kustomize", "build", folder], check=True, capture_output=True, text=True).stdout
        assert [each.body for each in found.resources] == list(load(built))


def test_components_and_patches_start_at_the_folder_and_are_inputs(reviewed):
    options = {
        "components": ["../extra", "../absent"],
        "ignoreMissingComponents": True,
        "patches": [{"path": "p.yaml"}],
    }
    component = {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component", "resources": ["map.yaml"]}

    def parts(size):
        patch = manifest("Deployment", "web", "apps/v1", spec={"minReadySeconds": size})
        return {"web/p.yaml": dump(patch), "extra/map.yaml": dump(manifest("ConfigMap", "m", data={"a": str(size)}))}

    review = reviewed(files_with(options) | parts(1) | {"extra/kustomization.yaml": dump(component)}, parts(2))
    assert (changes_in(review), review.not_reviewed) == ([("modified", "ConfigMap"), ("modified", "Deployment")], [])


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ({}, ["a-web"]),
        ({"directory": {"recurse": False}, "helm": {}}, ["a-web"]),
        ({"directory": {"include": "a.yaml"}}, ["web"]),
        ({"helm": {"releaseName": "chart"}}, ["chart"]),
    ],
)
def test_options_choose_the_tool_and_otherwise_a_kustomization_does(rendered, source, names):
    files = files_with({}) | chart("web") | {"argo/api.yaml": application("api", path="web", **source)}
    assert names_in(rendered(files)) == names


def test_options_for_two_tools_are_an_error(rendered):
    files = files_with({"namePrefix": "b-"}) | {"web/.argocd-source.yaml": yaml.safe_dump({"helm": {"skipCrds": True}})}
    assert "both `kustomize` and `helm`" in rendered(files).error
