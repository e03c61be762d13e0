"""What a review lists as changed, and how the terminal and the comment show it."""

import json

import pytest

from mergeops.cli.review import print_changes
from mergeops.report.reviews import summary_comment
from mergeops.review.result import Change, ChangedField, Finding, Review
from tests.samples import deployment, dump, kustomization, manifest

PASSWORD, NEW_PASSWORD = "hunter", "gatherer"
BLOCK = {"name": "admin-block", "match": [{"uri": {"prefix": "/admin"}}], "directResponse": {"status": 403}}
ALL = {"name": "all", "route": [{"destination": {"host": "api"}}]}
RBAC = "rbac.authorization.k8s.io/v1"


@pytest.fixture
def printed(capsys):
    def text(review):
        print_changes(review.changes)
        return capsys.readouterr().out

    return text


def comment(review):
    return summary_comment(review, "https://github.com/acme/infra")


def custom(kind, name="it", **spec):
    return dump(manifest(kind, name, "example.com/v1", spec=spec))


def config_map(**data):
    return {"k8s/prod/c.yaml": dump(manifest("ConfigMap", "rules", data=data))}


def fields_of(review):
    return [field for change in review.changes for field in change.fields]


class TestOrder:
    def test_every_reorder_that_means_something_is_a_change(self, reviewed):
        def files(order):
            steps = [{"name": "test", "run": "make test"}, {"name": "deploy", "run": "make deploy"}]
            routes = [{"receiver": "pager", "matchers": [{"name": "severity"}]}, {"receiver": "blackhole"}]
            initial = [{"name": "migrate", "image": "a:1"}, {"name": "seed", "image": "b:1"}]
            sources = [{"configMapRef": {"name": "defaults"}}, {"configMapRef": {"name": "prod"}}]
            variables = [{"name": "HOST", "value": "db"}, {"name": "URL", "value": "http://$(HOST)"}]
            objects = {
                "istio": custom("VirtualService", http=[BLOCK, ALL][::order]),
                "traefik": custom(
                    "IngressRoute", routes=[{"middlewares": [{"name": "auth"}, {"name": "cache"}][::order]}]
                ),
                "canary": custom("Rollout", steps=[{"pause": {}}, {"setWeight": 100}][::order]),
                "alerts": custom("AlertmanagerConfig", routes=routes[::order]),
                "otel": custom("OpenTelemetryCollector", processors=["memory_limiter", "batch"][::order]),
                "init": deployment("one", pod={"initContainers": initial[::order]}),
                "envfrom": deployment("two", envFrom=sources[::order]),
                "env": deployment("three", env=variables[::order]),
            }
            workflow = dump({"on": "push", "jobs": {"d": {"runs-on": "ubuntu-latest", "steps": steps[::order]}}})
            return {f"k8s/prod/{name}.yaml": text for name, text in objects.items()} | {
                ".github/workflows/d.yaml": workflow
            }

        fields = fields_of(reviewed(files(1), files(-1)))
        assert sorted(each.source.partition(":")[0] for each in fields) == sorted(files(1))
        (routes,) = (each for each in fields if each.path == "spec.http")
        assert (routes.before, routes.after) == (["admin-block", "all"], ["all", "admin-block"])

    def test_it_is_traced_to_a_moved_line_among_other_edits(self, reviewed, printed):
        stays = {"name": "first", "timeout": "1s"}
        text = custom("VirtualService", hosts=["b"], http=[stays | {"timeout": "2s"}, ALL, BLOCK])
        base = custom("VirtualService", hosts=["a"], http=[stays, BLOCK, ALL])
        review = reviewed({"k/v.yaml": base}, {"k/v.yaml": text})
        line = int(fields_of(review)[-1].source.rpartition(":")[2])
        assert text.split("\n")[line - 1].strip() in ("- name: all", "- name: admin-block")
        assert "spec.http is reordered: [first, admin-block, all] -> [first, all, admin-block]" in printed(review)

    def test_an_insertion_is_one_row_that_says_where(self, reviewed, printed):
        review = reviewed(
            {"k/v.yaml": custom("Routes", http=[BLOCK])}, {"k/v.yaml": custom("Routes", http=[ALL, BLOCK])}
        )
        assert printed(review).split("\n")[2:-1] == [
            "  ~ Routes/it spec.http[name=all] is added ahead of [name=admin-block]:",
            "      + route[0].destination.host: api",
        ]

    @pytest.mark.parametrize("values", [(NEW_PASSWORD, PASSWORD), (PASSWORD, "other")])
    def test_variables_that_repeat_a_name_keep_their_secrets(self, reviewed, values):
        def files(values):
            return {"k/a.yaml": deployment(env=[{"name": "DB_PASSWORD", "value": each} for each in values])}

        review = reviewed(files([PASSWORD, NEW_PASSWORD]), files(values))
        shown = "".join(each.model_dump_json() for each in review.changes)
        assert fields_of(review)
        assert not any(each in shown for each in (PASSWORD, NEW_PASSWORD, "other"))

    def test_a_null_and_a_quoted_number_read_as_what_they_are(self, reviewed, printed):
        review = reviewed({"k/r.yaml": custom("Release", a=1)}, {"k/r.yaml": custom("Release", a="1", limits=None)})
        assert 'spec.a: 1 -> "1"' in printed(review)
        assert "`spec.limits`: unset → `null`" in comment(review)


class TestLongValues:
    def test_the_changed_line_of_an_embedded_file(self, reviewed, printed):
        policy = "".join(f"g, team-{n}, role:reader\n" for n in range(20)) + "g, guests, role:{}\n"
        review = reviewed(config_map(policy=policy.format("reader")), config_map(policy=policy.format("admin")))
        lines = ["@@ line 19", "  g, team-18, role:reader", "  g, team-19, role:reader"]
        lines += ["- g, guests, role:reader", "+ g, guests, role:admin"]
        assert fields_of(review)[0].diff.split("\n") == lines
        assert "\n".join(["```diff", *lines, "```"]) in comment(review)
        assert "+ g, guests, role:admin" in printed(review)

    def test_each_changed_part_of_one_long_line(self, reviewed):
        settings = {f"option{n}": n for n in range(2000)}
        edited = settings | {"option500": "off", "option1500": "on"}
        review = reviewed(config_map(json=json.dumps(settings)), config_map(json=json.dumps(edited)))
        lines = fields_of(review)[0].diff.split("\n")
        parts = ['"option500": 500', '"option500": "off"', '"option1500": 1500', '"option1500": "on"']
        assert all(part in line and len(line) < 200 for part, line in zip(parts, lines, strict=True))

    def test_the_changed_item_of_a_long_list(self, reviewed):
        flags = [f"--feature-{n}=true" for n in range(30)]
        review = reviewed({"k/a.yaml": deployment(args=flags)}, {"k/a.yaml": deployment(args=[*flags, "--insecure"])})
        assert fields_of(review)[0].diff.endswith("  --feature-29=true\n+ --insecure")

    def test_a_secret_inside_a_text_shows_as_changed_and_stays_hidden(self, reviewed):
        review = reviewed(*(config_map(file=f"user: a\npassword: {each}\n") for each in (PASSWORD, NEW_PASSWORD)))
        assert fields_of(review)[0].diff == "  user: a\n- password: [redacted]\n+ password: [redacted]"

    def test_a_text_cannot_leave_its_code_block(self, reviewed):
        review = reviewed(config_map(file="a\nb\n"), config_map(file="a\n```\n@octocat\n"))
        assert "````diff\n  a\n- b\n+ ```\n+ @octocat\n````" in comment(review)


class TestWholeObjects:
    def test_an_added_object_shows_its_body_and_a_removed_one_its_namespace(self, reviewed, printed):
        def binding(name):
            grant = {
                "roleRef": {"kind": "ClusterRole", "name": "admin"},
                "subjects": [{"kind": "Group", "name": "ops"}],
            }
            return dump(manifest("RoleBinding", name, RBAC, **grant) | {"metadata": {"name": name, "namespace": "pay"}})

        review = reviewed({"k/r.yaml": binding("old")}, {"k/r.yaml": binding("new")})
        assert "  - RoleBinding/old in namespace pay\n  + RoleBinding/new in namespace pay:\n" in printed(review)
        assert "`RoleBinding/new` is added to namespace `pay`:" in comment(review)
        assert "roleRef:\n  kind: ClusterRole\n  name: admin\nsubjects:\n- kind: Group\n  name: ops" in comment(review)

    def test_a_body_is_redacted_and_bounded(self, reviewed):
        schema = {"properties": {f"field{n}": {"type": "string"} for n in range(500)}}
        versions = [{"name": "v1", "schema": schema}]
        objects = [
            manifest("Secret", "login", stringData={"word": PASSWORD}),
            manifest("CustomResourceDefinition", "things", "apiextensions.k8s.io/v1", spec={"versions": versions}),
            manifest("ConfigMap", "many", data={f"key{n}": "x" * 300 for n in range(500)}),
        ]
        review = reviewed({"README.md": ""}, {"k/all.yaml": dump(*objects)})
        bodies = {each.kind: each.body for each in review.changes}
        assert "word: '[redacted]'" in bodies["Secret"]
        assert "schema: (not shown)" in bodies["CustomResourceDefinition"]
        assert bodies["ConfigMap"].endswith("more lines")
        assert len(comment(review)) < 6000

    def test_a_body_hides_what_a_rule_reports_as_a_secret(self, reviewed):
        block = 'resource "github_actions_secret" "it" {\n  repository = "shop"\n  plaintext_value = "made-up"\n}\n'
        (change,) = reviewed({"README.md": ""}, {"main.tf": block}).changes
        assert change.body == "repository: shop\nplaintext_value: '[redacted]'"

    def test_a_body_with_characters_that_yaml_cannot_print(self, reviewed):
        block = (
            'resource "thing" "it" {\n  half = jsondecode("\\"\\\\ud800\\"")\n  text = "on \U0001f525\\ncall\\n"\n}\n'
        )
        (change,) = reviewed({"README.md": ""}, {"main.tf": block}).changes
        assert change.body == "half: \\ud800\ntext: |\n  on \\U0001f525\n  call"


class TestRestarts:
    @pytest.mark.parametrize(
        ("name", "values", "restarts"),
        [
            ("checksum/config", ("a" * 64, "b" * 64), True),
            ("checksum/secret", ("a" * 64, "b" * 64), True),
            ("example.com/verify-checksum", ("on", "off"), False),
        ],
    )
    def test_a_checksum_annotation(self, reviewed, printed, name, values, restarts):
        def files(value):
            template = {"metadata": {"annotations": {name: value}}}
            return {"k/a.yaml": dump(manifest("Deployment", "api", "apps/v1", spec={"template": template}))}

        review = reviewed(*map(files, values))
        assert ("~ Deployment/api restarts the pods\n" in printed(review)) == restarts
        assert len(fields_of(review)) == 1

    def test_a_config_map_that_kustomize_renames(self, reviewed, printed):
        def files(mode):
            generated = [{"name": "settings", "literals": [f"mode={mode}"]}]
            pods = deployment(envFrom=[{"configMapRef": {"name": "settings"}}])
            return {"k/a.yaml": pods, "k/kustomization.yaml": kustomization("a.yaml", configMapGenerator=generated)}

        text = printed(reviewed(files("slow"), files("fast")))
        assert "data.mode: slow -> fast" in text
        assert "~ Deployment/api restarts the pods\n" in text


class TestManyTargets:
    def change(self, app, environment, after="2", diff=None):
        field = ChangedField(path="spec.image", before="v1", after=f"v{after}", diff=diff)
        where = {"app": app, "environment": environment, "namespace": environment}
        return Change(**where, kind="Deployment", name=app, change="modified", fields=[field])

    def review(self, changes):
        return Review(base="a" * 40, head="b" * 40, changes=changes)

    def test_the_same_change_is_told_once_and_the_odd_one_apart(self, printed):
        changes = [self.change("api", "dev"), self.change("api", "prod", "3"), self.change("api", "staging")]
        assert printed(self.review(changes)).strip().split("\n") == [
            "api in prod",
            "  ~ Deployment/api spec.image: v1 -> v3",
            "",
            "api in dev, staging",
            "  ~ Deployment/api spec.image: v1 -> v2",
        ]

    def test_the_same_lines_in_different_surroundings_are_told_once_without_them(self, printed):
        changes = [self.change("api", site, diff=f"  site: {site}\n+ debug: true") for site in ("dev", "prod")]
        assert printed(self.review(changes)).split("\n")[3:-1] == [
            "      @@ the lines around these differ from one to the next",
            "      + debug: true",
        ]

    def test_a_body_that_is_nearly_the_same_is_shown_once(self, printed):
        def added(site):
            body = "".join(f"key{n}: value\n" for n in range(20)) + f"site: {site}"
            return self.change("api", site).model_copy(update={"change": "added", "fields": [], "body": body})

        text = printed(self.review([added("dev"), added("prod")]))
        assert text.count("key0") == 1
        assert "@@ as under api in prod, except:" in text
        assert text.endswith("- site: prod\n      + site: dev\n")

    def test_one_change_in_200_targets_is_one_row(self):
        text = comment(self.review([self.change(f"app{a}", f"site{s}") for a in range(20) for s in range(10)]))
        assert "20 apps in 200 targets" in text
        assert text.count("spec.image") == 1
        assert len(text) < 1000

    def test_200_different_changes_fit_one_comment_and_a_removal_is_among_those_shown(self):
        changes = [self.change("api", f"site{n}", diff=f"+ {n} {'x' * 100}\n" * 40) for n in range(200)]
        removal = self.change("web", "prod").model_copy(update={"change": "removed", "fields": []})
        text = comment(self.review([*changes, removal]))
        assert "`Deployment/web` is removed" in text
        assert "181 more groups of changes" in text
        assert len(text) < 35_000


def test_a_finding_in_hundreds_of_targets_names_a_few_and_counts_the_rest():
    targets = [f"app{number} in production" for number in range(300)]
    place = {"path": "base/d.yaml", "line": 1, "side": "head", "resource": "Deployment/api"}
    finding = Finding(rule="pods/privileged", severity="high", message="It is privileged.", targets=targets, **place)
    text = comment(Review(base="a" * 40, head="b" * 40, findings=[finding]))
    assert "300 apps in production</sub>" in text


def test_an_object_whose_file_is_newly_listed_is_traced_to_that_entry(reviewed):
    ports = [{"port": 80}]
    service = dump(manifest("Service", "api", spec={"type": "LoadBalancer", "ports": ports}))
    base = {"api/kustomization.yaml": kustomization("app.yaml"), "api/app.yaml": deployment(), "api/lb.yaml": service}
    edited = deployment(replicas=3, image="api:2.0", args=["api"], env=[{"name": "name", "value": "api"}])
    review = reviewed(base, {"api/kustomization.yaml": kustomization("app.yaml", "lb.yaml"), "api/app.yaml": edited})
    assert [each.path for each in review.findings if each.resource == "Service/api"] == ["api/kustomization.yaml"]


def test_a_generated_file_is_traced_to_itself_among_many_edits(reviewed):
    generator = [{"name": "config", "files": ["config.json"]}]

    def files(text, variables):
        workload = deployment(env=[{"name": f"config{each}", "value": "config"} for each in range(variables)])
        listing = kustomization("app.yaml", configMapGenerator=generator)
        return {"api/kustomization.yaml": listing, "api/app.yaml": workload, "api/config.json": text}

    review = reviewed(files('{"a": 1}\n', 1), files('{"a": 1\n', 40))
    assert [each.path for each in review.findings if each.rule == "harm/broken-file"] == ["api/config.json"]
