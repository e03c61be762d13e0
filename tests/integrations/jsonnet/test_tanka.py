import json

import pytest

from mergeops.core.errors import InputError
from mergeops.plans.edits import Promote, Scale, SetImage, SetValue
from tests.fakes.charts import FakeChartHost
from tests.samples import URL, chart, dump

WEB = """\
{
  _config:: { replicas: 1, image: 'web:1.0', privileged: false },
  deployment: {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'web' },
    spec: {
      replicas: $._config.replicas,
      selector: { matchLabels: { app: 'web' } },
      template: {
        metadata: { labels: { app: 'web' } },
        local security = { privileged: $._config.privileged },
        spec: { containers: [{ name: 'web', image: $._config.image, securityContext: security }] },
      },
    },
  },
}
"""
MAIN = """\
// import 'commented.libsonnet'
(import 'web.libsonnet') {
  _config+:: {
    replicas: %d,
    image: 'web:%s',
  },
}
"""
INLINE = """\
local environment(name, replicas) = {
  apiVersion: 'tanka.dev/v1alpha1',
  kind: 'Environment',
  metadata: { name: name },
  spec: { namespace: 'shop' },
  data: (import 'web.libsonnet') { _config+:: { replicas: replicas } },
};
{ a: environment('dev', 1), b: [environment('prod', 3)] }
"""
PROD, DEV = "environments/prod/main.jsonnet", "environments/dev/main.jsonnet"
HELM = "std.native('helmTemplate')('api', './charts/api', { calledFrom: std.thisFile, values: { size: 7 } })"


def project(prod=None, **spec):
    described = json.dumps({"spec": {"namespace": "shop", **spec}})
    specs = {f"environments/{each}/spec.json": described for each in ("dev", "prod")}
    programs = {"lib/web.libsonnet": WEB, DEV: MAIN % (1, "1.1"), PROD: prod or MAIN % (3, "1.0")}
    return {"jsonnetfile.json": "{}", **specs, **programs}


def holding(expression):
    return (
        f"{{ map: {{ apiVersion: 'v1', kind: 'ConfigMap', metadata: {{ name: 'a' }}, data: {{ a: {expression} }} }} }}"
    )


@pytest.fixture
def production(catalog_of):
    def render(files):
        catalog = catalog_of(files)
        return catalog.rendered(next(each for each in catalog.targets if each.home == PROD))

    return render


def test_environments_are_targets_with_exact_inputs(catalog_of):
    catalog = catalog_of(project() | {"lib/commented.libsonnet": "{}"})
    assert [each.label for each in catalog.targets] == ["shop in dev", "shop in prod"]
    inputs = catalog.existing_inputs(catalog.targets[1])
    assert inputs == {PROD, "environments/prod/spec.json", "jsonnetfile.json", "lib/web.libsonnet"}


def test_a_finding_is_on_the_line_of_the_library_and_names_each_environment(reviewed):
    edited = WEB.replace("privileged: false", "privileged: true").replace(
        "spec: {\n", "spec: {\n      paused: false,\n"
    )
    review = reviewed(project(), {"lib/web.libsonnet": edited})
    (finding,) = (each for each in review.findings if each.rule == "pods/privileged")
    assert (finding.path, finding.line, review.complete) == ("lib/web.libsonnet", 2, True)
    assert {each.environment for each in review.changes} == {"dev", "prod"}


def test_a_new_file_that_takes_an_imports_place_is_reviewed(reviewed):
    review = reviewed(project(), {"environments/prod/web.libsonnet": "{}"})
    assert [(each.change, each.environment) for each in review.changes] == [("removed", "prod")]


def test_inline_environments(catalog_of):
    catalog = catalog_of({"jsonnetfile.json": "{}", "lib/web.libsonnet": WEB, "environments/web/main.jsonnet": INLINE})
    replicas = {each.label: catalog.rendered(each).resources[0].body["spec"]["replicas"] for each in catalog.targets}
    assert replicas == {"web in dev": 1, "web in prod": 3}


def test_the_environment_adds_its_labels(production):
    (found,) = production(project(injectLabels=True, resourceDefaults={"labels": {"team": "a"}})).resources
    labels = found.body["metadata"]["labels"]
    assert (found.body["metadata"]["namespace"], labels["team"], len(labels["tanka.dev/environment"])) == (
        "shop",
        "a",
        48,
    )


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("(import 'tk').env.metadata.name", "environments/prod"),
        (r"std.native('parseYaml')('a: on\n---\nb: [1, true, 12:30]')", [{"a": "on"}, {"b": [1, True, "12:30"]}]),
        ("std.native('regexSubst')('(a+)b', 'aab é', '${1}$$')", "aa$ é"),
        ("std.native('regexMatch')(std.native('escapeStringRegex')('a.b'), 'axb')", False),
        ("importstr /* the text */ @'web.libsonnet'", WEB),
    ],
)
def test_what_tanka_gives_a_program(production, expression, expected):
    assert production(project(holding(expression))).resources[0].body["data"]["a"] == expected


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("{ a: ", f"{PROD}:1"),
        ("{ a: { replicas: 1 } }", "Tanka rejects `.a.replicas`"),
        ("local f(x) = f(x) + 1; f(1)", "max stack"),
        (holding("importstr '../../../outside.txt'"), "couldn't open import"),
        (holding("importstr '/jobs.json'"), "couldn't open import"),
    ],
)
def test_a_broken_program_says_why(production, program, message):
    assert message in production(project(program)).error


def test_a_chart_is_rendered_and_can_be_patched(production, reviewed):
    files = project(f"{HELM} {{ deployment_api+: {{ spec+: {{ paused: true }} }} }}") | chart(
        "environments/prod/charts/api"
    )
    spec = next(each.body["spec"] for each in production(files).resources if each.kind == "Deployment")
    assert (spec["replicas"], spec["paused"]) == (7, True)
    review = reviewed(files, {"environments/prod/charts/api/values.yaml": 'debug: false\ntag: "2.0"\n'})
    assert [each.environment for each in review.changes] == ["prod"]


@pytest.mark.usefixtures("fetching")
def test_a_chart_from_a_chartfile(production):
    with FakeChartHost() as host:
        host.publish("1.0.0")
        listed = {
            "repositories": [{"name": "a", "url": host.url}],
            "requires": [{"chart": "a/api", "version": "1.0.0"}],
        }
        found = production(project(HELM) | {"environments/prod/chartfile.yaml": dump(listed)})
    assert (found.gaps, found.resources[0].body["spec"]["replicas"]) == ([], 7)


@pytest.mark.parametrize("call", [HELM, "std.native('kustomizeBuild')('base', {})"])
def test_what_cannot_be_had_is_not_reviewed(reviewed, call):
    review = reviewed(project(call), {PROD: f"{call} {{ deployment_api+: {{ spec+: {{ paused: true }} }} }}"})
    assert (review.complete, review.findings) == (False, [])


def locked(url, commit):
    entry = {"source": {"git": {"remote": f"{url}/acme/libs.git", "subdir": "web"}}, "version": commit}
    return {"jsonnetfile.lock.json": json.dumps({"dependencies": [entry]})}


def test_a_library_is_fetched_at_its_locked_commit(request, reviewed, git_host):
    library = {"web/main.libsonnet": WEB + " + (import 'k.libsonnet')"}
    remote = git_host.add("acme/libs", library)
    newer = {"web/main.libsonnet": library["web/main.libsonnet"].replace("privileged: false", "privileged: true")}
    old, new = remote.commit({"a": ""}), remote.commit(newer)
    base = project("import 'web/main.libsonnet'") | {"lib/k.libsonnet": "{}"} | locked(git_host.url, old)
    assert "was not fetched" in reviewed(base, locked(git_host.url, new)).not_reviewed[0].reason
    request.getfixturevalue("fetching")
    review = reviewed(base, locked(git_host.url, new))
    assert ([(each.rule, each.path) for each in review.findings], review.complete) == (
        [("pods/privileged", "jsonnetfile.lock.json")],
        True,
    )


def test_an_application_in_jsonnet_is_followed(catalog_of):
    spec = {"source": {"repoURL": URL, "path": "charts/api"}, "destination": {"namespace": "shop"}}
    owner = f"{{ apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata: {{ name: 'api' }}, spec: {spec} }}"
    (target,) = (each for each in catalog_of(project(owner) | chart()).targets if each.app == "api")
    assert (target.delivery, target.environment) == ("argocd", "prod")


@pytest.mark.parametrize(
    ("action", "edited"),
    [
        (Scale(app="web", environment="prod", replicas=5), MAIN % (5, "1.0")),
        (SetImage(app="shop", environment="prod", image="2.0"), MAIN % (3, "2.0")),
        (Promote(app="shop", source="dev", destination="prod"), MAIN % (3, "1.1")),
        (SetValue(path=PROD, key="_config.replicas", value="4"), MAIN % (4, "1.0")),
    ],
)
def test_fixed_commands_edit_the_literal(catalog_of, action, edited):
    assert action.edit(catalog_of(project())).files == {PROD: edited.encode()}


def test_a_literal_that_other_environments_share_is_not_edited(catalog_of):
    catalog = catalog_of(project("import 'web.libsonnet'") | {DEV: "import 'web.libsonnet'"})
    with pytest.raises(InputError, match="would also change shop in dev"):
        Scale(app="shop", environment="prod", replicas=5).edit(catalog)


@pytest.mark.parametrize("program", ["{ size: 1 + 2 }", "{ size: 1 } + { size: 2 }", "{ other: 1 }"])
def test_set_refuses_what_is_not_one_literal(catalog_of, program):
    with pytest.raises(InputError, match="cannot be set"):
        SetValue(path=PROD, key="size", value="4").edit(catalog_of(project(program)))
