import pytest
import yaml

from mergeops.core import cel
from mergeops.repo.config import ConfigError, parse_config
from tests.samples import deployment, dump, line_of, manifest

CONFIG = ".github/mergeops.yaml"
PROD, STAGING = "web/production/web.yaml", "web/staging/web.yaml"
REPLICAS = {
    "id": "two-replicas",
    "kinds": ["Deployment"],
    "expression": "object.spec.replicas >= 2",
    "message": "It needs two replicas.",
}
REGISTRY = "object.spec.template.spec.containers.all(c, c.image.startsWith('acme.io/'))"


def config(*others, waivers=(), **rule):
    return {CONFIG: yaml.safe_dump({"review": {"rules": [REPLICAS | rule, *others], "waivers": list(waivers)}})}


def found(review):
    return [each for each in review.findings if each.rule.startswith("team/")]


def severities(review):
    return [each.severity for each in found(review)]


class TestWhatIsNew:
    def test_a_finding_is_on_the_line_that_breaks_the_rule(self, reviewed):
        after = deployment(image="api:2.0", replicas=1)
        (finding,) = found(reviewed(config() | {PROD: deployment(replicas=3)}, {PROD: after}))
        assert (finding.rule, finding.severity, finding.path) == ("team/two-replicas", "high", PROD)
        assert (finding.line, finding.message) == (line_of(after, "replicas"), "Deployment/api: It needs two replicas.")

    def test_field_names_the_line_where_the_expression_does_not(self, reviewed):
        rules = config(expression="object.spec.replicas < 2", field="spec.template.spec.containers[*].image")
        after = deployment(image="api:2.0", replicas=2)
        (finding,) = found(reviewed(rules | {PROD: deployment()}, {PROD: after}))
        assert finding.line == line_of(after, "image")

    def test_an_old_violation_is_silent_and_a_new_object_is_not(self, reviewed):
        change = {PROD: deployment(image="api:2.0"), "web/production/more.yaml": deployment("more")}
        assert [each.resource for each in found(reviewed(config() | {PROD: deployment()}, change))] == [
            "Deployment/more"
        ]

    @pytest.mark.parametrize("expression", ["object.spec.replicas > oldObject.spec.replicas", "false"])
    def test_a_rule_about_the_change_always_counts(self, reviewed, expression):
        rules = config(expression=expression, operations="UPDATE", severity="medium")
        change = {PROD: deployment(image="api:2.0"), "web/production/more.yaml": deployment("more")}
        assert severities(reviewed(rules | {PROD: deployment()}, change)) == ["medium"]

    def test_a_removal_is_judged_only_by_a_rule_that_asks(self, reviewed):
        expression = "object == null && oldObject.spec.replicas == 0 && request.operation == 'DELETE'"
        drained = REPLICAS | {"id": "drained", "operations": ["DELETE"], "expression": expression}
        base = config(drained) | {PROD: deployment(replicas=2) + "---\n" + deployment("idle", replicas=0)}
        (finding,) = found(reviewed(base | {STAGING: deployment()}, {PROD: None}))
        assert (finding.rule, finding.resource, finding.side) == ("team/drained", "Deployment/api", "base")

    def test_the_prs_own_config_counts_for_nothing(self, reviewed):
        own = config(id="mine", expression="false")
        review = reviewed(config() | {PROD: deployment(replicas=2)}, own | {PROD: deployment()})
        assert [each.rule for each in found(review)] == ["team/two-replicas"]


class TestScope:
    @pytest.mark.parametrize(
        ("rule", "paths"),
        [
            ({"environments": ["prod"]}, [PROD, "web/web.yaml"]),
            ({"environments": ["stg"]}, [STAGING]),
            ({"expression": "environment != 'staging'"}, [STAGING]),
            ({"expression": "production"}, [STAGING]),
            ({"kinds": ["deployments"]}, [PROD, STAGING, "web/web.yaml"]),
            ({"kinds": ["StatefulSet"]}, []),
        ],
    )
    def test_kinds_and_environments(self, reviewed, rule, paths):
        """An environment that cannot be classified counts as production."""
        change = {PROD: deployment(), STAGING: deployment(), "other/web.yaml": deployment("other")}
        review = reviewed(config(**rule), change)
        assert sorted(each.path.replace("other", "web") for each in found(review)) == paths

    def test_a_rule_that_can_match_nothing_is_pointed_out(self, reviewed):
        notes = reviewed(config(kinds=["Deploymnet"], environments=["stagign"]), {STAGING: deployment()}).notes
        assert ["stagign" in notes[0], "Is Deployment meant?" in notes[1]] == [True, True]

    def test_a_waiver_and_sarif(self, cli, checkout):
        waiver = {"rule": "team/two-replicas", "environment": "staging", "reason": "It is small"}
        base = checkout.commit(config(waivers=[waiver]))
        checkout.commit({PROD: deployment(), STAGING: deployment()})
        (run,) = cli("review", "--repo", checkout.path, "--base", base, "--sarif").json["runs"]
        results = [each for each in run["results"] if each["ruleId"] == "team/two-replicas"]
        assert [bool(each["suppressions"]) for each in results] == [False, True]
        described = {"id": "team/two-replicas", "shortDescription": {"text": REPLICAS["message"]}}
        assert described in run["tool"]["driver"]["rules"]

    def test_with_no_rules_no_process_starts(self, reviewed, monkeypatch):
        monkeypatch.setattr(cel, "START", "raise SystemExit(1)")
        assert reviewed({CONFIG: "review: {fail_on: low}"}, {PROD: deployment()}).changes


class TestFailures:
    def test_an_expression_that_fails_is_a_violation(self, reviewed):
        rules = config(expression="object.spec.strategy.type == 'Recreate'")
        (finding,) = found(reviewed(rules, {PROD: deployment()}))
        assert (finding.severity, 'there is no field "strategy"' in finding.message) == ("high", True)

    def test_one_that_failed_before_too_is_still_reported(self, reviewed):
        rules = config(expression="object.spec.strategy.type == 'Recreate'")
        assert severities(reviewed(rules | {PROD: deployment()}, {PROD: deployment(replicas=2)})) == ["low"]

    def test_a_limit_is_never_an_excuse(self, reviewed):
        rules = config(expression="lists.range(200).all(a, lists.range(200).all(b, has(object.spec)))")
        assert severities(reviewed(rules | {PROD: deployment()}, {PROD: deployment(replicas=2)})) == ["high"]

    def test_odd_values_do_not_hide_a_violation(self, reviewed):
        odd = manifest("ConfigMap", "a", data={"mode": "safe\0not"}, extra={1: 2**70, None: 1})
        rules = config(kinds="ConfigMap", expression="object.data.mode == 'safe'")
        (finding,) = found(reviewed(rules, {PROD: dump(odd)}))
        assert "could not be evaluated" not in finding.message

    def test_a_rule_that_needs_the_old_object_says_so_for_a_new_one(self, reviewed):
        rules = config(expression="object.spec.replicas >= oldObject.spec.replicas")
        (finding,) = found(reviewed(rules, {PROD: deployment()}))
        assert "a value that has no fields. `oldObject` is null here" in finding.message

    @pytest.mark.parametrize(
        ("expression", "said"),
        [
            ("object.metadata[object.stringData.password] == ''", "there is no field [redacted]"),
            ("object.metadata[object.stringData.password.substring(3)] == ''", "there is no field [redacted]"),
            ("'a'.matches(object.stringData.password.substring(3) + '(')", "invalid regular expression: [redacted]"),
        ],
    )
    def test_an_error_does_not_quote_a_secret(self, reviewed, expression, said):
        secret = manifest("Secret", "a", stringData={"password": "correct-horse-battery-9"})
        rules = config(kinds="Secret", expression=expression)
        (finding,) = found(reviewed(rules, {PROD: dump(secret)}))
        assert (said in finding.message, "horse" in finding.message) == (True, False)

    @pytest.mark.parametrize(
        ("change", "expected"),
        [
            (deployment(image="${REGISTRY}/api:1"), ["low"]),
            (deployment(image="other.io/api:1", env=[{"name": "A", "value": "${A}"}]), ["high"]),
            (deployment(image="other.io/api:1", pod={"initContainers": [{"name": "a", "image": "${I}"}]}), ["high"]),
            (deployment(image="acme.io/api:1", env=[{"name": "A", "value": "${A}"}]), []),
        ],
    )
    def test_a_placeholder_matters_only_where_the_rule_needs_it(self, reviewed, change, expected):
        assert severities(reviewed(config(expression=REGISTRY), {PROD: change})) == expected


class TestTerraform:
    def disk(self, arguments):
        return {"infra/main.tf": f'resource "aws_ebs_volume" "data" {{\n  size = 10\n  {arguments}\n}}\n'}

    @pytest.mark.parametrize(
        ("expression", "arguments", "expected"),
        [
            ("object.type == 'gp3'", 'type = "gp3"', []),
            ("object.type == 'gp3'", 'type = "io2"', [("high", 3)]),
            ("object.type != 'io2'", "type = data.external.x.result.type", [("low", 3)]),
            ("!has(object.type) || object.type != 'io2'", "type = data.external.x.result.type", [("low", 3)]),
            ("object.?type.orValue('gp3') == 'gp3'", "type = data.external.x.result.type", [("low", 3)]),
            ("has(object.type)", "type = data.external.x.result.type", []),
            ("object.type == 'gp3' && request.name == 'aws_ebs_volume.data'", 'type = "gp3"\n iops = data.a.b.c', []),
        ],
    )
    def test_arguments_and_unknown_values(self, reviewed, expression, arguments, expected):
        base = config(kinds="aws_ebs_*", expression=expression) | self.disk('type = "gp3"\n  iops = 1')
        review = reviewed(base, self.disk(arguments + "\n  throughput = 2"))
        assert [(each.severity, each.line) for each in found(review)] == expected

    def test_an_object_inside_a_resource(self, reviewed):
        held = 'apiVersion = "apps/v1"\nkind = "Deployment"\nmetadata = { name = "api" }\nspec = {\nreplicas = %d\n}'
        text = f'resource "kubernetes_manifest" "api" {{\nmanifest = {{\n{held}\n}}\n}}\n'
        review = reviewed(config() | {"infra/main.tf": text % 2}, {"infra/main.tf": text % 1})
        assert [each.line for each in found(review)] == [line_of(text, "replicas")]


class TestConfig:
    RULE = "review:\n  rules:\n    - id: a\n      kinds: Deployment\n      message: No.\n      expression: {}\n"

    @pytest.mark.parametrize(
        ("expression", "problem"),
        [
            ("object.spec.replicas >", "the expression of the rule a is not usable: syntax error"),
            ("objet.spec.replicas > 1", "undeclared reference"),
            ("!has(object.spec)", "leading !"),
            ("! object.spec.paused", "leading !"),
            ("!object.spec.paused == true", "leading !"),
            ("'team' in object.metadata.labels", "write `expression: >-`"),
            ("production ? true : false", "write `expression: >-`"),
            ("true || " * 600 + "true", "4000"),
        ],
    )
    def test_a_bad_expression_is_named_with_its_line(self, expression, problem):
        with pytest.raises(ConfigError, match=r"mergeops.yaml:6: ") as raised:
            parse_config(self.RULE.format(expression).encode())
        assert problem in raised.value.problem

    def test_an_empty_key_is_named_once(self):
        with pytest.raises(ConfigError, match=r":6: review.rules.0.expression: Field required"):
            parse_config(self.RULE.format("").encode())

    def test_an_id_is_used_once_and_a_kind_is_one_name(self):
        text = self.RULE.format("'true'")
        with pytest.raises(ConfigError, match=r":7: there are two rules with the id a"):
            parse_config((text + text.partition("rules:\n")[2]).encode())
        with pytest.raises(ConfigError, match=r":4: .*one name for each item"):
            parse_config(text.replace("Deployment", "[Deployment Job]").encode())
