"""Whole reviews, with the real helm and kustomize."""

import base64

import pytest

from tests.fakes.charts import FakeChartHost
from tests.samples import application, chart, claim, deployment, dump, example, kustomization, line_of, manifest

PRIVILEGED = {"securityContext": {"privileged": True}}
PASSWORD, NEW_PASSWORD = "Tr0ub4dor-and-3", "C0rrect-horse-42"


def found(review, at_least=("medium", "high", "critical")):
    return [(each.rule, f"{each.path}:{each.line}") for each in review.findings if each.severity in at_least]


def changed(review):
    return [(each.app, each.environment, each.change, each.kind) for each in review.changes]


class TestCauses:
    def test_one_line_of_values_is_one_finding_for_all_environments(self, reviewed):
        path = "charts/checkout/values.yaml"
        change = example(path, "  readOnlyRoot", "  privileged: true  # debug\n  readOnlyRoot")
        review = reviewed(example(), change)
        (finding,) = review.findings
        assert (finding.rule, finding.path, finding.line) == ("pods/privileged", path, line_of(change[path], "# debug"))
        assert finding.targets == ["checkout in production", "checkout in staging"]
        assert finding.suggestion == "  privileged: false  # debug"
        field = review.changes[0].fields[0]
        assert field.path == "spec.template.spec.containers[name=checkout].securityContext.privileged"
        assert (field.before, field.after, field.source) == (None, True, f"{path}:{finding.line}")

    def test_a_key_with_another_name_among_other_edits(self, reviewed):
        values = {"charts/api/values.yaml": 'network: true\nsize: 2\ndebug: true\ntag: "1.0"\nhost: true\n'}
        review = reviewed(chart(), values)
        assert found(review) == [("pods/host-namespace", "charts/api/values.yaml:3")]
        assert review.findings[0].suggestion is None

    def test_an_anchor(self, reviewed):
        values = "x-flags:\n  trace: &flag {}\nsize: 1\ndebug: *flag\ntag: '{}'\n"
        base = chart() | {"charts/api/values.yaml": values.format("false", 1)}
        review = reviewed(base, {"charts/api/values.yaml": values.format("true", 2)})
        assert found(review) == [("pods/host-namespace", "charts/api/values.yaml:2")]

    def test_a_json_patch(self, reviewed):
        patch = "- op: add\n  path: /spec/template/spec/hostPID\n  value: {}\n"
        base = {
            "k/a.yaml": deployment(),
            "k/kustomization.yaml": kustomization("a.yaml", patches=[{"path": "p.yaml", "target": {"name": "api"}}]),
            "k/p.yaml": patch.format("false"),
        }
        review = reviewed(base, {"k/p.yaml": patch.format("true"), "k/a.yaml": deployment(replicas=2)})
        assert found(review) == [("pods/host-namespace", "k/p.yaml:3")]

    def test_inline_values_of_an_application(self, reviewed):
        def app(debug):
            return {"app.yaml": application("api", path="charts/api", helm={"valuesObject": {"debug": debug}})}

        review = reviewed(chart() | app(False), app(True))
        assert found(review) == [("pods/host-namespace", f"app.yaml:{line_of(app(True)['app.yaml'], 'debug')}")]

    def test_tfvars(self, reviewed):
        path = "terraform/environments/production.tfvars"
        line = next(each for each in example()[path].split("\n") if "backup_retention" in each)
        review = reviewed(example(), example(path, line, "db_backup_retention_days = 0"))
        assert found(review) == [("loss/backups", f"{path}:{line_of(example()[path], line)}")]
        assert {each.environment for each in review.changes} == {"production"}

    def test_a_removed_line(self, reviewed):
        path = "apps/cart-store/base/kustomization.yaml"
        review = reviewed(example(), example(path, "  - pvc.yaml\n", ""))
        assert found(review) == [("loss/removed", f"{path}:{line_of(example()[path], 'pvc.yaml')}")]
        assert (review.findings[0].side, review.findings[0].severity) == ("base", "critical")

    def test_a_renamed_claim(self, reviewed):
        assert found(reviewed({"k/c.yaml": claim()}, {"k/c.yaml": claim("data2")})) == [("loss/removed", "k/c.yaml:4")]

    def test_what_a_new_workload_lacks_is_one_low_finding(self, reviewed):
        review = reviewed({"README.md": ""}, {"new/a.yaml": deployment()})
        assert [(each.severity, len(each.also) > 1) for each in review.findings] == [("low", True)]
        assert changed(review) == [("new", "default", "added", "Deployment")]


class TestOnlyWhatIsNew:
    def test_a_tag_bump_in_a_file_with_17_old_violations(self, reviewed):
        def pods(tag):
            return {"k/all.yaml": "---\n".join(deployment(f"app{n}", f"api:{tag}", **PRIVILEGED) for n in range(17))}

        review = reviewed(pods("1.0"), pods("1.1"))
        assert (review.findings, len(review.changes)) == ([], 17)

    def test_the_same_rule_broken_again_in_the_same_file(self, reviewed):
        old = deployment("old", **PRIVILEGED) + "---\n"
        text = old + deployment("new", **PRIVILEGED)
        review = reviewed({"k/a.yaml": old + deployment("new")}, {"k/a.yaml": text})
        assert found(review) == [("pods/privileged", f"k/a.yaml:{text.count(chr(10))}")]

    def test_a_move_a_reorder_of_variables_and_a_comment_change_nothing(self, reviewed):
        env = [{"name": "A", "value": "1"}, {"name": "B", "value": "2"}]
        base = {"k/a.yaml": deployment(env=env, **PRIVILEGED) + "---\n" + claim()}
        moved = "\ufeff# Moved\r\n" + deployment(env=env[::-1], **PRIVILEGED).replace("\n", "\r\n").rstrip()
        review = reviewed(base, {"k/a.yaml": None, "k/b.yml": moved, "k/c.yaml": claim()})
        assert (review.findings, review.changes, review.not_reviewed) == ([], [], [])

    def test_a_renamed_folder_loses_nothing(self, reviewed):
        review = reviewed({"old/c.yaml": claim()}, {"old/c.yaml": None, "new/c.yaml": claim()})
        assert (review.findings, review.changes) == ([], [])

    def test_a_move_to_a_chart_out_of_reach_is_compared_through_its_values(self, reviewed):
        bound = claim("kept").replace("spec:", "spec:\n  volumeName: pv-1")
        files = {"k/a.yaml": deployment(**PRIVILEGED), "k/kept.yaml": bound, "k/lost.yaml": claim("lost")}
        values = {"api": PRIVILEGED, "worker": PRIVILEGED, "persistence": {"volumeName": "pv-1"}}
        inflated = {"name": "api", "repo": "https://charts.example.com", "version": "1.0.0", "valuesInline": values}
        base = files | {"k/kustomization.yaml": kustomization("a.yaml", "kept.yaml", "lost.yaml")}
        review = reviewed(base, dict.fromkeys(files) | {"k/kustomization.yaml": kustomization(helmCharts=[inflated])})
        assert sorted((each.severity, each.resource) for each in review.findings) == [
            ("critical", "HelmValues/api"),
            ("critical", "PersistentVolumeClaim/lost"),
            ("medium", "PersistentVolumeClaim/kept"),
        ]
        assert not any(each.also for each in review.findings)

    def test_terraform_that_is_moved_is_not_destroyed(self, reviewed):
        bucket = 'resource "aws_s3_bucket" "{}" {{\n  bucket = "logs"\n}}\n'
        moved = "moved {\n  from = aws_s3_bucket.a\n  to = aws_s3_bucket.b\n}\n"
        assert reviewed({"main.tf": bucket.format("a")}, {"main.tf": bucket.format("b") + moved}).changes == []
        assert found(reviewed({}, {"main.tf": bucket.format("c")})) == [("loss/removed", "main.tf:1")]

    def test_random_and_timed_fields(self, reviewed):
        annotations = '  annotations: {a: "{{ randAlphaNum 9 }}", b: "{{ now | unixEpoch }}", c: "not now"}\n'
        files = chart()
        files["charts/api/templates/app.yaml"] = files["charts/api/templates/app.yaml"].replace(
            "spec:", annotations + "spec:", 1
        )
        files["charts/api/templates/job.yaml"] = (
            "apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: run-{{ randAlpha 9 }}\n"
        )
        (change,) = reviewed(
            files, {"charts/api/values-x.txt": "", "charts/api/values.yaml": "size: 2\ndebug: false\ntag: '1.0'"}
        ).changes
        assert [each.path for each in change.fields] == ["spec.replicas"]


class TestWhatIsAffected:
    def test_a_folder_whose_name_starts_like_another(self, reviewed):
        base = {f"apps/{name}/a.yaml": deployment(name) for name in ("api", "api-v2")}
        base |= {f"argo/{name}.yaml": application(name, path=f"apps/{name}") for name in ("api", "api-v2")}
        review = reviewed(base, {"apps/api-v2/a.yaml": deployment("api-v2", replicas=2)})
        assert changed(review) == [("api-v2", "default", "modified", "Deployment")]

    def test_a_file_renamed_from_one_app_to_another(self, reviewed):
        base = {"a/x.yaml": deployment("x"), "b/y.yaml": deployment("y"), "a/c.yaml": claim()}
        review = reviewed(base, {"a/c.yaml": None, "b/c.yaml": claim()})
        assert [(each.app, each.change) for each in review.changes] == [("a", "removed"), ("b", "added")]
        assert review.findings == []

    def test_an_app_that_its_parent_drops_is_removed_though_its_files_stay(self, reviewed):
        base = {
            "all/kustomization.yaml": kustomization("../db", "../web"),
            "db/kustomization.yaml": kustomization("c.yaml"),
            "db/c.yaml": claim(),
            "web/kustomization.yaml": kustomization("a.yaml"),
            "web/a.yaml": deployment(),
        }
        review = reviewed(base, {"all/kustomization.yaml": kustomization("../web")})
        assert found(review) == [("loss/removed", "all/kustomization.yaml:2")]

    def test_a_deleted_application(self, reviewed):
        base = {"argo/db.yaml": application("db", path="db"), "db/c.yaml": claim()}
        assert [rule for rule, _ in found(reviewed(base, {"argo/db.yaml": None}))] == ["loss/removed"]

    def test_an_ignored_values_file_with_no_extension(self, reviewed):
        base = chart() | {
            ".gitignore": "*\n",
            "app.yaml": application("api", path="charts/api", helm={"valueFiles": ["prod"]}),
        }
        review = reviewed(base | {"charts/api/prod": "size: 2"}, {"charts/api/prod": "size: 0"})
        assert found(review) == [("loss/scaled-to-zero", "charts/api/prod:1")]


class TestWhatCannotBeSeen:
    def test_a_chart_that_the_pr_breaks(self, reviewed):
        path = "charts/api/templates/app.yaml"
        review = reviewed(chart(), {path: chart()[path].replace(".Values.size", ".Values.missing.size")})
        assert found(review) == [("render/broken", f"{path}:6")]
        assert "nil pointer evaluating" in review.findings[0].message
        assert (review.changes, [each.path for each in review.not_reviewed]) == ([], [path])

    def test_a_remote_chart_has_its_values_judged(self, reviewed):
        helm = {"valueFiles": ["$v/values/db.yaml"]}
        sources = [
            {"repoURL": "https://charts.example.com", "chart": "db", "targetRevision": "1.0.0", "helm": helm},
            {"ref": "v"},
        ]
        base = {"app.yaml": application("db", sources=sources), "values/db.yaml": "replicas: 1\n"}
        review = reviewed(base, {"values/db.yaml": "replicas: 1\nsecurityContext:\n  privileged: true\n"})
        assert found(review) == [("pods/privileged", "values/db.yaml:3")]
        assert review.changes[0].fields[0].path == "securityContext.privileged"
        assert "The chart db 1.0.0 was not rendered" in review.not_reviewed[0].reason

    def test_a_chart_that_can_no_longer_be_fetched_removes_nothing(self, reviewed, monkeypatch):
        with FakeChartHost() as host:
            monkeypatch.setenv("MERGEOPS_FETCH", "true")
            monkeypatch.setenv("MERGEOPS_CHART_HOSTS", host.host)
            host.publish("1.0.0", chart("api", claim()))
            base, change = (
                {"a.yaml": application("a", repoURL=host.url, chart="api", targetRevision=v)}
                for v in ("1.0.0", "9.0.0")
            )
            review = reviewed(base, change)
        assert "removed" not in {each.change for each in review.changes}
        assert "has no version 9.0.0" in review.not_reviewed[0].reason

    def test_an_app_that_only_a_plugin_can_render(self, reviewed):
        base = {"app.yaml": application("x", path="x", plugin={"name": "tanka"}), "x/main.conf": "a"}
        (gap,) = reviewed(base, {"x/main.conf": "b"}).not_reviewed
        assert (gap.path, "plugin" in gap.reason) == ("x/main.conf", True)

    def test_with_no_helm_the_values_are_still_judged(self, reviewed, monkeypatch):
        monkeypatch.setattr("shutil.which", lambda name, path: None if name == "helm" else name)
        review = reviewed(chart(), {"charts/api/values.yaml": "hostPID: true\n"})
        assert found(review) == [("pods/host-namespace", "charts/api/values.yaml:1")]
        assert "helm is not installed, or not on the PATH. Get version 3.13" in review.not_reviewed[0].reason

    def test_yaml_that_is_no_manifest_is_never_a_broken_one(self, reviewed):
        change = {
            "secrets/db.enc.yaml": "url: ENC[AES256_GCM,data:abc]\nsops: {version: 3}\n",
            "ansible/deploy.yaml": "apiVersion: v1\nkind: Pod\n{% if x %}\nspec: {{ spec }}\n{% endif %}\n",
            ".github/workflows/ci.yaml": "on: push\njobs: {a: {steps: [{run: 'echo ${{ github.sha }}'}]}}\n",
            "lib/main.jsonnet": "{}",
            "mkdocs.yml": "x: !!python/name:a.b\n",
            "src/main.go": "package main\n",
        }
        review = reviewed({"README.md": ""}, change)
        assert review.findings == []
        assert [each.path for each in review.not_reviewed] == [
            "ansible/deploy.yaml",
            "lib/main.jsonnet",
            "secrets/db.enc.yaml",
        ]
        assert (review.reviewed, review.ignored) == ([".github/workflows/ci.yaml"], ["mkdocs.yml", "src/main.go"])


@pytest.mark.parametrize(
    "text_of",
    [
        lambda value: deployment(env=[{"name": "DB_PASSWORD", "value": value}] if value else []),
        lambda value: dump(manifest("Secret", "db", data={"url": base64.b64encode(value.encode()).decode()})),
        lambda value: dump(manifest("ConfigMap", "db", data={"app.ini": f"[db]\npassword = {value}\n"})),
        lambda value: deployment(args=[f"--password={value}", "--verbose"]),
    ],
    ids=["env", "secret", "config file", "args"],
)
@pytest.mark.parametrize("new", [NEW_PASSWORD, ""], ids=["changed", "removed"])
def test_a_secrets_key_shows_as_changed_and_its_value_never(reviewed, text_of, new):
    review = reviewed({"k/a.yaml": text_of(PASSWORD)}, {"k/a.yaml": text_of(new)})
    assert review.changes[0].fields
    for secret in (PASSWORD, NEW_PASSWORD):
        assert secret not in review.model_dump_json()
        assert base64.b64encode(secret.encode()).decode() not in review.model_dump_json()


class TestWaivers:
    def review(self, reviewed, waiver, in_pr=False):
        config = {".github/mergeops.yaml": dump({"review": {"waivers": [{"reason": "The CNI needs it", **waiver}]}})}
        change = {"prod/a.yaml": deployment(**PRIVILEGED)}
        return reviewed({"prod/a.yaml": deployment()} | ({} if in_pr else config), change | config)

    def test_one_that_matches(self, reviewed):
        review = self.review(reviewed, {"rule": "pods/*", "resource": "Deployment/api", "environment": "production"})
        assert (review.findings, review.waived[0].waiver) == ([], "The CNI needs it")

    @pytest.mark.parametrize(
        "waiver", [{"rule": "loss/*"}, {"rule": "*", "app": "cni"}, {"rule": "*", "expires": "2020-01-01"}]
    )
    def test_one_that_does_not(self, reviewed, waiver):
        assert self.review(reviewed, waiver).findings

    def test_a_pr_cannot_bring_its_own(self, reviewed):
        review = self.review(reviewed, {"rule": "*"}, in_pr=True)
        assert review.findings
        assert review.not_reviewed[0].path == ".github/mergeops.yaml"
