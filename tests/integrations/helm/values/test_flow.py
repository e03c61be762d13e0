"""Which keys a template may read. Helm is the judge: whatever changes its output must count as read."""

import pytest
import yaml

from mergeops.apps.render import sandbox
from mergeops.integrations.helm.values.chart_reads import chart_reads

CHART = b"{apiVersion: v2, name: api, version: 1.0.0}"
VALUES = {
    "db": {"host": "h", "port": "p"},
    "users": [{"name": "n", "role": "r"}],
    "key": "host",
    "t": "{{ .Values.db.port }}",
}
PATHS = {
    "db.host": ("db", "host"),
    "db.port": ("db", "port"),
    "users[0].name": ("users", 0, "name"),
    "users[0].role": ("users", 0, "role"),
}
DB = "db.host db.port"
TEMPLATES = [
    ("{{ .Values.db.host }}", "db.host"),
    ("{{- /* .Values.db.port }} */ -}}{{ $.Values.db.host | quote }}", "db.host"),
    ("{{ toJson .Values.db }}", DB),
    ("{{ with .Values.db }}{{ .host }}{{ end }}", "db.host"),
    ("{{ with .Values.none }}{{ else }}{{ .Values.db.port }}{{ end }}", "db.port"),
    ("{{ if .Values.none }}{{ else if .Values.db.host }}{{ .Values.db.host }}{{ else }}{{ end }}", "db.host"),
    ("{{ range .Values.users }}{{ .name }}{{ end }}", "users[0].name"),
    ("{{ range $n, $user := .Values.users }}{{ $n }}{{ $user.role }}{{ end }}", "users[0].role"),
    ("{{ range $key, $value := .Values.db }}{{ $value }}{{ end }}", DB),
    ("{{ $db := .Values.db }}{{ $db.port }}", "db.port"),
    ("{{ $x := dict }}{{ if true }}{{ $x = .Values.db }}{{ end }}{{ $x.host }}", "db.host"),
    ('{{ index .Values "db" "host" }}{{ (first .Values.users).name }}', "db.host users[0].name"),
    ("{{ index .Values.db .Values.key }}", DB),
    ('{{ dig "db" "port" "none" .Values.AsMap }}', "db.port"),
    ("{{ (.Values.none | default .Values.db).host }}", "db.host"),
    ('{{ define "a" }}{{ .db.host }}{{ end }}{{ include "a" (dict "db" .Values.db) }}', "db.host"),
    ('{{ define "a" }}{{ $.port }}{{ end }}{{ template "a" .Values.db }}', "db.port"),
    ('{{ define "unused" }}{{ .Values.db.host }}{{ end }}', ""),
    ('{{ define "api.a" }}{{ .Values.db.host }}{{ end }}{{ include (printf "%s.a" .Chart.Name) . }}', "db.host"),
    ('{{ define "a" }}{{ (index . 1).host }}{{ end }}{{ include "a" (list 1 .Values.db) }}', "db.host"),
    ('{{ toJson (omit .Values "users") }}', DB),
    ('{{ toJson (omit .Values.db "host") }}{{ toJson (omit .Values.db "port") }}', DB),
    ("{{ tpl .Values.t . }}", "db.port"),
    ("{{ (merge (dict) .Values.db).host }}", "db.host"),
    ("{{ $x := dict }}{{ $_ := mustMerge $x .Values.db }}{{ $x.host }}", DB),
    ('{{ $x := dict }}{{ $_ := set $x "db" .Values.db }}{{ $x.db.host }}', DB),
    ('{{ define "a" }}{{ if kindIs "map" . }}{{ range . }}{{ include "a" . }}{{ end }}{{ else }}{{ . }}{{ end }}'
     '{{ end }}{{ include "a" .Values.db }}', DB),
]  # fmt: skip


def files_of(template):
    return {
        "Chart.yaml": CHART,
        "values.yaml": yaml.safe_dump(VALUES).encode(),
        "templates/a.yaml": f"kind: A\n# {template}\n".encode(),
    }


def read_by(template):
    reads = chart_reads(files_of(template), [], [VALUES["t"]])
    return {name for name, path in PATHS.items() if reads.first_unread(path) is None}


@pytest.mark.parametrize(("template", "expected"), TEMPLATES)
def test_follows_values_through_a_template(template, expected):
    assert read_by(template) == set(expected.split())


@pytest.mark.parametrize("template", [template for template, _ in TEMPLATES])
def test_helm_renders_the_same_whatever_the_unread_keys_hold(template):
    command = ["helm", "template", ".", "--values=values.yaml"]
    probes = [f"--set={name}=probe" for name in PATHS.keys() - read_by(template)]
    assert sandbox.run([*command, *probes], files_of(template)) == sandbox.run(command, files_of(template))


def test_a_branch_that_is_switched_off_still_reads():
    assert read_by("{{ if false }}{{ .Values.db.host }}{{ end }}") == {"db.host"}


@pytest.mark.parametrize(
    "template", ['{{ include "elsewhere" . }}', "{{ .Values.db.host", '{{ .Files.Get "values-prod.yaml" }}']
)
def test_what_cannot_be_followed_may_read_anything(template):
    assert read_by(template) == set(PATHS)
