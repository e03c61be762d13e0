"""A chart that prints what it is given, and short ways to read a rendering or a review."""

import json

import yaml

from tests.samples import application, chart, dump

ECHO = """\
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  values: {{ toJson .Values | quote }}
  namespace: {{ .Release.Namespace }}
"""


def echoing(**helm):
    """The Application `api`, with its chart."""
    files = chart(template=ECHO) | {"charts/api/values.yaml": ""}
    return files | {"argo/api.yaml": application("api", path="charts/api", helm=helm)}


def values_in(rendered):
    assert rendered.error is None
    return json.loads(rendered.resources[0].body["data"]["values"])


def names_in(rendered):
    assert rendered.error is None
    return sorted(each.name for each in rendered.resources)


def with_spec(text, **fields):
    body = yaml.safe_load(text)
    return dump(body | {"spec": body["spec"] | fields})


def changes_in(review):
    return sorted((each.change, each.kind) for each in review.changes if each.kind != "Application")


def reasons_in(review):
    return " ".join(each.reason for each in review.not_reviewed)
