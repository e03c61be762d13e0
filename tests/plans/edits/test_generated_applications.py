"""Applications that a chart generates from a list in its values, and from a file of tags for each app."""

import pytest

from mergeops.core.errors import InputError
from mergeops.plans.edits import Promote, Scale, SetImage
from tests.plans.edits.layouts import changed, workload

STAGING_VALUES = "owner/values-staging.yaml"
TEMPLATE = """\
{{- range .Values.apps }}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: {{ .name }}
spec:
  destination: {namespace: apps}
  source:
    repoURL: https://example.com/infra
    path: generic
    helm:
      values: |
        replicaCount: {{ $.Values.replicaCount }}
        image:
          repository: r.io/{{ .name }}
          tag: {{ ($.Files.Get (printf "tags/%s/%s" $.Values.stage (.repo | default .name)) | fromYaml).image_tag }}
        {{- with .helmValues }}{{ toYaml . | nindent 8 }}{{ end }}
{{- end }}
"""
# More apps than there are tries, so the right line must come early.
NAMES = [f"app{number}" for number in range(13)]


def repository(api="- name: api\n  helmValues:\n    colour: blue\n", others=NAMES[:1], repo=""):
    apps = "".join(f"- name: {name}\n{repo}  helmValues:\n    replicaCount: 3\n" for name in others) + api
    image = "'{{ .Values.image.repository }}:{{ .Values.image.tag }}'"
    files = {
        "generic/Chart.yaml": "apiVersion: v2\nname: generic\nversion: 1.0.0\n",
        "generic/values.yaml": "replicaCount: 1\nimage: {repository: none, tag: latest}\n",
        "generic/templates/all.yaml": workload("NAME", "{{ .Values.replicaCount }}", app=image).replace(
            "NAME", "'{{ .Release.Name }}'"
        ),
        "owner/Chart.yaml": "apiVersion: v2\nname: owner\nversion: 1.0.0\n",
        "owner/templates/apps.yaml": TEMPLATE,
    }
    for stage in ("production", "staging"):
        files[f"owner/values-{stage}.yaml"] = f"stage: {stage}\nreplicaCount: 3\napps:\n{apps}"
        files |= {f"owner/tags/{stage}/{name}": "image_tag: v1\n" for name in (*NAMES, "api")}
        files[f"clusters/{stage}/owner.yaml"] = (
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  name: owner\n"
            "spec:\n  source:\n    repoURL: https://example.com/infra\n    path: owner\n"
            f"    helm: {{valueFiles: [values-{stage}.yaml]}}\n"
        )
    return files


def test_a_tag_is_set_in_the_file_that_the_owner_reads(edit):
    action = SetImage(app="api", environment="staging", image="v9")
    assert edit(repository(), action) == ({"owner/tags/staging/api": "image_tag: v9\n"}, [])


def test_a_tag_is_promoted_between_those_files(edit):
    files = repository() | {"owner/tags/staging/api": "image_tag: v2\n"}
    action = Promote(app="api", source="staging", destination="production")
    assert edit(files, action) == ({"owner/tags/production/api": "image_tag: v2\n"}, [])


def test_a_new_key_goes_into_the_apps_entry(edit):
    files = repository(others=NAMES)
    expected = changed(files, STAGING_VALUES, "blue\n", "blue\n    replicaCount: 5\n")
    assert edit(files, Scale(app="api", environment="staging", replicas=5)) == (expected, [])


def test_an_entry_with_no_values_gets_the_key_that_its_siblings_use(edit):
    files = repository(api="- name: api\n")
    expected = changed(files, STAGING_VALUES, "name: api\n", "name: api\n  helmValues:\n    replicaCount: 5\n")
    assert edit(files, Scale(app="api", environment="staging", replicas=5)) == (expected, [])


def test_a_refusal_names_only_a_few_of_the_apps_that_share_a_line(edit):
    files = repository(api="- name: api\n", others=NAMES[:7], repo="  repo: api\n")
    files["owner/templates/apps.yaml"] = files["owner/templates/apps.yaml"].replace("toYaml .", 'toYaml (dict "a" 1)')
    with pytest.raises(InputError, match=r"would also change app0 in staging, .*app4 in staging and 2 more,"):
        edit(files, SetImage(app="api", environment="staging", image="v9"))
