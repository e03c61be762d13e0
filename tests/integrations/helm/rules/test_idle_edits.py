"""Edits to values and templates that do nothing, and those that only seem to."""

import pytest

from mergeops.integrations.helm.values.layers import LayeredRelease
from tests.samples import application, dump, flux_kustomization, kustomization, manifest

TEMPLATE = """\
apiVersion: v1
kind: ConfigMap
metadata:
  name: api
data:
  replicas: "{{ .Values.replicas }}"
  tag: "{{ .Values.image.tag }}"
  resources: {{ toJson .Values.resources | quote }}
  {{- if .Values.ingress.enabled }}
  host: {{ .Values.ingress.host }}
  {{- end }}
  {{- range .Values.users }}
  {{ .name }}: "{{ .role }}"
  {{- end }}
"""
DEFAULTS = "replicas: 1\nimage:\n  tag: v1.0\nresources: {}\ningress:\n  enabled: false\n"
PROD, APP, SOURCE = "charts/api/values-prod.yaml", "argo/api.yaml", "charts/api/templates/a.yaml"


def chart(folder="charts/api", template=TEMPLATE, defaults=DEFAULTS, **declared):
    about = {"apiVersion": "v2", "name": folder.rpartition("/")[2], "version": "1.0.0", **declared}
    return {
        f"{folder}/Chart.yaml": dump(about),
        f"{folder}/values.yaml": defaults,
        f"{folder}/templates/a.yaml": template,
    }


def app(name="api", path="charts/api", **helm):
    return application(name, namespace=name, path=path, helm={"valueFiles": ["values-prod.yaml"], **helm})


BASE = chart() | {PROD: "replicas: 3\n", APP: app()}


def idle(review):
    return [each for each in review.findings if each.rule.startswith("effect/")]


def places(review):
    return [(each.rule, each.severity, each.path, each.line) for each in idle(review)]


class TestUnreadValues:
    @pytest.mark.parametrize(
        ("text", "line", "meant", "suggestion"),
        [
            ("replicas: 3\nresource:\n  limits:\n    memory: 2Gi\n", 2, "resources", "resources:"),
            ("replica: 3\n", 1, "replicas", "replicas: 3"),
            ("replicaCount: 3\n", 1, "replicas", "replicas: 3"),
            ("replicas: 3\ntag: v2.0\n", 2, "image.tag", None),
            ("image:\n  replicas: 3\n", 2, "replicas", None),
            ("replicas: 3\napi:\n  image:\n    tag: v2.0\n", 2, "image", None),
            ("replicas: 4\nimage: {tga: v2.0}\n", 2, "image.tag", "image: {tag: v2.0}"),
            ("replicas: 3\ningress:\n  hots: a\n", 3, "ingress.host", "  host: a"),
            ("replicas: 3\nusers:\n  - name: a\n    roles: b\n", 4, "users[].role", "    role: b"),
        ],
    )
    def test_names_the_key_that_was_meant(self, reviewed, text, line, meant, suggestion):
        (finding,) = idle(reviewed(BASE, {PROD: text}))
        assert (finding.rule, finding.severity, finding.path) == ("effect/unread-value", "medium", PROD)
        assert (finding.line, finding.suggestion) == (line, suggestion)
        assert finding.message.endswith(f"Did you mean `{meant}`?")

    def test_a_key_that_takes_the_place_of_one_that_is_read(self, reviewed):
        (finding,) = idle(reviewed(BASE, {PROD: "instances: 3\n"}))
        assert (finding.severity, finding.message[-24:]) == ("medium", "Did you mean `replicas`?")

    @pytest.mark.parametrize(("value", "rules"), [('"false"', ["effect/quoted-false"]), ("false", [])])
    def test_a_switch_in_quotes_stays_on(self, reviewed, value, rules):
        text = "ingress:\n  host: a\n  enabled: %s\n"
        assert [each.rule for each in idle(reviewed(BASE | {PROD: text % "true"}, {PROD: text % value}))] == rules

    def test_a_new_value_for_a_key_that_is_left_over(self, reviewed):
        review = reviewed(BASE | {PROD: "workers: 2\n"}, {PROD: "workers: 8\n"})
        assert places(review) == [("effect/unread-value", "medium", PROD, 1)]

    @pytest.mark.parametrize(
        "text",
        [
            "ingress:\n  host: switched.off\n",
            "resources:\n  anything: 1\n",
            "global:\n  region: eu\n",
            "x-size: &size 4\nreplicas: *size\n",
            "# a comment\nworkers:   2\n",
            "{}\n",
            "workers: 2\nold: null\n",
        ],
    )
    def test_passes_over(self, reviewed, text):
        assert idle(reviewed(BASE | {PROD: "workers: 2\n"}, {PROD: text})) == []

    def test_a_key_that_a_script_reads(self, reviewed):
        script = {"scripts/notify.sh": "yq .slackChannel charts/api/values-prod.yaml\n"}
        assert idle(reviewed(BASE | script, {PROD: "replicas: 3\nslackChannel: ops\n"})) == []

    def test_a_shared_file_counts_as_read_if_any_chart_reads_it(self, reviewed):
        shared = {"valueFiles": ["../../common.yaml"]}
        other = chart("charts/web", TEMPLATE.replace("Values.replicas", "Values.workers"))
        base = chart() | other | {APP: app(**shared), "argo/web.yaml": app("web", "charts/web", **shared)}
        review = reviewed(base | {"common.yaml": "{}\n"}, {"common.yaml": "workers: 2\nthreads: 2\n"})
        assert places(review) == [("effect/unread-value", "medium", "common.yaml", 2)]

    def test_no_chart_is_probed_for_a_key_that_another_reads(self, reviewed, monkeypatch):
        probes = []
        monkeypatch.setattr(LayeredRelease, "reacts_to", lambda _, paths: probes.append(paths))
        shared = {"valueFiles": ["../../common.yaml"]}
        other = chart("charts/web", TEMPLATE.replace("Values.replicas", "Values.workers"))
        base = chart() | other | {APP: app(**shared), "argo/web.yaml": app("web", "charts/web", **shared)}
        review = reviewed(base | {"common.yaml": "{}\n"}, {"common.yaml": "workers: 2\n"})
        assert ([each.app for each in review.changes], probes) == (["web"], [])

    def test_a_subchart_by_its_name_where_it_has_an_alias(self, reviewed):
        base = BASE | chart(dependencies=[{"name": "redis", "version": "1.0.0", "alias": "cache"}])
        base |= chart("charts/api/charts/redis", TEMPLATE.replace("name: api", "name: redis"))
        (finding,) = idle(reviewed(base, {PROD: "replicas: 3\nredis:\n  replicas: 2\ncache:\n  replicas: 3\n"}))
        assert (finding.line, finding.suggestion) == (2, None)
        assert "Did you mean `cache`?" in finding.message

    def test_a_subchart_that_is_not_rendered_may_read_anything(self, reviewed):
        remote = {"name": "redis", "version": "1.0.0", "repository": "https://charts.example.invalid"}
        review = reviewed(BASE | chart(dependencies=[remote]), {PROD: "redis:\n  any: 1\nreddis:\n  any: 1\n"})
        assert [(each.line, each.suggestion) for each in idle(review)] == [(3, None)]

    @pytest.mark.parametrize(
        "helm",
        [
            {"valuesObject": {"image": {"tags": "v2.0"}}},
            {"values": "TEXT"},
            {"parameters": [{"name": "image.tags", "value": "v2.0"}]},
        ],
        ids=["object", "text", "parameter"],
    )
    def test_in_an_application(self, reviewed, helm):
        text = app(**helm).replace("TEXT", "|\n        image:\n          tags: v2.0")
        (finding,) = idle(reviewed(BASE, {APP: text}))
        assert "tags" in text.split("\n")[finding.line - 1]
        assert (finding.path, finding.message.endswith("`image.tag`?")) == (APP, True)

    def test_in_values_that_a_chart_of_applications_hands_down(self, reviewed):
        template = app(valuesObject="INLINE").replace("INLINE", "{{ toJson .Values.api }}")
        base = BASE | chart("root", template, "api:\n  replicas: 2\n") | {APP: application("root", path="root")}
        review = reviewed(base, {"root/values.yaml": "api:\n  replicas: 4\n  imag:\n    tag: v2.0\n"})
        assert places(review) == [("effect/unread-value", "medium", "root/values.yaml", 3)]

    def test_in_a_helm_release(self, reviewed):
        def release(**values):
            source = {"chart": "./charts/api", "sourceRef": {"kind": "GitRepository", "name": "flux-system"}}
            spec = {"chart": {"spec": source}, "values": values}
            return {"apps/r.yaml": dump(manifest("HelmRelease", "api", "helm.toolkit.fluxcd.io/v2", spec=spec))}

        base = chart() | release(replicas=2) | {"clusters/prod/a.yaml": flux_kustomization("apps", "./apps")}
        (finding,) = idle(reviewed(base, release(replicsa=2)))
        assert (finding.path, finding.suggestion) == ("apps/r.yaml", "    replicas: 2")

    def test_in_a_chart_that_kustomize_inflates(self, reviewed):
        def listing(**values):
            return {"prod/kustomization.yaml": kustomization(helmCharts=[{"name": "api", "valuesInline": values}])}

        base = chart("prod/charts/api") | listing(replicas=2) | {APP: application("api", path="prod")}
        assert [each.suggestion for each in idle(reviewed(base, listing(Replicas=2)))] == ["    replicas: 2"]

    def test_a_line_with_a_secret_gets_no_suggestion(self, reviewed):
        base = BASE | {SOURCE: TEMPLATE + '  set: "{{ not (empty .Values.password) }}"\n'}
        review = reviewed(base, {PROD: "pasword: Zk3v9Qw7Lm2x\n"})
        assert [each.suggestion for each in idle(review)] == [None]


class TestEditedTemplates:
    def test_a_misspelt_key(self, reviewed):
        review = reviewed(BASE, {SOURCE: TEMPLATE.replace("image.tag", "image.tga")})
        assert places(review) == [("effect/undefined-value", "medium", SOURCE, 7)]
        assert idle(review)[0].suggestion == '  tag: "{{ .Values.image.tag }}"'

    def test_a_new_optional_key(self, reviewed):
        added = '  {{- with .Values.replica }}\n  copy: "{{ . }}"\n  {{- end }}\n'
        assert idle(reviewed(BASE, {SOURCE: TEMPLATE + added})) == []

    def test_a_rename_that_leaves_an_environment_behind(self, reviewed):
        renamed = chart(
            template=TEMPLATE.replace("Values.replicas", "Values.replicaCount"),
            defaults=DEFAULTS.replace("replicas", "replicaCount"),
        )
        review = reviewed(BASE, renamed)
        assert places(review) == [("effect/unread-value", "medium", SOURCE, 6)]
        assert PROD in idle(review)[0].message


class TestOverriddenValues:
    @pytest.mark.parametrize(
        ("helm", "winner"),
        [
            ({"valueFiles": ["values-prod.yaml", "late.yaml"]}, "charts/api/late.yaml:1"),
            ({"parameters": [{"name": "replicas", "value": "9"}]}, f"{APP}:14"),
        ],
    )
    def test_names_the_line_that_wins(self, reviewed, helm, winner):
        base = BASE | {APP: app(**helm), "charts/api/late.yaml": "replicas: 9\n"}
        review = reviewed(base, {PROD: "replicas: 5\n"})
        assert places(review) == [("effect/overridden", "medium", PROD, 1)]
        assert winner in idle(review)[0].message

    @pytest.mark.parametrize("staging", ["replicas: 2\n", "{}\n"], ids=["in every environment", "in one"])
    def test_a_default_is_there_to_be_overridden(self, reviewed, staging):
        other = {"argo/staging.yaml": app("staging", valueFiles=["s.yaml"]), "charts/api/s.yaml": staging}
        change = {"charts/api/values.yaml": DEFAULTS.replace("replicas: 1", "replicas: 7")}
        assert idle(reviewed(BASE | other, change)) == []


class TestDuplicateKeys:
    def test_the_first_value_is_lost(self, reviewed):
        text = "image:\n  tag: v2.0\nreplicas: 3\n"
        review = reviewed(BASE | {PROD: text}, {PROD: text + "image:\n  tag: v3.0\n"})
        assert places(review) == [("effect/duplicate-key", "medium", PROD, 4)]

    @pytest.mark.parametrize(
        "change",
        [
            {PROD: "replicas: 3\nreplicas: 3\n"},
            {PROD: "resources:\n  script: |\n    a: 1\n    a: 2\n"},
            {PROD: "users:\n- name: a\n  role: b\n- name: c\n  role: d\n"},
            {SOURCE: TEMPLATE + "  {{- if .Values.replicas }}\n  a: b\n  {{- else }}\n  a: c\n  {{- end }}\n"},
        ],
        ids=["the same value", "a script", "two items", "two branches"],
    )
    def test_passes_over(self, reviewed, change):
        assert idle(reviewed(BASE, change)) == []
