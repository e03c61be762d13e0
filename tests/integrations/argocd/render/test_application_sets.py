"""The lab compares these with the real Argo CD. Here are the rules one by one."""

import pytest

from mergeops.apps.render import sandbox
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.integrations.argocd.render.application_sets import expand
from tests.integrations.argocd.render.shapes import changes_in, echoing, reasons_in
from tests.samples import URL, dump, manifest

ELEMENT = {"name": "Shop_EU", "size": 1234567, "on": True, "zones": ["a", "b"], "deep": {"key": "v"}}


def listing(*elements):
    return {"list": {"elements": list(elements)}}


def application_set(generator, value, name="api", **spec):
    source = {"repoURL": URL, "path": "charts/api", "helm": {"valuesObject": {"value": value}}}
    template = {"metadata": {"name": name}, "spec": {"project": "shop", "source": source}}
    fields = {"generators": [generator], "template": template, **spec}
    return manifest("ApplicationSet", "set", "argoproj.io/v1alpha1", spec=fields)


@pytest.fixture
def values(snapshot_of):
    """Expands an ApplicationSet, and gives what its template's one value becomes in each Application."""

    def run(body, files=None):
        generated = expand(Tree(snapshot_of(files or {"README.md": ""})), body).applications
        return [each.body["spec"]["source"]["helm"]["valuesObject"]["value"] for each in generated]

    return run


def test_go_templates(values):
    expected = {
        "{{ .size }} {{ .on }} {{ index .zones 1 }}": "1.234567e+06 true b",
        "{{ .size | int }}{{ range .zones }} {{ . | upper }}{{ $.deep.key }}{{ end }}": "1234567 Av Bv",
        "{{- if .on -}} yes {{- else }}no{{ end }}{{/* it's */}}": "yes",
        "{{ normalize .name }} {{ .name | normalize | len }}": "shop-eu 7",
        '{{ "one.two/three" | slugify }} {{ slugify 9 "one.two/three" }} {{ slugify 9 false "one.two/three" }}': (
            "one-two-three one-two one-two-t"
        ),
        '{{ .absent.deeper }} {{ .absent | default "x" }} {{ "}} .a.b normalize" }}': "<no value> x }} .a.b normalize",
    }
    body = application_set(listing(ELEMENT), {"texts": list(expected), "{{ .name | lower }}": 1}, goTemplate=True)
    assert values(body) == [{"texts": list(expected.values()), "shop_eu": 1}]


def test_plain_placeholders_start_no_program(values, monkeypatch):
    monkeypatch.delattr(sandbox, "run")
    body = application_set(listing(ELEMENT), "{{ .deep.key }}{{.size}}{{ index .zones 0 }}", goTemplate=True)
    assert values(body) == ["v1.234567e+06a"]


def test_a_missing_key_can_be_an_error_but_only_where_it_is_reached(values):
    strict = {"goTemplate": True, "goTemplateOptions": ["missingkey=error"]}
    guarded = '{{ if hasKey . "absent" }}{{ .absent }}{{ end }}{{ with .deep }}{{ .key }}{{ end }}'
    assert values(application_set(listing(ELEMENT), guarded, **strict)) == ["v"]
    with pytest.raises(InputError, match="no parameter has the key absent"):
        values(application_set(listing(ELEMENT), '{{ .deep.absent | default "x" }}', **strict))


def test_the_older_style_leaves_what_it_does_not_know(values):
    body = application_set(listing({"a": "1", "values": {"b": "2"}}), "{{a}} {{ values.b }} {{ .a }} {{a | upper}}")
    assert values(body) == ["1 2 {{ .a }} {{a | upper}}"]


def test_a_matrix_fills_its_second_generator_from_its_first(values):
    first = {"git": {"files": [{"path": "envs/*.yaml"}], "values": {"env": "{{ .path.filename }}"}}}
    second = {"list": {"elementsYaml": "{{ toJson .apps }}"}, "selector": {"matchLabels": {"on": "true"}}}
    generator = {"matrix": {"generators": [first, second]}}
    body = application_set(generator, "{{ .values.env }} {{ .name }}", "{{ .name }}", goTemplate=True)
    files = {"envs/eu/prod.yaml": dump({"apps": [{"name": "a", "on": True}, {"name": "b", "on": False}]})}
    assert values(body, files) == ["prod.yaml a"]


def test_a_merge_overrides_by_key(values):
    base = listing({"n": "a", "v": {"x": 1, "y": 1}}, {"n": "b", "v": {"x": 1, "y": 1}})
    generator = {"merge": {"mergeKeys": ["n"], "generators": [base, listing({"n": "b", "v": {"y": 2}}, {"n": "c"})]}}
    assert values(application_set(generator, "{{ .v.x }}{{ .v.y }}", "{{ .n }}", goTemplate=True)) == ["11", "12"]


def test_a_star_stays_in_one_folder_for_directories_and_hidden_ones_are_left_out(values):
    generator = {"git": {"directories": [{"path": "apps/**"}], "pathParamPrefix": "in"}}
    files = {"apps/a/deep/x": "", "apps/.hidden/x": ""}
    assert values(application_set(generator, "{{in.path}}", "{{in.path[1]}}"), files) == ["apps/a"]


def test_a_generators_template_and_then_the_patch_win(snapshot_of):
    own = {"spec": {"project": "", "destination": {"namespace": "own"}, "source": {"path": "own"}}}
    patch = "spec: {project: other, source: {helm: null{{ if .on }}, path: patched{{ end }}}}"
    body = application_set({"list": {"elements": [ELEMENT], "template": own}}, "", goTemplate=True, templatePatch=patch)
    ((application, *_),) = expand(Tree(snapshot_of({"a": ""})), body).applications
    source = {"repoURL": URL, "path": "patched"}
    assert application["spec"] == {"project": "shop", "source": source, "destination": {"namespace": "own"}}


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (application_set({"pullRequest": {}}, ""), "pullRequest generator needs the API"),
        (application_set({"matrix": {"generators": [listing(), {"plugin": {}}]}}, ""), "plugin generator"),
        (application_set({"git": {"repoURL": "other", "files": [{"path": "x/*"}]}}, ""), "another repository"),
        (application_set(listing({"a": "1"}, {"a": "2"}), ""), "2 Applications called api"),
        (application_set(listing({"a": "1"}), "", "{{ .a }}"), "goTemplate"),
        (application_set(listing({"a": 1}), ""), "`a` in its list generator is not text"),
        (application_set(listing(ELEMENT), "{{ now }}", goTemplate=True), "something else each time"),
        (application_set(listing(ELEMENT), '{{ lookup "" "" "" "" }}', goTemplate=True), "does not have"),
        (application_set(listing(ELEMENT), "{{ if }}", goTemplate=True), "missing value for if"),
        (application_set(listing(ELEMENT), "", "{{ .name }}", goTemplate=True), "not valid"),
    ],
)
def test_what_is_not_expanded_says_why(values, body, reason):
    with pytest.raises(InputError, match=reason):
        values(body)


def test_each_file_of_a_matrix_is_reviewed(reviewed):
    files = [{"git": {"files": [{"path": f"{each}/*.json"}], "pathParamPrefix": each}} for each in ("a", "b")]
    body = application_set({"matrix": {"generators": files}}, "{{x}}{{z}}")
    base = echoing() | {"argo/api.yaml": dump(body), "a/1.json": '{"x": 1}', "b/1.json": '{"z": 1}'}
    for path, text in (("a/1.json", '{"x": 2}'), ("b/1.json", '{"z": 2}')):
        review = reviewed(base, {path: text})
        assert (changes_in(review), review.reviewed) == ([("modified", "ConfigMap")], [path])


def test_its_applications_inherit_an_unknown_field_and_a_pinned_generator(rendered):
    body = application_set({"git": {"directories": [{"path": "charts/*"}], "revision": "v1.0.0"}}, "", future=1)
    unknown, pinned = rendered(echoing() | {"argo/api.yaml": dump(body)}).gaps
    assert ("`spec.future`" in unknown.reason, "revision v1.0.0" in pinned.reason) == (True, True)


def test_a_revision_that_a_generator_reads_from_a_file_is_listed(reviewed):
    body = application_set({"git": {"files": [{"path": "envs/*.json"}]}}, "")
    body["spec"]["template"]["spec"]["source"]["targetRevision"] = "{{revision}}"
    base = echoing() | {"argo/api.yaml": dump(body), "envs/a.json": '{"revision": "HEAD"}'}
    assert "revision wip" in reasons_in(reviewed(base, {"envs/a.json": '{"revision": "wip"}'}))
