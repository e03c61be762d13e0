"""Whole reviews of a repository that Terragrunt deploys."""

import pytest

MODULE = """\
variable "name" {}
variable "protected" { default = true }
variable "subnet" { default = null }
resource "aws_db_instance" "main" {
  db_name              = var.name
  deletion_protection  = var.protected
  db_subnet_group_name = var.subnet
}
"""
ROOT = """\
locals {
  env = read_terragrunt_config(find_in_parent_folders("env.hcl")).locals
}
remote_state {
  backend = "s3"
  config  = { key = "${path_relative_to_include()}/state" }
}
inputs = {
  protected = local.env.protected
}
"""
UNIT = """\
include "root" {
  path = find_in_parent_folders("root.hcl")
}
terraform {
  source = "../../../modules//db"
}
inputs = {
  name = "shop"
}
"""
ENV = "locals {\n  protected = true\n}\n"
PROD, DEV = "live/prod/db/terragrunt.hcl", "live/dev/db/terragrunt.hcl"
REPO = {
    "modules/db/main.tf": MODULE,
    "live/root.hcl": ROOT,
    "live/prod/env.hcl": ENV,
    "live/dev/env.hcl": ENV,
    PROD: UNIT,
    DEV: UNIT,
}
ADMIN = 'resource "aws_iam_role_policy_attachment" "ci" {\n  policy_arn = "arn:aws:iam::aws:policy/%s"\n}\n'


def findings(review):
    return [(each.rule, each.path, each.line) for each in review.findings]


def changed(review):
    return sorted({(each.environment, each.name) for each in review.changes})


def reasons(review):
    return " ".join(each.reason for each in review.not_reviewed)


def with_input(line, unit=UNIT):
    return unit.replace('  name = "shop"\n', f'  name = "shop"\n  {line}\n')


def generate(contents, path="extra.tf"):
    return f'generate "extra" {{\n  path = "{path}"\n  if_exists = "overwrite"\n  contents = <<EOF\n{contents}EOF\n}}\n'


def test_each_unit_is_a_target_and_its_module_is_none(catalog_of):
    found = [(each.app, each.environment, each.home) for each in catalog_of(REPO).targets]
    assert found == [("db", "dev", DEV), ("db", "prod", PROD)]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip()])
def test_a_finding_lands_on_the_input_that_causes_it(reviewed, saved):
    review = reviewed(REPO | {PROD: saved(UNIT)}, {PROD: saved(UNIT.replace("shop", "store"))})
    assert findings(review) == [("loss/replaced", PROD, 8)]
    assert (review.findings[0].severity, review.complete) == ("critical", True)


def test_a_file_that_is_read_reaches_only_the_units_that_read_it(reviewed):
    review = reviewed(REPO, {"live/dev/env.hcl": ENV.replace("true", "false")})
    assert changed(review) == [("dev", "aws_db_instance.main")]
    assert [(path, line) for _, path, line in findings(review)] == [("live/dev/env.hcl", 2)]


def test_a_comment_changes_nothing(reviewed):
    review = reviewed(REPO, {"live/root.hcl": f"# Shared.\n{ROOT}", "modules/db/main.tf": f"# Data.\n{MODULE}"})
    assert (review.changes, review.findings, review.complete) == ([], [], True)


def test_a_deleted_unit_removes_its_resources(reviewed):
    assert [rule for rule, *_ in findings(reviewed(REPO, {PROD: None}))] == ["loss/removed"]


BY_STAGE = 'inputs = jsondecode(read_tfvars_file("${get_repo_root()}/vars/${get_env("STAGE")}.tfvars"))\n'
STAGES = {"vars/prod.tfvars": "protected = true\n", "vars/dev.tfvars": "protected = true\n", "live/root.hcl": BY_STAGE}
UNPROTECTED = {"vars/prod.tfvars": "protected = false\n"}


class TestEnvironmentVariables:
    def test_one_that_picks_a_file_names_the_units_folder(self, reviewed):
        review = reviewed(REPO | STAGES, UNPROTECTED)
        assert (changed(review), review.complete) == ([("prod", "aws_db_instance.main")], True)
        assert [(path, line) for _, path, line in findings(review)] == [("vars/prod.tfvars", 1)]

    def test_each_environment_reads_its_own_file_or_none(self, reviewed):
        units = {f"live/{name}/db/terragrunt.hcl": UNIT for name in ("production", "sandbox")}
        review = reviewed(REPO | STAGES | units, UNPROTECTED)
        assert ([each for each, _ in changed(review)], review.complete) == (["prod", "production"], True)

    def test_a_unit_in_no_environment_has_a_target_for_each_file(self, catalog_of):
        files = {"modules/db/main.tf": MODULE, "live/all/db/terragrunt.hcl": UNIT} | STAGES
        assert [each.environment for each in catalog_of(files).targets] == ["dev", "prod"]

    def test_a_file_that_a_command_may_pick_is_listed(self, reviewed):
        files = STAGES | {"live/root.hcl": BY_STAGE.replace('get_env("STAGE")', 'run_cmd("./stage")')}
        review = reviewed(REPO | files, UNPROTECTED)
        assert (review.reviewed, "run_cmd" in reasons(review)) == ([], True)

    @pytest.mark.parametrize("call", ['get_env("KEEP", "false")', "get_aws_account_id()"])
    def test_any_other_is_unknown(self, reviewed, call):
        review = reviewed(REPO, {PROD: with_input(f"protected = {call}")})
        assert [each.after for change in review.changes for each in change.fields if call in str(each.after)]
        assert "false" not in [str(each.after).lower() for change in review.changes for each in change.fields]

    def test_a_source_that_is_this_repository_either_way_is_read_here(self, reviewed):
        released = 'git::https://example.com/acme/infra//modules/db?ref=${get_env("TAG")}'
        unit = UNIT.replace('"../../../modules//db"', f'get_env("CI") == "1" ? "{released}" : "../../../modules//db"')
        review = reviewed(REPO | {PROD: unit}, {"modules/db/main.tf": MODULE.replace("var.name", '"other"')})
        assert [each for each, _ in changed(review)] == ["dev", "prod"]
        review = reviewed(REPO | {PROD: unit}, {PROD: unit.replace("==", "!=")})
        assert ["!=" in each.after for change in review.changes for each in change.fields] == [True]

    def test_one_that_is_only_a_login_leaves_the_source_known(self, catalog_of):
        source = 'git::https://ci:${get_env("TOKEN")}@example.com/modules//db?ref=v1'
        (target,) = catalog_of({PROD: f'terraform {{\n  source = "{source}"\n}}\n'}).targets
        assert target.sources[0].address == "git::https://example.com/modules//db?ref=v1"

    def test_a_module_that_an_unknown_source_may_name_is_listed(self, reviewed):
        unit = UNIT.replace("../../../modules", '${get_env("MODULES")}')
        review = reviewed(REPO | {PROD: unit}, {"modules/db/main.tf": MODULE + ADMIN % "ReadOnlyAccess"})
        assert (review.reviewed, "which module" in reasons(review)) == ([], True)


SECRETS = 'yamldecode(sops_decrypt_file("../secrets.yaml"))'
WITH_SECRETS = REPO | {"live/prod/secrets.yaml": "a: ENC[AES256_GCM,data:1]\n"}


class TestUnknownMaps:
    def test_an_input_after_one_is_known(self, reviewed):
        unit = UNIT.replace("inputs = {", f"inputs = merge({SECRETS}, {{").removesuffix("\n") + ")\n"
        review = reviewed(WITH_SECRETS | {PROD: unit}, {PROD: unit.replace("shop", "store")})
        assert [(each.rule, each.severity) for each in review.findings] == [("loss/replaced", "critical")]

    def test_it_may_override_a_default(self, reviewed):
        module = 'variable "on" { default = false }\n' + (ADMIN % "ViewOnly").replace(
            "{", "{\n  count = var.on ? 1 : 0"
        )
        files = WITH_SECRETS | {
            "modules/db/main.tf": module,
            PROD: UNIT.partition("inputs")[0] + f"inputs = {SECRETS}",
        }
        review = reviewed(files, {"modules/db/main.tf": module.replace("ViewOnly", "AdministratorAccess")})
        assert [each for each, _ in changed(review)] == ["prod"]

    def test_a_secret_that_it_may_override_stays_hidden(self, reviewed):
        module = 'variable "pin" { sensitive = true }\nresource "thing" "a" { note = var.pin }\n'
        unit = UNIT.partition("inputs")[0] + f'inputs = merge({{ pin = "old-words" }}, {SECRETS})\n'
        review = reviewed(WITH_SECRETS | {"modules/db/main.tf": module, PROD: unit}, {PROD: unit.replace("old", "new")})
        assert review.changes
        assert "-words" not in str(review.changes)

    def test_a_change_to_the_encrypted_file_is_listed(self, reviewed):
        files = WITH_SECRETS | {PROD: with_input(f"subnet = {SECRETS}.a")}
        assert "encrypted" in reasons(reviewed(files, {"live/prod/secrets.yaml": "a: ENC[AES256_GCM,data:2]\n"}))


class TestDependencies:
    @staticmethod
    def unit(mock="true", commands='["validate", "plan"]', path="../vpc"):
        allowed = f"  mock_outputs_allowed_terraform_commands = {commands}\n" if commands else ""
        block = f'dependency "vpc" {{\n  config_path = "{path}"\n{allowed}  mock_outputs = {{ keep = {mock} }}\n}}\n'
        return with_input("protected = dependency.vpc.outputs.keep") + block

    def test_a_mock_for_plans_alone_has_no_effect(self, reviewed):
        review = reviewed(REPO | {PROD: self.unit()}, {PROD: self.unit("false")})
        assert (review.changes, review.findings, review.complete) == ([], [], True)

    def test_a_mock_that_may_be_applied_gives_neither_a_finding_nor_an_all_clear(self, reviewed):
        review = reviewed(REPO | {PROD: self.unit(commands="")}, {PROD: self.unit("false", commands="")})
        assert (review.findings, "mock_outputs" in reasons(review)) == ([], True)

    def test_another_unit_gives_other_outputs(self, reviewed):
        review = reviewed(REPO | {PROD: self.unit()}, {PROD: self.unit(path="../../dev/vpc")})
        assert changed(review) == [("prod", "aws_db_instance.main")]


class TestGeneratedFiles:
    def test_a_finding_lands_on_the_line_in_the_block(self, reviewed):
        text = generate(ADMIN.replace("{\n", '{\n  role = "ci-${get_env("ID")}"\n  n = ${get_env("N")}\n'))
        base, head = (UNIT + text % each for each in ("ReadOnlyAccess", "AdministratorAccess"))
        review = reviewed(REPO | {PROD: base}, {PROD: head})
        assert (findings(review), review.complete) == ([("access/admin-role", PROD, 17)], True)

    def test_what_they_declare_is_no_mistake(self, reviewed):
        files = REPO | {"live/root.hcl": ROOT + generate('variable "region" { default = "x" }\n')}
        module = MODULE + 'output "a" { value = var.region }\noutput "b" { value = var.regoin }\n'
        assert findings(reviewed(files, {"modules/db/main.tf": module})) == [
            ("terraform/reference", "modules/db/main.tf", 10)
        ]

    def test_a_module_that_one_calls_is_reached(self, reviewed):
        files = {PROD: UNIT + generate('module "ci" { source = "../ci" }\n'), "modules/ci/main.tf": ADMIN % "ViewOnly"}
        review = reviewed(REPO | files, {"modules/ci/main.tf": ADMIN % "AdministratorAccess"})
        assert changed(review) == [("prod", "module.ci.aws_iam_role_policy_attachment.ci")]

    @pytest.mark.parametrize("block", [generate('${run_cmd("a")}\n# 1\n'), generate("echo 1\n", "setup.sh")])
    def test_one_that_is_not_understood_is_listed(self, reviewed, block):
        review = reviewed(REPO | {PROD: UNIT + block}, {PROD: UNIT + block.replace("1", "2")})
        assert "`generate`" in reasons(review)


@pytest.mark.parametrize(
    ("change", "setting"),
    [
        ({"live/root.hcl": ROOT.replace("/state", "/new")}, "remote_state"),
        ({PROD: UNIT.replace('db"\n', 'db"\n  after_hook "a" {\n    execute = ["rm"]\n  }\n')}, "after_hook"),
        ({PROD: UNIT + 'locals {\n  unused = run_cmd("curl")\n}\n'}, "run_cmd"),
        ({PROD: UNIT + 'iam_role = "admin"\n'}, "iam_role"),
        ({"live/prod/new/terragrunt.hcl": UNIT + 'iam_role = "admin"\n'}, "iam_role"),
    ],
)
def test_a_setting_whose_effect_no_resource_shows_is_listed(reviewed, change, setting):
    review = reviewed(REPO, change)
    assert {(each.path, f"`{setting}`" in each.reason) for each in review.not_reviewed} == {(*change, True)}


def test_a_new_unit_is_reviewed(reviewed):
    review = reviewed(REPO, {"live/prod/orders/terragrunt.hcl": UNIT})
    assert (review.findings, review.complete) == ([], True)
    assert ("prod", "aws_db_instance.main") in changed(review)


@pytest.mark.parametrize(
    ("unit", "rule", "line", "words"),
    [
        (with_input("protectd = false"), "effect/undeclared-variable", 9, "`protected`"),
        (UNIT.replace('  name = "shop"\n', ""), "terraform/unset-variable", 8, "`name`"),
        (with_input("subnet = local.subnet"), "terraform/reference", 9, "`local` has no `subnet`"),
        (with_input("subnet = dependency.vpc.outputs.id"), "terraform/reference", 9, "`dependency` has no `vpc`"),
        (with_input('subnet = file("id.txt")'), "terraform/missing-file", 9, "id.txt"),
        (UNIT.replace("root.hcl", "rot.hcl"), "render/broken", 2, "includes is not in the repository"),
        (UNIT.replace("//db", "//bd"), "render/broken", 5, "modules/bd, has no Terraform files"),
        (UNIT + "inputs = {", "render/broken", 10, "Syntax error"),
        (with_input("a = local.a") + "locals {\n  a = local.a\n}\n", "render/broken", 9, "depends on itself"),
        (with_input('a = read_terragrunt_config("terragrunt.hcl")'), "render/broken", 9, "reads itself"),
    ],
)
def test_mistakes(reviewed, unit, rule, line, words):
    (finding,) = (each for each in reviewed(REPO, {PROD: unit}).findings if not each.rule.startswith("loss/"))
    assert (finding.rule, finding.path, finding.line) == (rule, PROD, line)
    assert words in finding.message


@pytest.mark.parametrize("argument", ["var.policy", '"policy.json"'])
def test_the_module_reads_a_file_of_the_units(reviewed, argument):
    policy = '{"Statement": [{"Effect": "Allow", "Action": "%s", "Resource": "*"}]}'
    module = f'variable "policy" {{}}\nresource "aws_iam_policy" "a" {{\n  policy = file({argument})\n}}\n'
    unit, path = with_input('policy = "${get_terragrunt_dir()}/policy.json"'), "live/prod/db/policy.json"
    review = reviewed(REPO | {"modules/db/main.tf": module, PROD: unit, path: policy % "s3:Get*"}, {path: policy % "*"})
    assert ([each.path for each in review.findings], review.complete) == ([path], True)


def test_a_lock_file_is_listed(reviewed):
    assert "only a run" in reasons(reviewed(REPO, {"live/prod/db/.terraform.lock.hcl": 'provider "a" {}\n'}))


STACK_FILE = "live/prod/terragrunt.stack.hcl"
STACK = 'unit "db" {\n  source = "../../units/db"\n  path   = "db"\n  values = { name = "shop" }\n}\n'
TEMPLATE = UNIT.replace('"shop"', "values.name").replace("../../../modules", "${get_repo_root()}/modules")
WITH_TEMPLATE = {path: text for path, text in REPO.items() if path != PROD} | {"units/db/terragrunt.hcl": TEMPLATE}


class TestStacks:
    def test_a_unit_takes_its_values(self, reviewed):
        review = reviewed(WITH_TEMPLATE | {STACK_FILE: STACK}, {STACK_FILE: STACK.replace("shop", "store")})
        assert (findings(review), review.complete) == ([("loss/replaced", STACK_FILE, 4)], True)
        assert changed(review) == [("prod", "aws_db_instance.main")]

    @pytest.mark.parametrize(
        "change", [{"live/prod/env.hcl": "# None.\n"}, {STACK_FILE: 'unit "db" {\n  path = "b"\n}\n'}]
    )
    def test_one_from_elsewhere_is_listed(self, reviewed, change):
        stack = STACK.replace("../../units", "git::https://example.com/catalog//units")
        assert "of the stack was not rendered" in reasons(reviewed(WITH_TEMPLATE | {STACK_FILE: stack}, change))


def test_a_remote_module_that_is_not_fetched_is_judged_by_its_inputs(reviewed):
    unit = with_input("deletion_protection = true").replace(
        "../../../modules//db", "tfr:///terraform-aws-modules/rds/aws?version=6.0.0"
    )
    review = reviewed(REPO | {PROD: unit}, {PROD: unit.replace("true", "false")})
    assert ([line for *_, line in findings(review)], "remote module" in reasons(review)) == ([9], True)
