import pytest

from tests.integrations.terraform.hcl import resource

ROLE = 'resource "aws_iam_role" "app" {; name = "app"; }\n'


@pytest.mark.parametrize(
    ("kind", "body", "is_found"),
    [
        ("aws_iam_role_policy_attachment", "role = aws_iam_role.app.arn", True),
        ("aws_iam_instance_profile", 'role = "arn:aws:iam::111122223333:role/app"', True),
        ("aws_iam_role_policy_attachment", "role = aws_iam_role.app.name", False),
        ("aws_iam_role_policy_attachment", 'role = split("/", aws_iam_role.app.arn)[1]', False),
        ("aws_lambda_function", "role = aws_iam_role.app.arn", False),
    ],
)
def test_an_arn_where_a_name_is_wanted(violations, kind, body, is_found):
    found = violations(ROLE, ROLE + resource(kind, body))
    assert [(each.rule, each.field) for each in found] == [("terraform/arn-for-name", ("role",))] * is_found
