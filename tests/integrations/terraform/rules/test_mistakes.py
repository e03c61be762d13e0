"""Edits after which Terraform refuses to plan, and edits that only look so. The real program judges the same ones."""

import os
import shutil
import subprocess

import pytest

from mergeops.core.errors import InputError
from tests.integrations.terraform.hcl import blamed, lines

FILES = {
    "variables.tf": """
variable "region" {
  type = string
  validation {
    condition     = contains(["eu", "us"], var.region)
    error_message = "Choose eu or us."
  }
}
variable "replicas" {
  type    = number
  default = 1
}
variable "zones" {
  type = list(string)
}
variable "disk" {
  type = object({ size = number, encrypted = optional(bool) })
}
variable "network" {
  type = string
}
""",
    "terraform.tfvars": """
region   = "eu"
replicas = 2
zones    = ["a", "b"]
network  = "10.0.0.0/16"
disk = {
  size      = 10
  encrypted = true
}
""",
    "main.tf": """
terraform {
  backend "local" {}
}
locals {
  sizes = {
    eu = "small"
    us = "large"
  }
  size   = local.sizes[var.region]
  subnet = cidrsubnet(var.network, 8, 1)
  zones  = { for zone in var.zones : zone => upper(zone) }
}
resource "terraform_data" "single" {
  input = [local.size, var.disk.size, var.zones[1]]
}
resource "terraform_data" "counted" {
  count = var.replicas
  input = count.index
}
resource "terraform_data" "keyed" {
  for_each = toset(var.zones)
  input    = each.key
}
module "queue" {
  source = "./queue"
  name   = "jobs"
}
output "all" {
  value = [
    terraform_data.single.id,
    terraform_data.counted[1].id,
    terraform_data.keyed["a"].id,
    module.queue.url,
    templatefile("greeting.tftpl", { name = "you" }),
    jsondecode(file("settings.json")),
    null,
  ]
}
""",
    "queue/main.tf": """
variable "name" {
  type = string
}
variable "retries" {
  default = 3
}
output "url" {
  value = "${var.name}/${var.retries}"
}
""",
    "greeting.tftpl": "%{ for word in [1] }${word}%{ endfor }\nHello ${name}\n",
    "settings.json": '{\n"a": 1\n}\n',
}
LAST = "    null,"
# The text that is replaced, its replacement, the rule, and a part of the message.
REFUSED = [
    ("[var.region]", "[var.regoin]", "reference", "Did you mean `var.region`?"),
    ("[local.size,", "[var.size,", "reference", "Did you mean `local.size`?"),
    ("terraform_data.single.id", "terraform_data.singel.id", "reference", "Did you mean `terraform_data.single`?"),
    (LAST, "data.terraform_remote_state.a.outputs,", "reference", "does not declare"),
    (LAST, "try(var.absent, 1),", "reference", "does not declare"),
    (LAST, "production,", "reference", "bare word"),
    (LAST, "each.key,", "reference", "has no `for_each`"),
    ("module.queue.url", "module.queues.url", "reference", "Did you mean `module.queue`?"),
    ("module.queue.url", "module.queue.uri", "reference", "does not have"),
    ('output "url"', 'output "address"', "reference", "uses the output `url`"),
    ('"terraform_data" "single"', '"terraform_data" "only"', "reference", "refers to `terraform_data.single`"),
    ("  size   = local", "  volume = local", "reference", "refers to `local.size`"),
    ("single.id", "single[0].id", "reference", "has no `count` or `for_each`"),
    (LAST, "try(terraform_data.single[0].id, 1),", "reference", "has no `count` or `for_each`"),
    ("counted[1].id", "counted.id", "reference", "which of its instances"),
    ('keyed["a"].id', "keyed.a.id", "reference", "which of its instances"),
    ("  input = count.index", "  provider = terraform.other", "reference", "not configured"),
    ("Hello ${name}", "Hello ${nane}", "reference", "Did you mean `name`?"),
    ("upper(zone)", "uper(zone)", "reference", "Did you mean `upper`?"),
    ('name   = "jobs"', 'nam = "jobs"', "argument", "Did you mean `name`?"),
    ('name   = "jobs"', "", "argument", "which the module requires"),
    ("  default = 3", "", "argument", "does not set `retries`"),
    ('variable "retries" {', 'variable "extra" {}; variable "retries" {', "argument", "does not set `extra`"),
    ('name   = "jobs"', 'version = "1.0.0"; name   = "jobs"', "argument", "from a registry"),
    ("toset(var.zones)", "var.zones", "argument", "is a list"),
    ("  input    = each.key", "count = 1", "argument", "both `count` and `for_each`"),
    ('eu = "small"', "eu = terraform_data.single.id", "cycle", "depend on each other"),
    ('module "queue" {', 'locals { size = 1 }; module "queue" {', "duplicate", "`local.size` is declared twice"),
    ('["a", "b"]', '["a", "b", "a"]', "duplicate", "gives the key `a` twice"),
    ("replicas = 2", 'replicas = "two"', "invalid-value", "has to be a number"),
    ("default = 1", "default = []", "invalid-value", "has to be a number"),
    ("encrypted = true", 'encrypted = "yes"', "invalid-value", "`var.disk.encrypted` has to be true or false"),
    ("size      = 10", "sise = 10", "invalid-value", "Did you mean `size`?"),
    ('name   = "jobs"', 'name = ["jobs"]', "invalid-value", "`module.queue.var.name` has to be a text"),
    ('contains(["eu", "us"]', 'contains(["us"]', "invalid-value", "fails its validation: Choose eu or us."),
    ('region   = "eu"', 'region = "asia"', "invalid-value", "fails its validation"),
    ('eu = "small"', 'europe = "small"', "missing-key", "looks up `eu` in `local.sizes`"),
    ("var.disk.size", "var.disk.sizes", "missing-key", "Did you mean `size`?"),
    ('["a", "b"]', '["a"]', "missing-key", "is a list of 1 item."),
    ("replicas = 2", "replicas = 1", "missing-key", "is a list of 1 instance."),
    ('keyed["a"]', 'keyed["c"]', "missing-key", "has no such instance"),
    ("module.queue.url", "module.queue[0].url", "missing-key", "looks up `0`"),
    (LAST, 'lookup(local.sizes, "asia"),', "missing-key", "looks up `asia`"),
    ("10.0.0.0/16", "10.0.0/16", "invalid-cidr", "is no valid CIDR"),
    ("8, 1)", "8, 256)", "invalid-cidr", "has room for"),
    ('"a": 1', '"a": 1,', "invalid-json", "is not JSON"),
    ('"settings.json"', '"setting.json"', "missing-file", "Did you mean `settings.json`?"),
]
ACCEPTED = [
    ("replicas = 2", 'replicas = "3"'),
    ("encrypted = true", 'encrypted = "false"'),
    ("encrypted = true", ""),
    ('name   = "jobs"', "name = 5"),
    (LAST, 'try(local.sizes["asia"], module.queue.uri, 1),'),
    (LAST, 'can(local.sizes["asia"]),'),
    (LAST, 'var.region == "asia" ? local.sizes["asia"] : "",'),
    (LAST, 'terraform_data.single.id == "" ? local.sizes["asia"] : "",'),
    (LAST, 'lookup(local.sizes, "asia", ""),'),
    (LAST, '[for name in ["asia"] : local.sizes[name] if contains(keys(local.sizes), name)],'),
    (LAST, "[for var in [{ a = 1 }] : var.a],"),
    (LAST, "terraform_data.counted[*].id, terraform_data.single[*].id, terraform_data.counted.0.id,"),
    (LAST, "flatten([terraform_data.single.output])[2],"),
    (LAST, 'path.module, terraform.workspace, fileexists("absent") ? file("absent") : "",'),
    (LAST, '{ for zone in ["a", "a"] : zone => 1... },'),
    (LAST, 'cidrhost("10.0.0.7/24", 1),'),
    ("  input = count.index", "depends_on = [terraform_data.keyed]; lifecycle { ignore_changes = [input] }"),
    (
        "  input = count.index",
        'provisioner "local-exec" {; when = destroy; on_failure = continue; command = self.id; }',
    ),
    (
        'module "queue" {',
        'resource "terraform_data" "none" {; count = 0; input = local.sizes["${var.region}-2"]; }; module "queue" {',
    ),
]


def edit(old, new):
    (path,) = (path for path, text in FILES.items() if old in text)
    return {path: FILES[path].replace(old, lines(new))}


@pytest.mark.parametrize(("old", "new", "rule", "hint"), REFUSED, ids=[each[1] or each[0] for each in REFUSED])
def test_a_mistake_is_one_finding_on_the_edited_line(reviewed, old, new, rule, hint):
    change = edit(old, new)
    review = reviewed(FILES, change)
    ((found, line),) = blamed(review, change if new else FILES)
    assert (found, review.findings[0].severity) == (f"terraform/{rule}", "high")
    assert (new.partition("; ")[0] or old).strip() in line
    assert hint in " ".join([review.findings[0].message, *review.findings[0].also])


@pytest.mark.parametrize(("old", "new"), ACCEPTED, ids=[each[1] or each[0] for each in ACCEPTED])
def test_a_valid_edit_is_no_finding(reviewed, old, new):
    assert reviewed(FILES, edit(old, new)).findings == []


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("terraform"), reason="needs terraform")
@pytest.mark.parametrize(
    ("old", "new", "plans"), [*((*each[:2], False) for each in REFUSED), *((*each, True) for each in ACCEPTED)]
)
def test_terraform_agrees(tmp_path, old, new, plans):
    for path, text in (FILES | edit(old, new)).items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text)
    # The only provider is built in, so there is nothing to download.
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "CHECKPOINT_DISABLE": "1"}
    command = "terraform init -input=false && terraform plan -input=false"
    done = subprocess.run(command, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode == 0) == plans, done.stderr


def test_an_old_mistake_is_not_reported_again(reviewed):
    broken = FILES | edit("var.disk.size", "var.disk.sizes")
    assert (
        reviewed(
            broken, {"main.tf": f"# Moved down.\n{broken['main.tf']}", "staging.tfvars": "replicas = 3\n"}
        ).findings
        == []
    )


def test_a_dynamic_block_names_its_iterator(reviewed):
    block = 'resource "a_b" "c" {; dynamic "rule" {; for_each = [1]; %s; content {; x = rule.value; }; }; }'
    assert reviewed({"main.tf": ""}, {"main.tf": lines(block % "")}).findings == []
    (finding,) = reviewed({}, {"main.tf": lines(block % "iterator = item")}).findings
    assert "`rule.value`" in finding.message


@pytest.mark.parametrize(("default", "severities"), [('"asia"', ["medium"]), ('""', []), ("null", [])])
def test_a_default_may_be_overridden_by_a_run(reviewed, default, severities):
    text = lines(f'variable "a" {{ default = {default} }}; output "b" {{ value = {{ eu = 1 }}[var.a] }}; ')
    findings = reviewed({"main.tf": ""}, {"main.tf": text}).findings
    assert [each.severity for each in findings] == severities
    assert all("unless a run sets `var.a`" in each.message for each in findings)


def test_a_module_that_may_not_exist_cannot_fail(reviewed):
    call = 'module "a" {; source = "./a"; count = %s; }; variable "n" {}; output "o" { value = 1 }; '
    files = {"a/main.tf": 'output "x" {\n  value = { a = 1 }.b\n}\n', "main.tf": lines(call % "var.n")}
    assert reviewed({"main.tf": ""}, files).findings == []
    assert [
        each.rule for each in reviewed(files | {"main.tf": lines(call % 0)}, {"main.tf": lines(call % 1)}).findings
    ] == ["terraform/missing-key"]


def test_files_may_be_missing_from_a_root_that_already_lacked_declarations(reviewed):
    first = 'output "a" {\n  value = var.generated\n}\n'
    (finding,) = reviewed({"main.tf": first}, {"more.tf": 'output "b" {\n  value = local.too\n}\n'}).findings
    assert (finding.rule, finding.severity) == ("terraform/reference", "low")


def test_a_sensitive_value_is_never_quoted(reviewed):
    variable = (
        'variable "a" {; type = string; sensitive = true; validation {; condition = length(var.a) > 9; %s; }; }; '
    )
    text = lines(variable % 'error_message = "${var.a} is short"' + 'output "b" { value = { x = 1 }[var.a] }; ')
    review = reviewed({"main.tf": ""}, {"main.tf": text, "terraform.tfvars": 'a = "hunter2"\n'})
    assert "terraform/invalid-value" in {each.rule for each in review.findings}
    assert "hunter2" not in review.model_dump_json()


def test_a_mistake_refuses_a_plan(planned):
    def set_value(key, value):
        return planned(FILES, {"op": "value.set", "path": "terraform.tfvars", "key": key, "value": value}).plan

    risk = set_value("region", "asia").risk
    assert risk.denied and "Choose eu or us" in " ".join(risk.reasons)
    with pytest.raises(InputError, match="changes nothing that is deployed"):
        set_value("colour", "red")
