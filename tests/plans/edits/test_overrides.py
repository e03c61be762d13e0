"""Plans edit the place that wins."""

import pytest

from mergeops.core.errors import InputError
from mergeops.plans.edits import Promote, Scale, SetImage
from tests.samples import TEMPLATE, application, chart, deployment, dump, kustomization

PROD, STAGING = "argo/prod.yaml", "argo/staging.yaml"
SET_IMAGE = SetImage(app="api", environment="prod", image="2.0")
SCALE = Scale(app="api", environment="prod", replicas=9)
PROMOTE = Promote(app="api", source="staging", destination="prod")
TAG = {"name": "tag", "value": "1.7", "forceString": True}


def charted(template=TEMPLATE, **helm):
    files = chart(template=template) | {
        f"charts/api/values-{each}.yaml": 'tag: "1.5"\n' for each in ("prod", "staging")
    }
    return files | {
        PROD: application("api-prod", path="charts/api", helm={"valueFiles": ["values-prod.yaml"], **helm}),
        STAGING: application("api-staging", path="charts/api", helm={"valueFiles": ["values-staging.yaml"]}),
    }


def kustomized(**options):
    own = {
        "images": [{"name": "api", "newName": "r.io/api", "newTag": "1.0"}],
        "replicas": [{"name": "api", "count": 2}],
    }
    return {
        "api/a.yaml": deployment(image="api"),
        "api/kustomization.yaml": kustomization("a.yaml", **own),
        PROD: application("api-prod", path="api", kustomize=options),
    }


@pytest.mark.parametrize(
    ("text", "helm"),
    [
        (dump({"helm": {"parameters": [TAG]}}), {"parameters": [TAG]}),
        ("helm: {valuesObject: {tag: '1.7'}}\n", {"valuesObject": {"tag": "1.7"}}),
        ("helm:\n  values: |\n    tag: '1.7'\n", {"values": "tag: '1.7'"}),
    ],
)
def test_an_override_file_wins_over_the_application_and_the_values(edit, text, helm):
    path = "charts/api/.argocd-source-api-prod.yaml"
    files = charted(**helm) | {path: text}
    assert edit(files, SET_IMAGE) == ({path: text.replace("1.7", "2.0")}, [])


def test_what_an_override_file_does_not_set_stays_in_the_values(edit):
    files = charted() | {"charts/api/.argocd-source-api-prod.yaml": dump({"helm": {"parameters": [TAG]}})}
    assert edit(files, SCALE)[0] == {"charts/api/values-prod.yaml": 'tag: "1.5"\nsize: 9\n'}


def test_a_shared_override_file_is_not_edited_for_one_environment(edit):
    with pytest.raises(InputError, match="would also change api in staging"):
        edit(charted() | {"charts/api/.argocd-source.yaml": dump({"helm": {"parameters": [TAG]}})}, SET_IMAGE)


def test_a_values_file_stays_the_targets_own_when_the_chart_can_read_any_file(edit):
    files = charted(TEMPLATE + "# {{ .Files.Get .Release.Name }}\n")
    assert edit(files, SET_IMAGE)[0] == {"charts/api/values-prod.yaml": 'tag: "2.0"\n'}


@pytest.mark.parametrize("in_file", [False, True])
@pytest.mark.parametrize(
    ("action", "options", "old", "new"),
    [
        (SET_IMAGE, {"images": ["api=r.io/api:1.7"]}, "1.7", "2.0"),
        (SET_IMAGE, {"images": ["api=*:1.7"]}, "1.7", "2.0"),
        (SET_IMAGE, {"images": ["api:1.7"]}, "1.7", "2.0"),
        (SCALE, {"replicas": [{"name": "api", "count": 4}]}, "count: 4", "count: 9"),
    ],
)
def test_kustomize_options_win_over_the_kustomization(edit, in_file, action, options, old, new):
    files, path = kustomized(**options), PROD
    if in_file:
        path = "api/.argocd-source-api-prod.yaml"
        files[path] = dump({"kustomize": options})
    assert edit(files, action) == ({path: files[path].replace(old, new)}, [])


def test_promote_carries_the_tag_in_an_override_file(edit):
    files = charted() | {"charts/api/.argocd-source-api-staging.yaml": dump({"helm": {"parameters": [TAG]}})}
    assert edit(files, PROMOTE) == ({"charts/api/values-prod.yaml": 'tag: "1.7"\n'}, [])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("metadata:", "metadata:\n  annotations: {argocd-image-updater.argoproj.io/image-list: api}"),
        ("path: charts/api", "path: charts/api\n    targetRevision: v1.0.0"),
        ("- values-staging.yaml", "- values-staging.yaml\n      - https://example.com/values.yaml"),
    ],
)
def test_promote_refuses_a_source_whose_images_git_does_not_show(edit, old, new):
    files = charted()
    with pytest.raises(InputError, match="use `set image`"):
        edit(files | {STAGING: files[STAGING].replace(old, new)}, PROMOTE)
