import pytest

from tests.integrations.terraform.hcl import blamed, document, lines, policy, resource, verdict


def written(statement):
    return resource("aws_iam_policy", f'policy = <<EOF; {{"Statement": [{{; "Effect": "Deny",; {statement}; }}]}}; EOF')


@pytest.mark.parametrize("target", ["*", "${data.aws_s3_bucket.a.arn}/*"])
def test_a_stray_comma_is_found_on_its_line(reviewed, target):
    bucket = 'data "aws_s3_bucket" "a" {}; '
    before, after = ({"main.tf": lines(bucket + written(f'"Resource": "{target}"{end}'))} for end in ("", ","))
    assert blamed(reviewed(before, after), after) == [("terraform/invalid-json", f'"Resource": "{target}",')]


@pytest.mark.parametrize("statement", ['"Resource": ${data.a.b.json}', '"Sid": "a" ${data.a.b.more}'])
def test_an_unknown_part_may_complete_the_json(violations, statement):
    assert violations("", written(statement)) == []


@pytest.mark.parametrize(
    ("source", "hint"),
    [
        (policy('Actions = "s3:GetObject"'), "Did you mean `Action`?"),
        (policy('Action = "GetObject"'), "does not start with a service"),
        (policy('Condition = { StringEqual = { "a:b" = "c" } }'), "Did you mean `StringEquals`?"),
        (policy('Sid = "a"').replace("Allow", "allow"), "and not `allow`"),
        (policy('Sid = "a"').replace("Statement", 'Version = "2024-01-01", Statement'), "no version"),
        (document('effect = "Permit"'), "and not `Permit`"),
        (document('condition { test = "Like" }'), "no condition operator"),
    ],
)
def test_a_word_that_the_policy_language_lacks(violations, source, hint):
    found = violations("", source)
    assert verdict(found) == "high terraform/invalid-policy"
    assert hint in found[0].message


def test_qualified_operators_exist(violations):
    assert violations("", policy('Condition = { "ForAnyValue:StringLikeIfExists" = { "a:b" = "c" } }')) == []
