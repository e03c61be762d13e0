"""No all-clear without proof: how each changed file is accounted for."""

import json
import shutil

import pytest

from mergeops.flows.review_pull import check_run_for
from mergeops.repo.config import RepoConfig
from mergeops.report.wording import headline
from tests.fakes.git import Symlink
from tests.samples import URL, application, chart, deployment, dump, kustomization, manifest, with_fields

CONFIG = ".github/mergeops.yaml"
PROGRAM = {"package.json": "{}", "src/app.ts": "", "k8s/prod/a.yaml": deployment()}
POLICY = json.dumps({"Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}]})
DATABASE = 'variable "name" {}\nresource "aws_rds_cluster" "db" {\n  database_name = var.name\n}\n'
PRIVILEGED = deployment(securityContext={"privileged": True})


def reasons(review):
    return " ".join(each.reason for each in review.not_reviewed)


def conclusion(review, fail_on="critical"):
    return check_run_for(review, RepoConfig(review={"fail_on": fail_on}), "").conclusion


@pytest.mark.parametrize(
    ("path", "content", "reason"),
    [
        ("k8s/prod/w.yaml.tpl", PRIVILEGED, "template"),
        ("roles/web/templates/w.j2", PRIVILEGED, "template"),
        ("iam/policy.json", POLICY, "policy document"),
        ("src/policy.json", POLICY, "policy document"),
        ("template.yaml", "Resources:\n  B:\n    Type: AWS::S3::Bucket\n", "CloudFormation"),
        ("k8s/prod/.env", "REPLICAS=3\n", "variables"),
        ("k8s/prod/new.yaml", PRIVILEGED.encode("utf-16"), "UTF-16"),
        ("scripts/release", "#!/bin/sh\nkubectl apply -f k8s\n", "script"),
        ("site.yml", "- hosts: all\n", "Ansible"),
        ("deploy/settings.json", "{}", "no app"),
        ("dns/example.org.zone", "@ IN A 192.0.2.1\n", "no app"),
        ("config/limits.yaml", "rate: 5\n", "no app"),
        ("nginx.conf", "server {}\n", "no app"),
        (".ops/a.yaml", PRIVILEGED, "No app"),
        ("ci/deploy/a.yaml", PRIVILEGED, "No app"),
        (".circleci/config.yml", "version: 2\n", "pipeline"),
        ("ecs/task-definition.json", "{}", "no app"),
        ("fly.toml", "app = 1\n", "no app"),
        ("ci/values-prod.yaml", "size: 1\n", "no app"),
        ("deploy/release.py", "run()\n", "program"),
        ("policy/deny.rego", "package main\n", "policy"),
    ],
)
def test_what_may_be_infrastructure_makes_a_review_incomplete(reviewed, path, content, reason):
    review = reviewed(PROGRAM, {path: content})
    assert (review.complete, review.ignored, reason in reasons(review)) == (False, [], True)
    assert headline(review).startswith("1 file not fully reviewed")


def test_an_applications_own_files_are_ignored(reviewed):
    paths = [
        *("src/app.ts", "src/data/rates.yaml", "locales/de.json", "templates/mail.html.j2", "package.json"),
        *("migrations/1.sql", "docs/setup.md", "tests/cases.yaml", ".eslintrc", ".env.example", "k8s/README.md"),
        *("version.json", ".vale/words.txt"),
    ]
    review = reviewed(PROGRAM, dict.fromkeys(paths, "a: 1\n") | {"Makefile": "test:\n\tnpm test\n"})
    assert (review.ignored, review.touches_infrastructure) == (sorted([*paths, "Makefile"]), False)


@pytest.mark.parametrize(
    ("text", "complete"), [('name   =  "a"\n\nx = "b c"', True), ('name = "a"\nx = "b  c"', False)]
)
def test_variables_that_are_only_reformatted_change_nothing_anywhere(reviewed, text, complete):
    base = {"db/main.tf": DATABASE + 'variable "x" {}\n', "vars/prod.tfvars": 'name = "a"\nx = "b c"\n'}
    assert reviewed(base, {"vars/prod.tfvars": text}).complete is complete


@pytest.mark.parametrize("path", [".github/CODEOWNERS", CONFIG, "Dockerfile", "examples/a.yaml"])
def test_a_file_that_deploys_nothing_is_listed_and_leaves_it_complete(reviewed, path):
    review = reviewed(PROGRAM, {path: PRIVILEGED})
    assert ([each.path for each in review.not_reviewed], review.complete) == ([path], True)
    assert conclusion(review) == "success"


HELMWAVE = {"helmwave.yml": "releases:\n- {name: api, chart: charts/api, values: [settings/api.tpl]}\n"}
TERRAMATE = {
    "modules/db/main.tf": DATABASE,
    "live/variables.tf": 'variable "name" {}\n',
    "live/production.tfvars": 'name = "shop"\n',
    "live/production/db/stack.tm.hcl": 'globals { source = "../../../modules/db" }\n',
}


@pytest.mark.parametrize(
    ("base", "change", "tool"),
    [
        (chart() | HELMWAVE, {"settings/production.env": 'TAG: "2"\n'}, "Helmwave"),
        (chart() | HELMWAVE, {"charts/api/values.yaml": "size: 2\n"}, "Helmwave"),
        (TERRAMATE, {"live/production.tfvars": 'name = "other"\n'}, "Terramate"),
        (TERRAMATE, {"modules/db/main.tf": DATABASE + "# A comment.\n"}, "Terramate"),
        ({"stack/Pulumi.yaml": "name: a\n"}, {"stack/lib/db.ts": "new Bucket()\n"}, "Pulumi"),
        ({"cdk.json": "{}", "package.json": "{}"}, {"lib/stack.ts": "new Bucket()\n"}, "CDK"),
        ({"ansible.cfg": "", "requirements.txt": ""}, {"roles/web/templates/nginx.conf.j2": "a\n"}, "Ansible"),
        (chart() | {"charts/api/fleet.yaml": "helm: {}\n"}, {"charts/api/values.yaml": "size: 2\n"}, "Fleet"),
        (
            chart() | {"tf/a.tf": 'resource "helm_release" "a" {\n  chart = "../charts/api"\n}\n'},
            {"charts/api/values.yaml": "size: 2\n"},
            "Terraform's helm provider",
        ),
    ],
)
def test_what_another_tool_may_read_is_not_called_reviewed(reviewed, base, change, tool):
    review = reviewed(base, change)
    assert (review.complete, review.reviewed, tool in reasons(review)) == (False, [], True)


def test_a_chart_that_the_other_tool_does_not_name_is_reviewed(reviewed):
    assert reviewed(chart("charts/web") | HELMWAVE, {"charts/web/values.yaml": "size: 2\n"}).complete


@pytest.mark.parametrize(("source", "complete"), [({}, True), ({"helm": {"valueFiles": ["{{name}}.yaml"]}}, False)])
def test_an_application_set_that_was_not_expanded_may_render_it_otherwise(reviewed, source, complete):
    template = {"metadata": {"name": "{{name}}"}, "spec": {"source": {"repoURL": URL, "path": "charts/api", **source}}}
    spec = {"generators": [{"plugin": {}}], "template": template}
    base = chart() | {"argo/set.yaml": dump(manifest("ApplicationSet", "set", "argoproj.io/v1alpha1", spec=spec))}
    assert reviewed(base, {"charts/api/values.yaml": "size: 2\n"}).complete is complete


def test_a_generators_file_that_changes_the_application_itself_is_listed(reviewed):
    spec = {"project": "{{project}}", "source": {"repoURL": URL, "path": "k"}}
    generators = [{"git": {"repoURL": URL, "files": [{"path": "sites/*.json"}]}}]
    body = {"generators": generators, "template": {"metadata": {"name": "web"}, "spec": spec}}
    base = {"argo/set.yaml": dump(manifest("ApplicationSet", "set", "argoproj.io/v1alpha1", spec=body))}
    base |= {"k/a.yaml": deployment(), "sites/a.json": '{"project": "shop"}'}
    assert "spec.project" in reasons(reviewed(base, {"sites/a.json": '{"project": "default"}'}))
    assert reviewed({}, {"sites/a.json": '{"project": "default", "note": 1}'}).reviewed == ["sites/a.json"]


def test_one_script_does_not_make_the_data_beside_it_an_applications(reviewed):
    base = {"requirements.txt": "", "cloudflare/sync.py": "", "cloudflare/zones.yaml": "a: 1\n"}
    assert not reviewed(base, {"cloudflare/zones.yaml": "a: 2\n"}).complete


def test_renaming_a_template_is_complete(reviewed):
    template = "{{ if .Values.debug }}\n" + deployment() + "{{ end }}"
    assert reviewed(
        chart(template=template), {"charts/api/templates/app.yaml": None, "charts/api/templates/b.yaml": template}
    ).complete


def test_a_lock_file_of_terraform(reviewed):
    review = reviewed({"tf/main.tf": DATABASE}, {"tf/.terraform.lock.hcl": 'provider "aws" {\n  version = "7"\n}\n'})
    assert not review.complete


def test_without_helm_nothing_in_a_chart_is_reviewed(reviewed, monkeypatch):
    which = shutil.which
    monkeypatch.setattr("shutil.which", lambda name, **where: None if name == "helm" else which(name, **where))
    review = reviewed(chart(), {"charts/api/templates/p.yaml": PRIVILEGED})
    assert (review.reviewed, "helm is not installed" in reasons(review), conclusion(review)) == ([], True, "neutral")


class TestSymlinks:
    def test_a_values_file_that_another_environment_links_to(self, reviewed):
        base = chart() | {"charts/api/values-dev.yaml": "", "charts/api/values-prod.yaml": Symlink("values-dev.yaml")}
        review = reviewed(base, {"charts/api/values-dev.yaml": "size: 5\n"})
        assert ({each.environment for each in review.changes}, review.complete) == ({"dev", "prod"}, True)

    def test_a_folder_that_another_environment_links_to(self, reviewed):
        base = {"envs/dev/api/a.yaml": deployment(), "envs/prod/api": Symlink("../dev/api")}
        (gap,) = reviewed(base, {"envs/dev/api/a.yaml": deployment(replicas=5)}).not_reviewed
        assert ("envs/prod/api" in gap.reason, gap.environments) == (True, [])


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"argo/a.yaml": application("api", path="vendor/m/prod")},
        {"k/kustomization.yaml": kustomization("../vendor/m/base")},
    ],
    ids=["alone", "an Application", "a kustomization"],
)
def test_a_submodule(cli, checkout, files):
    checkout.commit(files)
    for digit in "12":
        checkout.git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},vendor/m")
        checkout.commit({})
    done = cli("review", "--repo", checkout.path, "--base", "HEAD~1", "--json")
    assert (done.code, done.json["findings"], {each["path"] for each in done.json["not_reviewed"]}) == (
        3,
        [],
        {"vendor/m"},
    )


class TestTheCheck:
    @pytest.mark.parametrize(
        "added",
        [
            {"b/prod/kustomization.yaml": kustomization("gone.yaml")},
            {"tf/main.tf": DATABASE * 2},
            chart(template="{{ oops }}"),
        ],
        ids=["kustomize", "terraform", "helm"],
    )
    def test_fails_for_a_new_target_that_does_not_render(self, reviewed, added):
        review = reviewed({"README.md": ""}, added)
        assert ([each.rule for each in review.findings], conclusion(review)) == (["render/broken"], "failure")

    def test_is_neutral_for_one_that_never_rendered(self, reviewed):
        review = reviewed(
            chart(template='{{ required "set by CI" .Values.sha }}'), {"charts/api/templates/p.yaml": PRIVILEGED}
        )
        assert (review.findings, review.complete, conclusion(review)) == ([], False, "neutral")

    @pytest.mark.parametrize(
        "change",
        [
            {"argo/a.yaml": application("api", path="k", plugin={"name": "own"})},
            {"k/kustomization.yaml": kustomization("https://example.com/base")},
            {"m/a.yaml": PRIVILEGED.encode("utf-16")},
            {"m/a.yaml": PRIVILEGED.replace("replicas: 1", "{{ if .on }}\n  replicas: 1")},
        ],
        ids=["a plugin", "a remote base in its place", "another encoding", "a template"],
    )
    def test_fails_when_the_change_takes_something_out_of_review(self, reviewed, change):
        base = {"argo/a.yaml": application("api", path="k"), "k/kustomization.yaml": kustomization("a.yaml")}
        base |= {"k/a.yaml": deployment(), "m/a.yaml": deployment("m")}
        assert conclusion(reviewed(base, change)) == "failure"

    def test_is_neutral_for_a_limit_that_was_there(self, reviewed):
        base = {"argo/a.yaml": application("api", path="k", plugin={"name": "own"}), "k/a.yaml": deployment()}
        assert conclusion(reviewed(base, {"k/a.yaml": deployment(replicas=2)})) == "neutral"


class TestTheConfig:
    def test_a_change_cannot_relabel_itself_into_a_waiver(self, reviewed):
        waiver = "review:\n  waivers: [{rule: pods/privileged, environment: dev, reason: debugging}]\n"
        base = {CONFIG: waiver, "argo/a.yaml": application("api", path="k"), "k/a.yaml": deployment()}
        relabelled = with_fields(base["argo/a.yaml"], metadata={"labels": {"environment": "dev"}})
        review = reviewed(base, {"argo/a.yaml": relabelled, "k/a.yaml": PRIVILEGED})
        assert ([each.rule for each in review.findings], review.waived) == (["pods/privileged"], [])

    @pytest.mark.parametrize(
        ("entry", "note"),
        [
            ("review: {waivers: [{rule: a, reason: b, app: wbe}]}", "there is no app wbe"),
            ("review: {waivers: [{rule: a, reason: b, environment: qa}]}", "there is no app in qa"),
            ("review: {waivers: [{rule: a, reason: b, path: gone/*}]}", "there is no file gone/*"),
            ("apps: [{name: wbe, delivery: helm}]", "corrects wbe"),
            ("apps: [{name: new, path: gone}]", "the path gone"),
            ("environments: {harbour: {}}", "harbour has no target"),
            ("layout: ['apps/{app}']", "matches no target"),
        ],
    )
    def test_an_entry_that_matches_nothing_is_reported(self, reviewed, entry, note):
        (said,) = reviewed({CONFIG: entry, "prod/web/a.yaml": deployment()}, {"prod/web/a.yaml": PRIVILEGED}).notes
        assert note in said

    def test_entries_that_match_are_not(self, reviewed):
        config = (
            "review: {waivers: [{rule: a, reason: b, app: w*, environment: production, path: prod/*}]}\n"
            "apps: [{name: web, delivery: kubectl}]\n"
            "environments: {production: {aliases: [live]}}\nlayout: ['{env}/{app}']\n"
        )
        assert reviewed({CONFIG: config, "prod/web/a.yaml": deployment()}, {"prod/web/a.yaml": PRIVILEGED}).notes == []


def test_a_file_whose_content_the_clone_lacks_is_named_and_the_rest_is_reviewed(checkout, cli):
    web = {"apps/web/kustomization.yaml": kustomization("app.yaml"), "apps/web/app.yaml": deployment("web")}
    base = checkout.commit({"apps/api/app.yaml": deployment(), **web})
    moved = kustomization("app.yaml", namespace="shop")
    checkout.commit({"apps/api/app.yaml": deployment(replicas=2), "apps/web/kustomization.yaml": moved})
    blob = checkout.git("rev-parse", "HEAD:apps/web/app.yaml").strip()
    (checkout.path / ".git/objects" / blob[:2] / blob[2:]).unlink()

    review = cli("review", "--repo", checkout.path, "--base", base, "--json").json

    assert review["reviewed"] == ["apps/api/app.yaml"]
    (gap,) = review["not_reviewed"]
    assert gap["path"] == "apps/web/kustomization.yaml"
    assert "This clone lacks the content of apps/web/app.yaml" in gap["reason"]


@pytest.mark.parametrize(
    "files",
    [
        {"web/kustomization.yaml": kustomization("app.yaml"), "web/app.yaml": deployment("web")},
        {"web.yaml": application("web", path="web"), "web/app.yaml": deployment("web")},
        {"web/Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}", "web/templates/app.yaml": deployment("web")},
        {"web/main.tf": 'provider "aws" {}\nresource "aws_vpc" "a" {}', "web/app.tf": 'resource "aws_vpc" "b" {}'},
    ],
)
def test_a_new_target_whose_content_the_clone_lacks_is_not_called_broken(checkout, cli, files):
    base = checkout.commit({"apps/api/app.yaml": deployment()})
    checkout.commit(files)
    blob = checkout.git("rev-parse", f"HEAD:{list(files)[-1]}").strip()
    (checkout.path / ".git/objects" / blob[:2] / blob[2:]).unlink()

    review = cli("review", "--repo", checkout.path, "--base", base, "--json").json

    assert (review["findings"], review["reviewed"]) == ([], [])
    assert any("This clone lacks the content of web/" in each["reason"] for each in review["not_reviewed"])
