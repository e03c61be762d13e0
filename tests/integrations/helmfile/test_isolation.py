"""Nothing that a helmfile names is run, and nothing outside the repository is read, even with no confinement."""

import json

import pytest

from mergeops.apps.render.confinement import launch
from tests.integrations.helmfile.layouts import ECHO_CHART, one_release

CONTENT = "text-from-outside"


@pytest.fixture
def outside(tmp_path, monkeypatch):
    """A file and a program of the test's own. The program leaves a mark if it is run."""
    monkeypatch.setattr(launch, "obstacle", lambda: "This machine cannot confine programs.")
    (tmp_path / "outside.yaml").write_text(f"leak: {CONTENT}\n")
    (tmp_path / "program").write_text(f"#!/bin/sh\necho > {tmp_path}/ran\n")
    (tmp_path / "program").chmod(0o755)
    yield tmp_path
    assert not (tmp_path / "ran").exists()


def rendering(catalog_of, files):
    catalog = catalog_of(files)
    [target] = (each for each in catalog.targets if not each.inferred_from)
    rendered = catalog.rendered(target)
    assert CONTENT not in repr([rendered, [each.body for each in rendered.resources]])
    return rendered


def values_in(rendered):
    return json.loads(rendered.resources[0].body["data"]["values"])


def test_programs_and_secret_back_ends_give_stand_ins(catalog_of, outside):
    program, reference = f"{outside}/program", f"ref+file://{outside}/outside.yaml"
    values = f"""
a: {{{{ exec "{program}" (list) }}}}
b: {{{{ "input" | envExec (dict) "{program}" (list) | quote }}}}
c: {{{{ fetchSecretValue "{reference}" }}}}
d: {reference}
e: {{{{ tpl (print "{{{{ fetchSecret" "Value `{reference}` }}}}") . }}}}
f: [{{{{ requiredEnv "HOME" }}}}, {{{{ env "PATH" }}}}]
g: {{{{ (expandSecretRefs (dict "a" "{reference}")).a }}}}
"""
    hooks = f"hooks: [{{events: [prepare, cleanup], command: {program}}}]\n"
    binaries = f"helmBinary: {program}\nkustomizeBinary: {program}\n"
    secrets = "environments: {default: {secrets: [secrets.yaml]}}\n---\n"
    files = one_release(values, f"  postRenderer: {program}\n  {hooks}", secrets + binaries + hooks)

    rendered = rendering(catalog_of, files | {"secrets.yaml": "password: ENC[AES256_GCM,data:AA==]\nsops: {}\n"})

    assert values_in(rendered) == {
        **dict.fromkeys("ab", f"${{exec:{program}}}"),
        **dict.fromkeys("cdeg", f"${{{reference}}}"),
        "f": ["${HOME}", "${PATH}"],
        "fromChart": {"a": 1, "b": 2},
    }
    assert ["post-renderer" in each.reason for each in rendered.omissions] == [True]


@pytest.mark.parametrize(
    "values",
    [
        'a: {{ readFile "OUTSIDE" | quote }}',
        'a: {{ readFile (print "../../../../../../.." "OUTSIDE") | quote }}',
        'a: {{ tpl (print "{{ read" "File `OUTSIDE` }}") . | quote }}',
    ],
)
def test_a_template_reads_nothing_outside_the_repository(catalog_of, outside, values):
    rendered = rendering(catalog_of, one_release(values.replace("OUTSIDE", f"{outside}/outside.yaml")))
    assert "outside the repository" in rendered.error


@pytest.mark.parametrize(
    "state",
    [
        "bases: [OUTSIDE]",
        "helmfiles: [OUTSIDE]",
        "environments: {default: {values: [OUTSIDE]}}",
        "releases: [{name: a, chart: ./charts/echo, values: [OUTSIDE]}]",
        "releases: [{name: a, chart: ./charts/echo, set: [{name: a, file: OUTSIDE}]}]",
    ],
)
def test_a_helmfile_names_nothing_outside_the_repository(catalog_of, outside, state):
    files = ECHO_CHART | {"helmfile.yaml": state.replace("OUTSIDE", f"{outside}/outside.yaml")}
    assert "outside the repository" in rendering(catalog_of, files).error
