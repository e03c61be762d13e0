"""The real `helmfile template` is the judge of which releases there are, and of their objects."""

import os
import subprocess

import pytest

from mergeops.apps.documents import overlay
from mergeops.apps.render.rendered import as_resources, output_documents
from tests.integrations.helmfile.layouts import ECHO_CHART, texts
from tests.samples import deployment

ENVIRONMENTS_AND_BASES = {
    "helmfile.yaml.gotmpl": """
        bases: [bases/environments.yaml, bases/more.yaml]
        values:
          - {size: 1, flag: true, nested: {kept: a, gone: b}, list: [1, 2], cache: {enabled: true}}
        ---
        bases: [bases/releases.yaml.gotmpl]
        releases:
          - name: app
            namespace: ns-{{ .Environment.Name }}
            chart: charts/echo
            values:
              - plain.yaml
              - all.yaml.gotmpl
              - {inline: yes, number: 1.10, octal: 0644, untouched: '{{ "{{ .Values.x }}" }}'}
              - last.yaml
            set:
              - {name: a.version, value: 1.10}
              - {name: a.comma, value: "x,y"}
              - {name: a.list, values: [p, q]}
              - {name: a.file, file: plain.yaml}
            setString:
              - {name: a.text, value: 5}
          - {name: cache, namespace: x, chart: ./charts/echo, condition: cache.enabled}
          - {name: debug, namespace: x, chart: ./charts/echo, installed: {{ ne .Environment.Name "production" }}}
        """,
    "bases/environments.yaml": """
        environments:
          staging: {values: [env/common.yaml]}
          production: {values: [env/common.yaml, env/production/*], kubeContext: live}
        """,
    "bases/more.yaml": "environments:\n  production: {values: [{size: 9}]}\n",
    "bases/releases.yaml.gotmpl": "releases:\n- {name: size-{{ .Values.size }}, namespace: x, chart: charts/echo}\n",
    "env/common.yaml": "size: 2\nword: off\nlist: [3]\nempty: text\nnested: {gone: null}\nbig: 12345678\n",
    "env/production/a.yaml": "flag: false\nempty: ''\nlist: [null, 7]\ncache: {enabled: false}\n",
    "env/production/b.yaml.gotmpl": "where: {{ .Environment.Name }}\n",
    "plain.yaml": "fromPlain: yes\nfromChart: {a: null}\nover: plain\n",
    "all.yaml.gotmpl": """
        over: template
        state: {{ toJson .Values }}
        environment: {{ toJson .Environment.Values }}
        printed: "{{ .Values.big }} {{ .Values.word }} {{ .StateValues.size }} {{ .Environment.KubeContext }}"
        release: {{ .Release.Name }}/{{ .Release.Namespace }}/{{ .Release.Labels.chart }}
        """,
    "last.yaml": " number: 2\nignored: as it is less indented\n",
}

TEMPLATES = {
    "helmfile.yaml": """
        environments:
          staging: {values: [{tier: {name: gold}}]}
        ---
        commonLabels: {team: shop}
        templates:
          anchored: &anchored
            chart: ./charts/echo
            namespace: "{{ .Release.Name }}-ns"
          base:
            chart: ./charts/echo
            namespace: base
            installed: true
            missingFileHandler: Warn
            values: ["values/{{ .Release.Name }}.yaml.gotmpl", "values/{{ .Environment.Name }}/none.yaml"]
            set: [{name: fromBase, value: x}]
          labelled:
            inherit: [{template: base}]
            valuesTemplate:
              - {team: "{{ .Release.Labels.team }}", tier: "{{ .Values.tier.name }}"}
            setTemplate: [{name: "of.{{ .Release.Name }}", value: "{{ .Release.Namespace }}"}]
        releases:
          - {name: one, <<: *anchored}
          - {name: two, namespace: own, inherit: [{template: labelled}], values: [{own: 1}]}
          - {name: three, inherit: [{template: base, except: [set]}]}
          - {name: four, inherit: [{template: base}], installed: false}
          - {name: five, <<: *anchored, installedTemplate: '{{ eq .Release.Name "six" }}'}
        """,
    "values/_helpers.tpl": '{{ define "greeting" }}hello {{ .Release.Name }}{{ end }}\n',
    "values/shared.txt": 'name: {{ .Release.Name }}\nnested: {{ readFile "note.txt" | trim | quote }}\n',
    "values/note.txt": "a `note` with }} in it\n",
    "values/two.txt": "computed\n",
    "values/sub/a.txt": "",
    "values/two.yaml.gotmpl": """
        {{/* exec "in a comment" */ -}}
        greeting: {{ include "greeting" . }}
        shared:
        {{ tpl (readFile "shared.txt") . | indent 2 }}
        computed: {{ printf "%s.txt" .Release.Name | readFile | quote }}
        piped: {{ . | tpl "{{ isFile `note.txt` }}-{{ `exec` }}" }}
        exists: {{ ternary "a" "b" (and (isDir "sub") (not (isFile "none"))) }}
        files: {{ readDir "." | toJson }}
        entries: "{{ range readDirEntries "." }}{{ .Name }}={{ .IsDir }} {{ end }}"
        optional: {{ env "NOT_SET" | default "fallback" }}
        got: {{ .Values | get "tier.missing" "none" }}
        """,
}

NESTED = {
    "helmfile.yaml": """
        environments: {staging: {}, production: {}}
        ---
        helmfiles:
          - apps/*/helmfile.yaml.gotmpl
          - path: shared/release.yaml.gotmpl
            values: [{name: first, size: 1}, shared/given.yaml]
          - path: shared/release.yaml.gotmpl
            values: [{name: second}]
            selectors: ["tier=front,name!=none"]
        """,
    "apps/a/helmfile.yaml.gotmpl": """
        environments: {production: {}}
        ---
        namespace: forced
        releases: [{name: a, namespace: x, chart: ../../charts/echo}]
        """,
    "apps/b/helmfile.yaml.gotmpl": "releases: [{name: only-in-default, namespace: x, chart: ../../charts/echo}]\n",
    "shared/given.yaml": "size: 4\n",
    "shared/release.yaml.gotmpl": """
        values: [{size: 0}]
        ---
        releases:
          - {name: {{ .Values.name }}, namespace: x, chart: ../charts/echo, labels: {tier: front}, values: [v.gotmpl]}
          - {name: {{ .Values.name }}-back, namespace: x, chart: ../charts/echo}
        """,
    "shared/v.gotmpl": "size: {{ .Values.size }}\n",
}

FOLDERS_AND_PATCHES = {
    "helmfile.d/10-folders.yaml": """
        releases:
          - {name: plain, namespace: x, chart: ../plain}
          - name: built
            namespace: x
            chart: ../built
            values: [{namePrefix: new-, images: [{name: api, newTag: "2.0"}]}]
        """,
    "helmfile.d/20-patches.yaml": """
        releases:
          - name: patched
            namespace: x
            chart: ../charts/echo
            strategicMergePatches: [../patch.yaml.gotmpl]
            jsonPatches:
              - target: {version: v1, kind: ConfigMap, name: patched}
                patch: [{op: add, path: /data/added, value: "1"}]
            transformers:
              - apiVersion: builtin
                kind: LabelTransformer
                metadata: {name: labels}
                labels: {team: shop}
                fieldSpecs: [{path: metadata/labels, create: true}]
        """,
    "patch.yaml.gotmpl": """
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: patched, namespace: x}
        data: {merged: {{ .Release.Name }}}
        """,
    "plain/a.yaml": deployment("a"),
    "plain/deeper/b.yml": deployment("b"),
    "built/kustomization.yaml": "resources: [api.yaml]\n",
    "built/api.yaml": deployment("api"),
}

ANY_ENVIRONMENT = {
    "helmfile.yaml.gotmpl": """
        environments:
          {{ .Environment.Name }}:
            values: [env/common.yaml, "env/{{ .Environment.Name }}.yaml"]
        ---
        releases: [{name: replaced-by-the-next-part, chart: charts/echo}]
        ---
        releases: [{name: size-{{ .Values.size }}, namespace: x, chart: charts/echo}]
        """,
    "env/common.yaml": "size: 1\n",
    "env/east.yaml": "size: 2\n",
    "env/west.yaml": "{}\n",
}

LAYOUTS = {
    "environments and bases": (ENVIRONMENTS_AND_BASES, ["staging", "production"]),
    "templates": (TEMPLATES, ["staging"]),
    "nested": (NESTED, ["staging", "production"]),
    "folders and patches": (FOLDERS_AND_PATCHES, ["default"]),
    "any environment": (ANY_ENVIRONMENT, ["east", "west"]),
}


def by_name(resources):
    """An object that names no namespace goes to its release's, whether or not Helmfile writes that into it."""
    return {each.identity: overlay(each.body, {"metadata": {"namespace": each.namespace}}) for each in resources}


def real_objects(files, environment, scratch):
    for path, text in files.items():
        (scratch / path).parent.mkdir(parents=True, exist_ok=True)
        (scratch / path).write_text(text)
    command = ["helmfile", "--environment", environment, "template", "--skip-deps", "--include-crds", "--skip-tests"]
    variables = {"PATH": os.environ["PATH"], "HOME": str(scratch.parent / "home")}
    done = subprocess.run(command, cwd=scratch, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return by_name(as_resources(output_documents(done.stdout), None))


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_environment_renders_as_helmfile_renders_it(catalog_of, tmp_path, name):
    layout, environments = LAYOUTS[name]
    files = ECHO_CHART | texts(layout)
    catalog = catalog_of(files)

    assert {each.environment for each in catalog.targets} == set(environments)
    for environment in environments:
        renderings = [catalog.rendered(each) for each in catalog.targets if each.environment == environment]
        assert [(each.error, each.omissions) for each in renderings if each.error or each.omissions] == []
        ours = by_name(resource for each in renderings for resource in each.resources)
        assert ours == real_objects(files, environment, tmp_path / "real")
