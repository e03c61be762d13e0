import pytest

from tests.integrations.helmfile.layouts import APP_CHART, HELMFILE, SHOP

RELEASE = "releases:\n- {name: api, chart: CHART}\n"


def places(catalog):
    return {(each.app, each.environment, each.cluster) for each in catalog.targets if not each.inferred_from}


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("clusters/east.yaml", RELEASE, {("api", "default", "east")}),
        ("helmfile-staging.yaml", RELEASE, {("api", "staging", None)}),
        ("envs/prod/helmfile.yaml", RELEASE, {("api", "prod", None)}),
        ("helmfile.yaml", "helmDefaults: {kubeContext: gke-prod}\n" + RELEASE, {("api", "prod", "gke-prod")}),
        ("helmwave.yml", RELEASE, set()),
        ("catalog.yaml", "title: Our charts\n" + RELEASE, set()),
        ("examples/helmfile.yaml", RELEASE, set()),
    ],
)
def test_a_helmfile_is_known_by_its_content_and_placed_by_its_path(catalog_of, path, text, expected):
    assert places(catalog_of({path: text.replace("CHART", "acme/api")})) == expected


def test_a_helmfile_from_before_version_1_is_a_template_that_sees_its_own_environments(catalog_of):
    text = (
        "environments:\n  default: {}\n  staging:\n    values: [{name: api}]\n"
        "releases:\n- name: {{ .Values.name }}\n  chart: acme/{{`{{ .Release.Name }}`}}\n"
    )
    [target] = catalog_of({"helmfile.yaml": text}).targets
    assert (target.label, target.sources[0].chart.name) == ("api in staging", "api")


def test_files_as_windows_saves_them_give_the_same_targets(catalog_of):
    saved = {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in SHOP.items() if path not in APP_CHART}
    assert catalog_of(SHOP).targets == catalog_of(saved).targets


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("helmfiles: [helmfile.yaml.gotmpl]\n", "nested more than 10 deep"),
        ("releases: 3\n", "a shape that was not expected"),
        ("releases: [{name: a, chart: a/b, values: [[4]]}]\n", "a shape that was not expected"),
        ("releases: [{name: a, inherit: [{template: x}]}]\n", "The release template x is not defined."),
        ("releases: [{name: a, chart: ./gone}]\n", "There is no chart in gone."),
        ("releases: [{name: a, chart: a/b, condition: on}]\n", "must name a key `enabled`"),
        ("repositories: [{name: a, installed: false}]\n", "a repository has the field `installed`"),
        ('releases: []\n---\n{{ "open }}\n', "line 3: an action, or a comment or a string in it, is not closed"),
    ],
)
def test_a_helmfile_that_cannot_be_loaded_says_why(catalog_of, text, message):
    [target] = catalog_of({HELMFILE: text}).targets
    assert message in target.sources[0].reason


def test_the_files_of_a_release_that_is_never_installed_are_no_app(reviewed):
    state = "releases:\n- {name: api, chart: charts/app, installed: false, values: [api/values.yaml]}\n"
    base = APP_CHART | {"helmfile.yaml": state, "api/values.yaml": "replicaCount: 1\n"}
    review = reviewed(base, {"api/values.yaml": "replicaCount: 2\n", "charts/app/values.yaml": "{}\n"})
    assert (review.complete, review.changes) == (True, [])
    assert {each.reason for each in review.not_reviewed} == {
        "Nothing deploys it: helmfile.yaml installs api in no environment."
    }


def test_secrets_that_are_kept_out_of_git_do_not_stop_a_review(reviewed):
    state = "releases:\n- {name: api, chart: charts/app, values: [api.yaml], secrets: [private/api.yaml]}\n"
    review = reviewed(
        APP_CHART | {"helmfile.yaml": state, "api.yaml": "replicaCount: 2\n"}, {"api.yaml": "replicaCount: 3\n"}
    )
    assert (review.reviewed, len(review.changes)) == (["api.yaml"], 1)


def test_a_helmfile_that_takes_any_name_has_the_environments_that_its_templates_ask_about(catalog_of):
    state = (
        "environments:\n  {{ .Environment.Name }}: {}\n---\nreleases: [{name: api, chart: a/b, values: [v.gotmpl]}]\n"
    )
    files = {HELMFILE: state, "v.gotmpl": 'size: {{ if eq $.Environment.Name "prod" "qa" }}2{{ end }}\n'}
    assert {each.environment for each in catalog_of(files).targets} == {"default", "prod", "qa"}


@pytest.mark.parametrize(("ignored", "is_mistake"), [("/made.yaml\n", False), ("made.*\n!made.yaml\n", True)])
def test_a_missing_base_is_no_mistake_if_git_ignores_it(reviewed, ignored, is_mistake):
    review = reviewed({".gitignore": ignored}, {"helmfile.yaml": "bases: [made.yaml]\n"})
    assert (bool(review.findings), review.complete) == (is_mistake, False)
