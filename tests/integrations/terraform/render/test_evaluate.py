import pytest

from mergeops.core.resources import Unknown

SHOP = {
    "main.tf": """\
variable "stores" {
  type = map(object({
    cidrs = list(string)
    port  = optional(number, 5432)
  }))
}
module "db" {
  source   = "./modules/db"
  for_each = var.stores
  cidrs    = each.value.cidrs
  port     = each.value.port
}
output "port" {
  value = module.db["a"].port
}
""",
    "modules/db/main.tf": """\
variable "cidrs" {}
variable "port" {}
resource "aws_security_group" "main" {
  description = null
  dynamic "ingress" {
    for_each = var.cidrs
    content {
      from_port   = var.port
      cidr_blocks = [ingress.value]
    }
  }
}
output "port" {
  value = var.port
}
""",
    "terraform.tfvars": """\
stores = {
  a = {
    cidrs = [
      "10.0.0.0/8",
      "0.0.0.0/0",
    ]
  }
}
""",
}


def bodies(evaluation):
    return {resource.name: resource.body for resource in evaluation.resources}


def lines(resource, *field):
    return [f"{path}:{line}" for path, line in resource.origins(field)]


def test_values_flow_through_variables_modules_and_dynamic_blocks(evaluated):
    assert bodies(evaluated(SHOP)) == {
        'module.db["a"].aws_security_group.main': {
            "ingress": [
                {"from_port": 5432, "cidr_blocks": ["10.0.0.0/8"]},
                {"from_port": 5432, "cidr_blocks": ["0.0.0.0/0"]},
            ]
        },
        "output.port": {"value": 5432},
    }


def test_origins_lead_with_the_line_that_holds_the_value(evaluated):
    group = evaluated(SHOP).resources[0]
    cidr = lines(group, "ingress", 1, "cidr_blocks", 0)
    assert cidr[0] == "terraform.tfvars:5"
    assert {"main.tf:10", "modules/db/main.tf:6", "modules/db/main.tf:9"} < set(cidr)
    assert "terraform.tfvars:4" not in cidr
    assert lines(group, "ingress", 0, "from_port")[0] == "main.tf:4"
    assert lines(group)[:3] == ["modules/db/main.tf:3", "main.tf:7", "terraform.tfvars:2"]
    assert lines(group, "ingress", 0, "missing")[0] == "modules/db/main.tf:5"


def test_origins_reach_into_json_and_include_conditions(evaluated):
    source = """\
locals {
  open   = true
  action = local.open ? "*" : "s3:Get"
}
resource "a" "b" {
  policy = <<EOT
{"Action": [
  "ec2:Describe",
  "${local.action}"
]}
EOT
}
"""
    (policy,) = evaluated(source).resources
    assert lines(policy, "policy", "Action", 0)[0] == "main.tf:8"
    assert "main.tf:9" not in lines(policy, "policy", "Action", 0)
    assert lines(policy, "policy", "Action", 1)[:3] == ["main.tf:3", "main.tf:2", "main.tf:9"]


def test_instances(evaluated):
    source = """
resource "a" "two" {
  count = 2
  n     = count.index
}
resource "a" "none" { count = 0 }
resource "a" "chained" { count = length(a.two) - 1 }
resource "a" "maybe" { count = data.b.c.n }
resource "a" "some" {
  for_each = data.b.c.names
  name     = each.key
}
"""
    assert bodies(evaluated(source)) == {
        "a.two[0]": {"n": 0},
        "a.two[1]": {"n": 1},
        "a.chained[0]": {},
        "a.maybe[0]": {"count": Unknown("data.b.c.n")},
        "a.some[*]": {"name": Unknown("each.key"), "for_each": Unknown("data.b.c.names")},
    }


def test_blocks_that_are_not_resources(evaluated):
    result = evaluated("""
terraform { required_version = "1.9" }
terraform {
  backend "s3" { key = "a" }
}
provider "aws" { alias = "us" }
data "aws_vpc" "main" { provider = aws.us }
module "vpc" {
  source = "terraform-aws-modules/vpc/aws"
  cidr   = "10.0.0.0/16"
}
moved {
  from = a.first
  to   = a.second
}
moved {
  from = a.second
  to   = module.m["x"].a.third[0]
}
removed {
  from = a.kept
  lifecycle { destroy = false }
}
removed { from = a.destroyed }
""")
    assert {(found.kind, found.name): found.body for found in result.resources} == {
        ("terraform", "terraform"): {"required_version": "1.9", "backend": [{"key": "a", "labels": ["s3"]}]},
        ("provider", "provider.aws.us"): {"alias": "us"},
        ("data.aws_vpc", "data.aws_vpc.main"): {"provider": "aws.us"},
        ("module", "module.vpc"): {"source": "terraform-aws-modules/vpc/aws", "cidr": "10.0.0.0/16"},
    }
    assert result.moved == dict.fromkeys(("a.first", "a.second"), 'module.m["x"].a.third[0]')
    assert result.forgotten == {"a.kept"}
    assert [(gap.path, gap.release, gap.cause) for gap in result.gaps] == [("main.tf", "module.vpc", "remote")]
    assert result.is_complete


def test_modules_may_use_each_others_outputs(evaluated):
    result = evaluated(
        {
            "main.tf": 'module "a" {\n source = "./m"\n in = module.b.fixed\n}\n'
            'module "b" {\n source = "./m"\n in = module.a.echo\n}\noutput "x" { value = module.b.echo }',
            "m/main.tf": 'variable "in" {}\noutput "fixed" { value = 7 }\noutput "echo" { value = var.in }',
        }
    )
    assert (bodies(result), result.problems) == ({"output.x": {"value": 7}}, [])


def test_later_variable_files_tofu_files_and_overrides_win(evaluated):
    result = evaluated(
        {
            "main.tf": 'resource "a" "ignored" {}',
            "main.tofu": 'variable "n" { default = 0 }\nresource "a" "b" {\n n = var.n\n size = 1\n}',
            "override.tf": 'resource "a" "b" {\n size = 2\n}',
            "terraform.tfvars": "n = 1",
            "a.auto.tfvars.json": '{"n": 2}',
        }
    )
    assert bodies(result) == {"a.b": {"n": 2, "size": 2}}
    assert lines(result.resources[0], "size")[0] == "override.tf:2"


def test_a_bom_and_crlf_change_nothing(evaluated):
    source = 'resource "a" "b" {\n  text = <<-EOT\n    é ${1}\n    two\n  EOT\n}'
    assert bodies(evaluated("\ufeff" + source.replace("\n", "\r\n"))) == {"a.b": {"text": "é 1\ntwo\n"}}


def test_a_syntax_error_costs_one_file(evaluated):
    result = evaluated({"a.tf": 'resource "a" "b" {}', "b.tf": '\n\nresource "a" "c" {\n  x = = 1\n}'})
    assert (list(bodies(result)), result.is_complete) == (["a.b"], False)
    assert result.problems == [("b.tf", "Syntax error on line 4.")]


def chain(first, step, length):
    steps = "\n".join(f"v{n + 1} = {step.replace('@', f'local.v{n}')}" for n in range(length))
    return f'locals {{\nv0 = {first}\n{steps}\n}}\noutput "x" {{ value = local.v{length} }}'


ALIASES = "a0: &a0 [1]\\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\\n" for n in range(40))


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (chain('"ab"', '"${@}${@}"', 40), "grows beyond"),
        (chain("[1]", "[@, @]", 40), "grows beyond"),
        (chain('"aaaa"', 'replace(@, "a", @)', 10), "grows beyond"),
        (chain("range(1000)", "setproduct(@, @, @)", 1), "grows beyond"),
        (chain(f'yamldecode("{ALIASES}")', "@", 1), "grows beyond"),
        (chain("1", "@", 1000), "chained"),
        (chain("[" * 5000 + "]" * 5000, "@", 1), "nesting"),
        (chain('"${' * 70 + "1" + '}"' * 70, "@", 1), "Syntax error"),
        (chain("local.v1", "@", 1), "depends on itself"),
        (chain("range(1000)", "[for a in @ : [for b in @ : [for c in @ : 1 if false]]]", 1), "steps"),
        ('resource "a" "b" { count = 1000000000000 }', "instances"),
        ('module "a" { source = "./" }', "calls itself"),
        ('module "a" { source = "../elsewhere" }', "no module in this repository"),
        ({"main.tf": 'output "x" { value = templatefile("t", {}) }', "t": '${templatefile("t", {})}'}, "deep"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_runaway_configuration_ends_in_a_problem(evaluated, monkeypatch, files, reason):
    monkeypatch.setattr("mergeops.integrations.terraform.render.limits.MAX_STEPS", 100_000)
    ((_, problem),) = evaluated(files).problems
    assert reason in problem
