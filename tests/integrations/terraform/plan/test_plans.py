"""Reviews of real plans.

In `made`, `stack.json` is OpenTofu 1.11's plan of the head of `stack` against moto, and `stack-at-base.json` that of
its base. `UPDATE_EXPECTED=1 make bench ONLY=terraform_plan` makes both again. The folders beside them hold OpenTofu's
and Terraform 1.15's plans of `main.tf`: with -replace, a failing precondition, -target and -refresh-only.
"""

import json
from pathlib import Path

import pytest

from tests.benchmarks.opentofu import PIPELINE_VARIABLES, STACK
from tests.fakes.anthropic import say
from tests.harness import files_in

MADE = Path(__file__).parent / "made"
PLAN = MADE / "stack.json"
BASE, HEAD = (
    {f"shop/{path}": text.decode() for path, text in files_in(STACK / side).items()} for side in ("base", "head")
)
SECRETS = [each[name] for each in PIPELINE_VARIABLES.values() for name in ("api_token", "partner")]


def with_remote_module(files):
    kept = {path: text for path, text in files.items() if "/modules/" not in path}
    return kept | {"shop/main.tf": files["shop/main.tf"].replace('"./modules/key"', '"acme/key/aws"')}


def entry(plan, address):
    return next(each for each in plan["resource_changes"] if each["address"] == address)


def placed(result, files):
    """The rule and the line's text of each finding that comes from a plan."""
    return {
        each["resource"]: (each["rule"], files[each["path"]].split("\n")[each["line"] - 1].strip())
        for each in result["findings"]
        if each.get("supplied") and each["side"] == "head"
    }


@pytest.fixture
def review(checkout, cli, tmp_path, monkeypatch):
    """A plan is an option, or else a function that edits the real one."""
    monkeypatch.chdir(tmp_path)

    def run(*plans, base=BASE, head=HEAD, options=("--json",)):
        start = checkout.commit(base)
        checkout.commit(head)
        arguments = []
        for each in plans:
            if callable(each):
                each(edited := json.loads(PLAN.read_text()))
                Path("plan.json").write_text(json.dumps(edited))
            arguments += ["--terraform-plan", "plan.json" if callable(each) else each]
        return cli("review", "--repo", checkout.path, "--base", start, *arguments, *options)

    return run


class TestFindings:
    def test_real_values_are_judged_and_traced(self, review):
        done = review(PLAN)
        assert (done.code, done.json["complete"]) == (1, True)
        assert done.json["supplied"] == [
            {"kind": "terraform-plan", "path": str(PLAN), "targets": ["shop in production"]}
        ]
        assert placed(done.json, HEAD) == {
            "aws_security_group.web": ("exposure/open-port", "cidr_blocks = [var.office]"),
            "aws_vpc_security_group_ingress_rule.partner": ("exposure/open-port", "cidr_ipv4         = var.partner"),
            "aws_dynamodb_table.orders": ("loss/replaced", 'hash_key     = "order"'),
            "aws_ecr_repository.web": ("loss/replaced", 'encryption_type = "KMS"'),
            "aws_s3_bucket_versioning.invoices": ("loss/versioning", 'status = "Suspended"'),
            "aws_iam_policy.web": ("access/iam-wildcard", 'Action   = ["*"]'),
        }
        (removed,) = (each for each in done.json["findings"] if each["side"] == "base")
        assert (removed["rule"], removed["path"], removed["line"]) == ("loss/removed", "shop/production.tfvars", 5)
        assert not [each for each in done.json["findings"] if each["also"]]

    def test_each_change_is_listed_once_and_a_move_is_no_loss(self, review):
        listed = [each for each in review(PLAN).json["changes"] if each["environment"] == "production"]
        changes = {each["name"]: each for each in listed}
        assert len(changes) == len(listed)
        assert changes["aws_dynamodb_table.orders"]["change"] == "replaced"
        assert changes["aws_cloudwatch_log_group.web"]["change"] == "modified"
        assert changes["aws_ebs_volume.search"]["fields"] == [
            {"path": "size", "before": 100, "after": 200, "source": "shop/production.tfvars:2"}
        ]
        assert (
            "(unknown: aws_security_group.partner.id)" in changes["aws_vpc_security_group_ingress_rule.partner"]["body"]
        )
        assert "arn" not in str(changes["aws_dynamodb_table.orders"]["fields"])

    def test_drift_points_at_the_unchanged_line(self, review):
        result = review(PLAN, base=BASE | HEAD, head={"README.md": "Hello\n"}).json
        assert placed(result, BASE | HEAD)["aws_s3_bucket_versioning.invoices"] == (
            "loss/versioning",
            'status = "Suspended"',
        )

    def test_an_unknown_value_is_not_taken_for_a_missing_one(self, review):
        def unknown_status(plan):
            change = entry(plan, "aws_s3_bucket_versioning.invoices")["change"]
            del change["after"]["versioning_configuration"][0]["status"]
            change["after_unknown"] = {"versioning_configuration": [{"status": True}]}

        result = review(unknown_status).json
        assert "aws_s3_bucket_versioning.invoices" not in placed(result, HEAD)
        assert "(unknown: known after apply)" in str(result["changes"])

    def test_a_plan_cannot_take_a_finding_away(self, review):
        def harmless(plan):
            change = entry(plan, "aws_iam_policy.web")["change"]
            change.update(actions=["no-op"], after=change["before"])

        (finding,) = (each for each in review(harmless).json["findings"] if each["rule"] == "access/iam-wildcard")
        assert (finding["targets"], "supplied" in finding) == (["shop in production", "shop in staging"], False)

    def test_waivers_and_the_teams_rules_apply(self, review):
        rule = {"id": "small", "kinds": ["aws_ebs_volume"], "expression": "object.size < 150", "message": "Too large"}
        waiver = {"rule": "loss/replaced", "resource": "aws_ecr_repository.*", "reason": "It is empty"}
        config = {".github/mergeops.yaml": json.dumps({"review": {"rules": [rule], "waivers": [waiver]}})}
        result = review(PLAN, base=BASE | config).json
        assert [each["resource"] for each in result["waived"]] == ["aws_ecr_repository.web"]
        assert placed(result, HEAD)["aws_ebs_volume.search"] == ("team/small", "disk_gb     = 200")


class TestSecrets:
    @pytest.mark.parametrize("options", [(), ("--json",), ("--sarif",)])
    def test_no_sensitive_value_is_printed(self, review, options):
        done = review(PLAN, options=options)
        assert "because a value is sensitive" in done.out
        assert [each for each in SECRETS if each in PLAN.read_text() and each not in done.out + done.err] == SECRETS

    def test_nor_is_one_sent_to_the_model(self, review, model):
        model.always(say("Nothing more."))
        review(PLAN)
        sent = json.dumps(model.requests, default=vars)
        assert "aws_ssm_parameter.token" in sent
        assert not [each for each in SECRETS if each in sent]

    @pytest.mark.parametrize("value", ["x7", 8675309, {"inner-key": ["x7"]}, '{"inner-key": "x7"}'])
    @pytest.mark.parametrize("marked", ["before_sensitive", "after_sensitive"])
    def test_any_value_that_either_side_marks_is_hidden_with_its_copies(self, review, value, marked):
        def mark(plan):
            change = entry(plan, "aws_ebs_volume.search")["change"]
            change["before"]["note"], change["after"]["note"], change[marked]["note"] = "y8", value, True
            change["after"]["copy"] = value if isinstance(value, str) else None

        (change,) = (each for each in review(mark).json["changes"] if each["kind"] == "aws_ebs_volume")
        assert "note" in [each["path"] for each in change["fields"]]
        assert not [each for each in ("x7", "y8", "8675309", "inner-key") if each in json.dumps(change)]

    def test_an_unmarked_secret_is_hidden_and_not_said_to_be_in_git(self, review):
        def unmarked(plan):
            entry(plan, "aws_ebs_volume.search")["change"]["after"]["tags"] = {"db_password": "Xk29vLq81mZp"}

        done = review(unmarked)
        assert "tags.db_password" in done.out
        assert "Xk29vLq81mZp" not in done.out
        assert "secrets/clear-text" not in done.out


class TestWhatCountsAsReviewed:
    def unseen(self, result):
        return {(each["path"], *each["environments"]) for each in result["not_reviewed"]}

    def test_a_remote_module_is_seen_only_where_it_was_planned(self, review):
        sides = {"base": with_remote_module(BASE), "head": with_remote_module(HEAD)}
        sides["head"]["shop/staging.tfvars"] = BASE["shop/staging.tfvars"].replace('"billing"', '"other"')
        result = review(PLAN, **sides).json
        assert ({each[-1] for each in self.unseen(result)}, result["complete"]) == ({"staging"}, False)
        assert "shop/production.tfvars" in result["reviewed"]
        (finding,) = (each for each in result["findings"] if each["rule"] == "loss/removed")
        assert (finding["resource"], finding["path"]) == (
            'module.key["shipping"].aws_kms_key.this',
            "shop/production.tfvars",
        )

    def test_environments_that_look_alike_must_be_named(self, review):
        twin = "shop/prod-us.tfvars"
        base, head = (each | {twin: each["shop/production.tfvars"]} for each in map(with_remote_module, (BASE, HEAD)))
        result = review(PLAN, base=base, head=head).json
        assert "Name its environment" in result["notes"][-1]
        assert {twin, "shop/production.tfvars"}.isdisjoint(result["reviewed"])
        assert review(f"production={PLAN}", f"prod-us={PLAN}", base=base, head=head).json["complete"]

    @pytest.mark.parametrize("source", ["../../shop", "git::https://git.example/acme/shop.git?ref=v1"])
    def test_a_plan_is_matched_to_its_terragrunt_unit(self, review, source):
        def units(files):
            inputs = {name: files.get(f"shop/{name}.tfvars") for name in ("production", "staging")}
            start = f'terraform {{\n  source = "{source}"\n}}\ninputs = {{\n'
            # Terragrunt passes inputs in the environment, where a list needs its type.
            typed = {
                path: text.replace('"teams" {}', '"teams" { type = list(string) }') for path, text in files.items()
            }
            module = {path: text for path, text in typed.items() if path.endswith(".tf") and source.startswith(".")}
            return module | {
                f"live/{name}/terragrunt.hcl": f"{start}{text}}}\n" for name, text in inputs.items() if text
            }

        result = review(PLAN, base=units(BASE), head=units(HEAD)).json
        (target,) = result["supplied"][0]["targets"]
        assert (target.endswith(" in production"), result["complete"]) == (True, True)
        (change,) = (each for each in result["changes"] if each["kind"] == "aws_ebs_volume")
        assert change["fields"][0]["source"] == "live/production/terragrunt.hcl:6"

    def test_a_plan_of_another_commit_is_no_proof(self, review):
        head = {"shop/production.tfvars": HEAD["shop/production.tfvars"].replace('",\n]', '",\n  "shipping",\n]')}
        done = review(MADE / "stack-at-base.json", head=head)
        assert done.code == 3
        assert "does not show the change to var.disk_gb" in done.json["not_reviewed"][0]["reason"]

    def test_a_plan_with_no_root_in_git_is_judged_as_production(self, review):
        program = 'new Table(this, "orders", {\n  hashKey: "id",\n});\n'
        base, head = {"app/cdktf.json": "{}", "app/main.ts": program}, {"app/main.ts": program.replace("id", "order")}
        result = review(PLAN, base=base, head=head | {"deploy.sh": "aws s3 rb s3://order\n"}).json
        (finding,) = (each for each in result["findings"] if each["path"] == "app/main.ts" and "hash_key" in str(each))
        assert (finding["line"], finding["severity"]) == (2, "critical")
        assert (result["reviewed"], self.unseen(result)) == (["app/main.ts"], {("deploy.sh",)})

    @pytest.mark.parametrize("program", ["tofu", "terraform"])
    @pytest.mark.parametrize(
        ("name", "reason", "fails"),
        [
            ("errored", "Planning failed", True),
            ("targeted", "It leaves out terraform_data.", False),
            ("refresh", "It leaves out terraform_data.", False),
            ("whole", "terraform_data.setup runs commands", False),
        ],
    )
    def test_a_flawed_plan_is_no_all_clear(self, review, program, name, reason, fails):
        base = {"main.tf": (MADE / "main.tf").read_text()}
        done = review(MADE / program / f"{name}.json", base=base, head={"README.md": "Hello\n"})
        (gap,) = done.json["not_reviewed"]
        assert (done.code, reason in gap["reason"], gap["is_new"]) == (3, True, fails)
        assert "abc" not in str([each["fields"] for each in done.json["changes"]])

    @pytest.mark.parametrize(
        "edit",
        [
            lambda plan: plan.update(format_version="2.0"),
            lambda plan: plan.update(resource_changes=[{"address": "a", "change": SECRETS[0]}]),
            lambda plan: plan.update(deferred_changes=[{"reason": "provider_config_unknown"}]),
            lambda plan: plan["resource_changes"][0]["change"].update(actions=["teleport"]),
        ],
    )
    def test_nor_is_what_mergeops_does_not_understand(self, review, edit):
        done = review(edit)
        assert (self.unseen(done.json), done.json["complete"]) == ({("plan.json",)}, False)
        assert SECRETS[0] not in done.out


class TestFiles:
    @pytest.mark.parametrize(
        ("content", "problem"),
        [
            (b"PK\x03\x04", "Convert it with `terraform show -json given`"),
            (b'{"@level":"info"}\n{"@level":"info"}\n', "is the log of `plan -json`"),
            (b'{"format_version":"1.0","values":{}}', "may be a state"),
            (b'{"format_version":"1.2","variables":{"a":{"value":"plum tree', "cut short"),
            (b"[" * 100_000, "nested more than"),
            (b"[]", "is no plan"),
            (b"", "is empty"),
        ],
        ids=range(7),
    )
    def test_what_is_no_plan_is_bad_input(self, review, tmp_path, content, problem):
        (tmp_path / "given").write_bytes(content)
        done = review("given", base={"a": ""}, head={"b": ""})
        assert (done.code, problem in " ".join(done.err.split()), "plum" in done.err) == (2, True, False)

    @pytest.mark.parametrize(
        "saved",
        [
            lambda text: text.encode("utf-16"),
            lambda text: text.encode("utf-8-sig"),
            lambda text: (
                f"[command]/opt/terraform-bin show -json plan.bin\n{text.strip()}\n::debug::exitcode: 0\n".encode()
            ),
        ],
        ids=["PowerShell", "byte order mark", "wrapper"],
    )
    def test_a_plan_is_read_as_pipelines_save_it(self, review, tmp_path, saved):
        (tmp_path / "given").write_bytes(saved((MADE / "tofu/whole.json").read_text()))
        changes = review("given", base={"a": ""}, head={"b": ""}).json["changes"]
        assert [each["change"] for each in changes] == ["modified", "replaced"]
