"""Production is never hidden by another environment that builds on it, shares its files, or claims its folder."""

import pytest

from tests.samples import URL, application, chart, claim, deployment, dump, kustomization, manifest

PRIVILEGED = deployment(securityContext={"privileged": True})
DATABASE = (
    'variable "name" {\n  default = "shop"\n}\nresource "aws_rds_cluster" "db" {\n  database_name = var.name\n}\n'
)


def environments(review):
    return {each.environment for each in review.changes}


def rules(review):
    return [each.rule for each in review.findings]


def for_each_cluster(path, name="api-{{name}}", **generator):
    spec = {"source": {"repoURL": URL, "path": path}, "destination": {"server": "{{server}}"}}
    fields = {
        "generators": [{"clusterDecisionResource": generator}],
        "template": {"metadata": {"name": name}, "spec": spec},
    }
    return dump(manifest("ApplicationSet", "api", "argoproj.io/v1alpha1", spec=fields))


@pytest.mark.parametrize("owners", [{}, {"argo/a.yaml": application("api-dev", path="k8s/dev")}], ids=["none", "dev"])
def test_an_overlay_that_another_builds_on(reviewed, owners):
    base = {"k8s/prod/kustomization.yaml": kustomization("d.yaml"), "k8s/prod/d.yaml": deployment(replicas=5)}
    base["k8s/dev/kustomization.yaml"] = kustomization("../prod", replicas=[{"name": "api", "count": 1}])
    assert environments(reviewed(base | owners, {"k8s/prod/d.yaml": deployment(replicas=2)})) == {"prod"}


def test_overlays_that_one_kustomization_lists(reviewed):
    base = {"web/base/kustomization.yaml": kustomization("d.yaml"), "web/base/d.yaml": deployment()}
    base |= {
        f"web/overlays/{each}/kustomization.yaml": kustomization("../../base", namespace=each)
        for each in ("dev", "prod")
    }
    base["web/kustomization.yaml"] = kustomization("overlays/dev", "overlays/prod")
    assert environments(reviewed(base, {"web/base/d.yaml": deployment(replicas=2)})) >= {"dev", "prod"}


def test_a_terraform_root_that_another_calls(reviewed):
    root = DATABASE + 'terraform {\n  backend "s3" {}\n}\n'
    base = {"envs/prod/main.tf": root, "envs/dev/main.tf": 'module "x" {\n  source = "../prod"\n  name = "d"\n}\n'}
    assert environments(reviewed(base, {"envs/prod/main.tf": root.replace("shop", "other")})) == {"prod"}


def test_terraforms_defaults_when_no_file_is_for_production(reviewed):
    base = {"main.tf": DATABASE, "terraform.tfvars": 'name = "live"\n', "dev.tfvars": 'name = "dev"\n'}
    assert rules(reviewed(base, {"terraform.tfvars": 'name = "other"\n'})) == ["loss/replaced"]


def test_a_charts_defaults_when_no_file_is_for_production(reviewed):
    base = chart() | {"charts/api/values-dev.yaml": "debug: false\n"}
    assert rules(reviewed(base, {"charts/api/values.yaml": 'size: 1\ndebug: true\ntag: "1.0"\n'})) == [
        "pods/host-namespace"
    ]


def test_but_not_if_the_chart_cannot_do_with_its_defaults(reviewed):
    files = chart(template='# {{ required "a site" .Values.site }}\n') | {"charts/api/values-dev.yaml": "site: dev\n"}
    files["charts/api/values.yaml"] = "{}\n"
    assert reviewed({"README.md": ""}, files).findings == []


def test_a_shared_values_file_that_an_application_names(reviewed):
    base = chart() | {f"charts/api/values-{each}.yaml": "size: 2\n" for each in ("common", "dev", "prod")}
    base["argo/a.yaml"] = application(
        "api-dev", path="charts/api", helm={"valueFiles": ["values-common.yaml", "values-dev.yaml"]}
    )
    assert environments(reviewed(base, {"charts/api/values-common.yaml": 'tag: "3"\n'})) == {"dev", "prod"}


def test_an_unexpanded_set_whose_folder_an_application_reads_too(reviewed):
    base = chart() | {
        "argo/all.yaml": for_each_cluster("charts/api"),
        "argo/a.yaml": application("api-dev", path="charts/api"),
    }
    (gap,) = reviewed(base, {"charts/api/values.yaml": "size: 2\n"}).not_reviewed
    assert ("was not expanded" in gap.reason, gap.environments) == (True, [])


@pytest.mark.parametrize("edit", [{"selector": {"matchLabels": {"env": "dev"}}}, {"name": "{{name}}-api"}])
def test_an_edit_of_an_unexpanded_set(reviewed, edit):
    base = {"argo/all.yaml": for_each_cluster("api"), "api/c.yaml": claim()}
    assert not reviewed(base, {"argo/all.yaml": for_each_cluster("api", **edit)}).complete


@pytest.mark.parametrize(
    "folder", ["clusters/prod/docs", "apps/e2e/overlays/prod", "web/overlays/ci", ".k8s/prod", "k8s/test"]
)
def test_an_app_with_the_name_of_something_that_is_not_deployed(reviewed, folder):
    assert rules(reviewed({f"{folder}/d.yaml": deployment()}, {f"{folder}/d.yaml": PRIVILEGED})) == ["pods/privileged"]


def test_unpinning_a_revision(reviewed):
    base = {"argo/a.yaml": application("api", path="k", targetRevision="v1"), "k/d.yaml": deployment()}
    assert not reviewed(base, {"argo/a.yaml": application("api", path="k", targetRevision="HEAD")}).complete


def test_a_copied_application_that_keeps_its_name(reviewed):
    base = {"root.yaml": application("root", path="argo"), "argo/a.yaml": application("api", path="a")}
    base |= {"a/d.yaml": deployment(), "b/d.yaml": deployment()}
    findings = reviewed(base, {"argo/b.yaml": application("api", path="b")}).findings
    assert any("declared 2 times" in each.message for each in findings)


def test_what_moves_out_of_dev_is_new(reviewed):
    base = {"k8s/dev/d.yaml": PRIVILEGED, "k8s/dev/e.yaml": deployment("e"), "k8s/common/w.yaml": deployment("w")}
    assert "pods/privileged" in rules(reviewed(base, {"k8s/dev/d.yaml": None, "k8s/common/d.yaml": PRIVILEGED}))


def test_an_application_that_goes_to_another_cluster_is_new_there_and_leaves_its_data(reviewed):
    base, change = (
        {"argo/a.yaml": application("api", destination={"name": each}, path="k")} for each in ("dev", "prod")
    )
    review = reviewed(base | {"k/d.yaml": PRIVILEGED, "k/c.yaml": claim()}, change)
    messages = " ".join(message for each in review.findings for message in (each.message, *each.also))
    assert ("runs privileged" in messages, "stay behind" in messages) == (True, True)


def test_a_replacing_argument_that_only_a_run_could_tell(reviewed):
    zone = 'resource "aws_route53_zone" "a" {{\n  name = "{}.example.org"\n}}\n'
    review = reviewed({"main.tf": zone.format("${terraform.workspace}")}, {"main.tf": zone.format("live")})
    assert [(each.rule, each.severity) for each in review.findings] == [("loss/replaced", "medium")]


@pytest.mark.parametrize(
    "files", [{"a/main.cue": ""}, {"a/kustomization.yaml": kustomization()}], ids=["alone", "wrap"]
)
def test_what_an_application_gives_its_plugin(reviewed, files):
    base, change = (
        {"argo/a.yaml": application("api", path="a", plugin={"env": [{"name": "MODE", "value": each}]})}
        for each in ("safe", "open")
    )
    assert not reviewed(base | files | {"root.yaml": application("root", path="argo")}, change).complete
