import pytest

from tests.integrations.terraform.hcl import lines

MAIN = lines(
    'variable "instance_type" { default = "small" }; variable "name" {}; variable "spare" { default = 1 }; '
    'variable "disk" {; type = object({ size = optional(number) }); default = {}; }; '
    'resource "terraform_data" "a" { input = [var.instance_type, var.name, var.disk] }; '
)
FILES = {"main.tf": MAIN, "staging.tfvars": 'name = "a"\n', "production.tfvars": 'name = "b"\n'}


def summary(review):
    return [(each.severity, each.rule.partition("/")[2], f"{each.path}:{each.line}") for each in review.findings]


@pytest.mark.parametrize(
    ("text", "expected", "hint"),
    [
        ('name = "b"; instance_typ = "large"', ("medium", "undeclared-variable", 2), "Did you mean `instance_type`?"),
        ('nane = "b"', ("high", "undeclared-variable", 1), "Did you mean `name`?"),
        ('name = "b"; spare = 2', ("low", "unread-variable", 2), "nothing refers to the variable"),
        ('name = "b"; disk = {; sise = 2; }', ("medium", "unread-variable", 3), "Did you mean `size`?"),
        ('name = "b"; disk = {; size = 2; size = 3; }', ("medium", "duplicate-key", 3), "has the key `size` twice"),
        ("# Gone.", ("medium", "unset-variable", 1), "`production.tfvars` does not set it"),
    ],
)
def test_an_edit_to_a_tfvars_file(reviewed, text, expected, hint):
    review = reviewed(FILES, {"production.tfvars": lines(text)})
    assert summary(review) == [(*expected[:2], f"production.tfvars:{expected[2]}")]
    assert hint in review.findings[0].message


def test_a_key_in_json_is_found_on_its_line(reviewed):
    review = reviewed(FILES, {"terraform.tfvars.json": '{\n"instance_type": "a",\n"colour": 1\n}\n'})
    assert summary(review) == [("medium", "undeclared-variable", "terraform.tfvars.json:3")]


def test_an_old_undeclared_key_is_not_reported(reviewed):
    base = FILES | {"staging.tfvars": 'name = "a"\nold = 1\n'}
    assert reviewed(base, {"staging.tfvars": 'name = "c"\nold = 1\n'}).findings == []


def test_a_renamed_variable_strands_its_value(reviewed):
    base = FILES | {"staging.tfvars": 'name = "a"\ninstance_type = "large"\n'}
    review = reviewed(base, {"main.tf": MAIN.replace("instance_type", "instance_types")})
    assert summary(review) == [("medium", "undeclared-variable", "main.tf:1")]


def test_a_value_that_a_later_file_overrides(reviewed):
    base = FILES | {"terraform.tfvars": 'instance_type = "a"\n', "size.auto.tfvars": 'instance_type = "b"\n'}
    review = reviewed(base, {"terraform.tfvars": 'instance_type = "c"\n'})
    assert summary(review) == [("medium", "overridden", "terraform.tfvars:1")]
    assert "`size.auto.tfvars` is read later" in review.findings[0].message
    assert reviewed({}, {"size.auto.tfvars": 'instance_type = "d"\n'}).findings == []


def test_a_value_that_one_environment_takes_has_an_effect(reviewed):
    base = FILES | {"terraform.tfvars": 'instance_type = "a"\n', "staging.tfvars": 'name = "a"\ninstance_type = "b"\n'}
    assert reviewed(base, {"terraform.tfvars": 'instance_type = "c"\n'}).findings == []


def test_a_default_that_every_environment_overrides(reviewed):
    base = FILES | dict.fromkeys(("staging.tfvars", "production.tfvars"), 'name = "a"\ninstance_type = "b"\n')
    assert summary(reviewed(base, {"main.tf": MAIN.replace("small", "large")})) == [("low", "overridden", "main.tf:1")]


def test_a_shared_file_may_set_another_roots_variable(reviewed):
    other = lines('variable "zone" { default = "a" }; resource "terraform_data" "a" { input = var.zone }; ')
    base = {
        "web/main.tf": MAIN,
        "variables/production/web.tfvars": 'name = "a"\n',
        "dns/main.tf": other,
        "variables/production/dns.tfvars": "",
        "variables/production/common.tfvars": "",
    }
    assert reviewed(base, {"variables/production/common.tfvars": 'zone = "b"\n'}).findings == []
    review = reviewed({}, {"variables/production/common.tfvars": 'zone = "b"\ncolour = 1\n'})
    assert summary(review) == [("medium", "undeclared-variable", "variables/production/common.tfvars:2")]


def test_a_new_variable_that_one_environment_lacks(reviewed):
    main = lines('variable "owner" {}; output "owner" { value = var.owner }; ') + MAIN
    assert reviewed(FILES, {"main.tf": main}).findings == []
    review = reviewed(FILES, {"main.tf": main, "staging.tfvars": 'name = "a"\nowner = "us"\n'})
    assert summary(review) == [("medium", "unset-variable", "main.tf:1")]
    assert "`production.tfvars`" in review.findings[0].message
