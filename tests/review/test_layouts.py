"""Whole reviews of less tidy repositories: unusual layouts, broken files and odd shapes."""

import json
from base64 import b64encode
from unittest.mock import Mock

import pytest
import yaml

from mergeops.apps.source_lines import fit
from tests.fakes.git import Symlink
from tests.review.test_reviews import NEW_PASSWORD, PASSWORD, PRIVILEGED, changed, found
from tests.samples import URL, application, chart, claim, deployment, dump, kustomization, line_of, manifest

BROKEN = "oops: [\n"


def application_set(metadata=None, **spec):
    template = {"metadata": metadata or {"name": "db-{{env}}"}, "spec": {"source": {"repoURL": URL, "path": "db"}}}
    fields = {"generators": [{"list": {"elements": [{"env": "prod"}]}}], "template": template, **spec}
    return dump(manifest("ApplicationSet", "set", "argoproj.io/v1alpha1", spec=fields))


class TestNames:
    @pytest.mark.parametrize(
        ("path", "app", "environment"),
        [
            ("api/overlays/test/a.yaml", "api", "test"),
            ("k8s/test/a.yaml", "k8s", "test"),
            ("apps/contest/a.yaml", "contest", "default"),
            ("apps/docs/a.yaml", "docs", "default"),
            ("web/a-dev.yaml", "web", "dev"),
            ("envs/prod/a.yaml", "root", "prod"),
        ],
    )
    def test_what_is_deployed(self, reviewed, path, app, environment):
        base = {"kustomization.yaml": kustomization("c.yaml"), "c.yaml": claim(), "k8s/prod/c.yaml": claim()}
        review = reviewed(base | {path: deployment()}, {path: deployment(replicas=2)})
        assert changed(review) == [(app, environment, "modified", "Deployment")]

    @pytest.mark.parametrize("folder", ["test", "api/unittests", "docs", "examples/overlays/test"])
    def test_what_is_not(self, reviewed, folder):
        review = reviewed({"README.md": ""}, {f"{folder}/a.yaml": deployment(**PRIVILEGED)})
        assert (review.findings, "not deployed" in review.not_reviewed[0].reason) == ([], True)

    def test_an_environments_values_files_make_one_release(self, reviewed):
        base = chart() | {"envs/prod/api/values.yaml": "size: 2\n", "envs/prod/api/image.yaml": "tag: '2'\n"}
        (change,) = reviewed(base, {"envs/prod/api/image.yaml": "tag: '2'\nsize: 3\n"}).changes
        assert [(each.before, each.after) for each in change.fields] == [(2, 3)]

    def test_only_a_file_is_a_licence_or_a_notice(self, reviewed):
        infrastructure = ["license-server/app.jsonnet", "owners/Dockerfile", "web/notice.cue"]
        review = reviewed(
            {"web/kustomization.yaml": kustomization()}, dict.fromkeys([*infrastructure, "web/LICENSE-MIT"], "x")
        )
        assert [each.path for each in review.not_reviewed] == infrastructure
        assert review.ignored == ["web/LICENSE-MIT"]


class TestSpellings:
    @pytest.mark.parametrize(
        ("path", "spell"),
        [
            ("k/a.json", lambda body: json.dumps({"kind": "Deployment"} | body)),
            ("k/a.json", lambda body: json.dumps(body | {"status": {"note": "🚀"}}, indent=2)),
            ("k/a.yaml", lambda body: "# Pasted\n" + "".join(f"    {line}\n" for line in dump(body).splitlines())),
        ],
        ids=["one line", "escapes", "indented"],
    )
    def test_a_manifest(self, reviewed, path, spell):
        review = reviewed({"README.md": ""}, {path: spell(yaml.safe_load(deployment(**PRIVILEGED)))})
        assert [rule for rule, _ in found(review)] == ["pods/privileged"]

    def test_json_that_only_mentions_an_api_version_is_not_called_reviewed(self, reviewed):
        text = json.dumps({"resources": [{"apiVersion": "2023-01-01", "kind": "StorageV2"}]}, indent=2)
        assert reviewed({"README.md": ""}, {"azure/main.json": text}).reviewed == []

    def test_an_emoji_breaks_no_render(self, reviewed):
        remote = {"name": "db", "version": "1.0.0", "repository": "https://charts.example.com"}
        inflated = [{"name": "db", "repo": remote["repository"], "valuesInline": {"motd": "🚀"}}]
        files = chart(description="🚀", dependencies=[remote]) | {
            "k/kustomization.yaml": kustomization(helmCharts=inflated),
            "m/kustomization.yaml": kustomization("c.yaml"),
            "m/c.yaml": claim(),
            "app.yaml": application("m", path="m", kustomize={"commonAnnotations": {"a": "🚀"}}),
        }
        review = reviewed({"README.md": ""}, files)
        assert not [each for each in review.not_reviewed if "could not be rendered" in each.reason]

    def test_naming_the_default_namespace_loses_nothing(self, reviewed):
        named = claim().replace("name: data", "name: data\n  namespace: default")
        assert reviewed({"k/c.yaml": claim()}, {"k/c.yaml": named}).findings == []


class TestBrokenFiles:
    @pytest.mark.parametrize(
        ("text", "rules"),
        [
            (application_set() + BROKEN, ["render/broken"]),
            (application_set(generators=[{"plugin": {}}]), []),
            (application_set(metadata="db"), []),
        ],
        ids=["syntax", "not expanded", "shape"],
    )
    def test_a_declaration_that_cannot_be_read_removes_nothing(self, reviewed, text, rules):
        review = reviewed({"argo/set.yaml": application_set(), "db/c.yaml": claim()}, {"argo/set.yaml": text})
        assert [rule for rule, _ in found(review)] == rules
        assert {each.path for each in review.not_reviewed} == {"argo/set.yaml"}

    def test_a_broken_manifest_hides_nothing_beside_it(self, reviewed):
        base = {"k/a.yaml": deployment(), "k/c.yaml": claim()}
        review = reviewed(base, {"k/a.yaml": deployment(**PRIVILEGED), "k/c.yaml": claim() + BROKEN})
        assert [rule for rule, _ in found(review)] == ["pods/privileged", "render/broken"]

    def test_mending_one_makes_nothing_beside_it_new(self, reviewed):
        base = {"k/a.yaml": deployment(**PRIVILEGED), "k/c.yaml": claim() + BROKEN}
        assert reviewed(base, {"k/c.yaml": claim()}).findings == []

    @pytest.mark.parametrize("odd", [7, ["a"], {"a": "b"}])
    def test_a_name_of_another_shape(self, reviewed, odd):
        release = manifest("HelmRelease", "db", "helm.toolkit.fluxcd.io/v2", spec={"values": {"a": 1}})
        files = {
            "k/kustomization.yaml": kustomization(helmCharts=[{"name": "db", "namespace": odd}]),
            "r/a.yaml": dump(release, manifest("ConfigMap", odd)),
        }
        assert {each.path for each in reviewed({"README.md": ""}, files).not_reviewed} == set(files)

    @pytest.mark.parametrize("step", ["review.hits.new_violations", "integrations.kubernetes.render.as_resources"])
    def test_a_shape_that_nothing_foresaw_is_listed(self, reviewed, monkeypatch, step):
        monkeypatch.setattr(f"mergeops.{step}", lambda *_: int(PASSWORD))
        (gap,) = reviewed({"README.md": ""}, {"k/a.yaml": deployment()}).not_reviewed
        assert (gap.path, "shape" in gap.reason, PASSWORD in gap.reason) == ("k/a.yaml", True, False)

    @pytest.mark.parametrize(
        ("source", "reason"),
        [({"repoURL": "https://example.com/other.git"}, "not fetched"), ({"targetRevision": "wip"}, "Compare the two")],
    )
    def test_an_application_that_is_pointed_elsewhere(self, reviewed, source, reason):
        base = {"argo/db.yaml": application("db", path="db"), "db/c.yaml": claim()}
        gaps = reviewed(base, {"argo/db.yaml": application("db", path="db", **source)}).not_reviewed
        assert {gap.path for gap in gaps} == {"argo/db.yaml"}
        assert any(reason in gap.reason for gap in gaps)

    def test_a_dangling_symlink_in_a_flux_folder_breaks_only_that_target(self, reviewed):
        flux = manifest("Kustomization", "apps", "kustomize.toolkit.fluxcd.io/v1", spec={"path": "./apps"})
        base = {"clusters/prod/apps.yaml": dump(flux), "apps/a.yaml": claim(), "k/a.yaml": deployment()}
        review = reviewed(base, {"apps/b.yaml": Symlink("gone.yaml"), "k/a.yaml": deployment(**PRIVILEGED)})
        assert [rule for rule, _ in found(review)] == ["pods/privileged", "render/broken"]


class TestLines:
    def test_the_item_of_a_list(self, reviewed):
        text = deployment(securityContext={"capabilities": {"add": ["CHOWN", "SYS_ADMIN"]}})
        review = reviewed({"k/a.yaml": deployment()}, {"k/a.yaml": text})
        assert found(review, ["high"]) == [("pods/capabilities", f"k/a.yaml:{line_of(text, 'SYS_ADMIN')}")]

    def test_each_object_of_a_new_bundle_is_weighed_against_its_own_lines(self, reviewed, monkeypatch):
        weigh = Mock(wraps=fit)
        monkeypatch.setattr("mergeops.apps.trace.fit", weigh)
        text = "---\n".join(deployment(f"app{n}", **PRIVILEGED) for n in range(80))
        lines = [number for number, line in enumerate(text.split("\n"), 1) if "privileged" in line]
        review = reviewed({"README.md": ""}, {"k/all.yaml": text})
        assert found(review) == [("pods/privileged", f"k/all.yaml:{line}") for line in lines]
        assert weigh.call_count < 80 * 80

    def test_the_line_of_a_script(self, reviewed):
        path, text = ".github/workflows/a.yml", "on: issues\njobs:\n  a:\n    steps:\n    - run: |\n        make\n"
        added = "        date\n        echo ${{ github.event.issue.title }}\n"
        assert found(reviewed({path: text}, {path: text + added})) == [("workflows/script-injection", f"{path}:8")]

    def test_the_switch_and_not_its_section(self, reviewed):
        base = chart(template="{{ if .Values.persistence.enabled }}\n" + claim() + "{{ end }}\n")
        path = "charts/api/values-prod.yaml"
        base |= {"charts/api/values.yaml": "persistence: {enabled: true}\n", path: "size: 1\n"}
        review = reviewed(base, {path: "size: 1\npersistence:\n  enabled: false\n"})
        assert found(review) == [("loss/removed", f"{path}:3")]

    def test_the_new_name_of_a_terraform_resource(self, reviewed):
        bucket = 'resource "aws_s3_bucket" "{}" {{\n  bucket = "logs"\n}}\n'
        (finding,) = reviewed({"main.tf": bucket.format("a")}, {"main.tf": bucket.format("b")}).findings
        assert (finding.side, finding.line) == ("head", 1)


class TestSecrets:
    def test_one_that_no_template_uses_is_found_once(self, reviewed):
        path = "charts/api/values.yaml"
        text = chart()[path] + f"db:\n  password: {PASSWORD}\n"
        assert found(reviewed(chart(), {path: text})) == [("secrets/clear-text", f"{path}:5")]
        assert reviewed({}, {path: text.replace("size: 1", "size: 2")}).findings == []

    @pytest.mark.parametrize(("inside", "after"), [("\n", ""), ("", "\n")], ids=["from echo", "in a block"])
    def test_a_secrets_value_is_hidden_elsewhere_despite_a_line_break(self, reviewed, inside, after):
        secret = manifest("Secret", "db", data={"pin": b64encode((PASSWORD + inside).encode()).decode() + after})
        review = reviewed(
            {"k/a.yaml": deployment()}, {"k/a.yaml": deployment(args=[PASSWORD]), "k/b.yaml": dump(secret)}
        )
        assert [field.after for each in review.changes for field in each.fields] == [["[redacted]"]]

    def test_an_argument_of_its_own_is_hidden(self, reviewed):
        base, change = ({"k/a.yaml": deployment(args=["--password", each, "run"])} for each in (PASSWORD, "hunter"))
        (field,) = reviewed(base, change).changes[0].fields
        assert field.before == field.after == ["--password", "[redacted]", "run"]

    def test_the_copy_in_an_exported_secret_is_hidden(self, reviewed):
        def exported(value):
            secret = manifest("Secret", "db", stringData={"pin": value})
            copy = json.dumps({"stringData": secret["stringData"]})
            secret["metadata"]["annotations"] = {"kubectl.kubernetes.io/last-applied-configuration": copy}
            return {"k/a.yaml": dump(secret)}

        assert "hunter" not in reviewed(exported("hunter"), exported("hunter2")).model_dump_json()

    @pytest.mark.parametrize(
        "fields",
        [
            {"secretGenerator": [{"name": "db", "literals": [f"a={PASSWORD}", NEW_PASSWORD]}]},
            {"patches": [{"patch": f"stringData:\n  a: {PASSWORD}\n"}]},
        ],
        ids=["literals", "patch"],
    )
    def test_kustomizes_errors_quote_none(self, reviewed, fields):
        base = {"k/kustomization.yaml": kustomization("c.yaml"), "k/c.yaml": claim()}
        review = reviewed(base, {"k/kustomization.yaml": kustomization("c.yaml", **fields)})
        assert [rule for rule, _ in found(review)] == ["render/broken"]
        assert PASSWORD not in review.model_dump_json()
        assert NEW_PASSWORD not in review.model_dump_json()
