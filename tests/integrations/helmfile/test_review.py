import pytest

from mergeops.core import programs
from tests.integrations.helmfile.layouts import HELMFILE, SHOP, one_release, replaced
from tests.samples import line_of

API = "values/api.yaml.gotmpl"
IN_PRODUCTION = '{{ if eq .Environment.Name "production" }}\nsecurityContext: {privileged: true}\n{{ end }}\n'
IF_DEBUG = '{{ if eq (env "DEBUG") "true" }}\nsecurityContext: {runAsUser: 1}\n{{ end }}\n'
WITH_A_BRANCH = (
    SHOP | {API: SHOP[API] + IF_DEBUG} | replaced(SHOP, HELMFILE, "  staging:\n    values: [env/staging.env]\n", "")
)


def reasons(review):
    return " ".join(each.reason for each in review.not_reviewed)


def test_each_release_is_a_target_in_each_environment(catalog_of):
    files = SHOP | replaced(SHOP, HELMFILE, "{{ .Environment.Name }}", "eu-{{ .Environment.Name }}")
    assert {(each.app, each.environment, each.cluster, each.namespace) for each in catalog_of(files).targets} == {
        (app, name, f"eu-{name}", "shop") for app in ("api", "web") for name in ("staging", "production")
    }


def test_a_value_of_an_environment_reaches_only_the_release_that_uses_it(reviewed):
    review = reviewed(SHOP, replaced(SHOP, "env/staging.env", 'API_TAG: "2.1"', 'API_TAG: "latest"'))
    assert (review.complete, review.reviewed) == (True, ["env/staging.env"])
    assert [(each.app, each.environment) for each in review.changes] == [("api", "staging")]
    assert {(each.path, each.line) for each in review.findings} == {("env/staging.env", 1)}


def test_a_finding_in_a_template_has_its_line_and_its_environment(reviewed):
    text = SHOP[API] + IN_PRODUCTION
    review = reviewed(SHOP, {API: text})
    found = {(each.path, each.line, *each.targets) for each in review.findings if "privileged" in each.rule}
    assert (found, review.complete) == ({(API, line_of(text, "privileged"), "api in production")}, True)


def test_a_release_that_is_switched_off_loses_its_objects(reviewed):
    review = reviewed(SHOP, replaced(SHOP, HELMFILE, "- name: web\n", "- name: web\n    installed: false\n"))
    assert {(each.app, each.change) for each in review.changes} == {("web", "removed")}


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [(API, "api.{{", "www.{{"), (HELMFILE, "- name: web\n", "- name: web\n    timeout: 600\n")],
)
def test_a_change_beside_what_is_unknown_is_fully_reviewed(reviewed, path, old, new):
    assert reviewed(WITH_A_BRANCH, replaced(WITH_A_BRANCH, path, old, new)).reviewed == [path]


@pytest.mark.parametrize(
    ("path", "old", "new", "reason"),
    [
        (API, "runAsUser: 1", "privileged: true", "the variable DEBUG"),
        (API, IF_DEBUG, "", "the variable DEBUG"),
        (API, "replicaCount: 3", 'replicaCount: {{ env "SIZE" | default 3 }}', "the variable SIZE"),
        (API, "BASE_DOMAIN", "OTHER", "the variable OTHER"),
        (API, "replicaCount: 3", '{{ exec "sops" (list "-d" "a.yaml") }}', "the output of the command sops"),
        ("env/production.env", '"2.0"', "ref+vault://tags/api", "the secret ref+vault://tags/api"),
        (HELMFILE, "releases:", "hooks: [{events: [presync], command: ./x}]\nreleases:", "hooks"),
        (HELMFILE, "- name: web\n", "- name: web\n    force: true\n", "`force`"),
        (HELMFILE, "{{ .Environment.Name }}", "other-{{ .Environment.Name }}", "kube context"),
        (HELMFILE, "releases:\n", 'releases:\n{{ if env "X" }}\n  - {name: x, chart: a/b}\n{{ end }}\n', "variable X"),
        (HELMFILE, "releases:", "helmfiles: ['git::https://example.com/a.git@b.yaml']\nreleases:", "is remote"),
        (
            "charts/app/templates/deployment.yaml",
            "      containers:",
            '{{ if eq (toString .Values.domain) "a.com" }}\n      hostPID: true\n{{ end }}\n      containers:',
            "the variable BASE_DOMAIN",
        ),
    ],
)
def test_what_no_rendering_shows_is_listed(reviewed, path, old, new, reason):
    review = reviewed(WITH_A_BRANCH, replaced(WITH_A_BRANCH, path, old, new))
    assert (review.complete, review.reviewed) == (False, [])
    assert reason in reasons(review)


def test_a_value_that_only_a_hidden_branch_uses_is_listed(reviewed):
    base = SHOP | {
        API: SHOP[API] + IF_DEBUG.replace("1}", "{{ .Values.USER }} }"),
        "env/production.env": "API_TAG: a\nWEB_TAG: a\nUSER: 1\n",
    }
    assert "the variable DEBUG" in reasons(reviewed(base, replaced(base, "env/production.env", "USER: 1", "USER: 0")))


def test_a_change_to_an_encrypted_value_is_listed(reviewed):
    base = one_release("a: 1\n", "  secrets: [secrets.yaml]\n") | {"secrets.yaml": "key: ENC[AES256_GCM,data:AA==]\n"}
    assert "encrypted with SOPS" in reasons(reviewed(base, replaced(base, "secrets.yaml", "AA", "BB")))


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        (API, "API_TAG", "API_TGA", 'line 4: map has no entry for key "API_TGA"'),
        (HELMFILE, "{{ .Environment.Name }}", "{{ nonsense }}", 'line 8: function "nonsense" not defined'),
    ],
)
def test_a_broken_template_is_a_finding_and_removes_nothing(reviewed, path, old, new, message):
    review = reviewed(SHOP, replaced(SHOP, path, old, new))
    assert (review.changes, review.complete) == ([], False)
    assert {(each.path, message in each.message) for each in review.findings} == {(path, True)}


def test_an_environment_that_is_out_of_use_does_not_hold_up_the_others(reviewed):
    base = SHOP | replaced(SHOP, HELMFILE, "environments:\n", "environments:\n  scratch: {values: [none.env]}\n")
    assert reviewed(base, replaced(base, HELMFILE, "releases:", "# Apps\nreleases:")).complete


def test_a_helmfile_that_is_left_out_of_its_list_is_removed(reviewed):
    release = "releases: [{name: NAME, chart: ../../charts/app}]\n"
    base = {path: text for path, text in SHOP.items() if path.startswith("charts/")}
    base |= {f"apps/{name}/helmfile.yaml": release.replace("NAME", name) for name in ("api", "web")}
    base["helmfile.yaml"] = "helmfiles:\n- apps/api/helmfile.yaml\n- apps/web/helmfile.yaml\n"
    review = reviewed(base, replaced(base, "helmfile.yaml", "- apps/web/helmfile.yaml\n", ""))
    assert {(each.app, each.change) for each in review.changes} == {("web", "removed")}


def test_without_the_program_nothing_that_it_may_read_is_reviewed(reviewed, monkeypatch):
    which = programs.shutil.which
    monkeypatch.setattr(
        programs.shutil, "which", lambda name, **more: None if name == "helmfile" else which(name, **more)
    )
    base = SHOP | replaced(SHOP, HELMFILE, "releases:", "# Not in any cache.\nreleases:")
    review = reviewed(base, replaced(base, "charts/app/values.yaml", "1", "2"))
    assert (review.reviewed, "brew install helmfile" in reasons(review)) == ([], True)


def test_a_file_that_only_a_hidden_branch_reads_is_listed(reviewed):
    base = one_release('{{ if env "DEBUG" }}{{ readFile "debug.yaml" }}{{ end }}') | {"debug.yaml": "a: 1\n"}
    assert "the variable DEBUG" in reasons(reviewed(base, {"debug.yaml": "a: 2\n"}))
