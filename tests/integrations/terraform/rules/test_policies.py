"""Which conditions keep a stranger out."""

import pytest

from tests.integrations.terraform.hcl import blamed, document, lines, policy, verdict

OPEN = [
    '{ IpAddress = { "aws:SourceIp" = "0.0.0.0/0" } }',
    '{ IpAddress = { "aws:SourceIp" = ["203.0.113.0/24", "::/0"] } }',
    '{ IpAddress = { "aws:SourceIp" = ["0.0.0.0/1", "128.0.0.0/1"] } }',
    '{ NotIpAddress = { "aws:SourceIp" = "203.0.113.0/24" } }',
    '{ Bool = { "aws:SecureTransport" = "true" } }',
    '{ StringLike = { "aws:Referer" = "https://example.com/*" } }',
    '{ StringEquals = { "aws:RequestedRegion" = "eu-west-1" } }',
    '{ StringEquals = { "aws:PrincipalTag/team" = "ours" } }',
    '{ DateLessThan = { "aws:CurrentTime" = "2099-01-01T00:00:00Z" } }',
    '{ StringEquals = { "acme:NeverHeardOf" = "x" } }',
    '{ StringNotEquals = { "aws:PrincipalOrgID" = "o-1234567890" } }',
    '{ StringLike = { "aws:PrincipalOrgID" = "o-*" } }',
    '{ StringEqualsIfExists = { "aws:SourceVpce" = "vpce-1" } }',
    '{ "ForAllValues:StringLike" = { "aws:PrincipalOrgPaths" = "o-1234567890/*" } }',
    '{ ArnLike = { "aws:PrincipalArn" = "arn:aws:iam::*:role/deploy" } }',
    '{ ArnLike = { "aws:SourceArn" = "arn:aws:s3:::acme-*" } }',
    '{ Null = { "aws:SourceAccount" = "false" } }',
]
RESTRICTED = [
    '{ IpAddress = { "aws:SourceIp" = "203.0.113.0/24" } }',
    '{ IpAddress = { "AWS:SourceIP" = data.a.b.cidrs } }',
    '{ StringEquals = { "aws:PrincipalOrgID" = "o-1234567890" }, Bool = { "aws:SecureTransport" = "true" } }',
    '{ "ForAnyValue:StringLike" = { "aws:PrincipalOrgPaths" = "o-1234567890/*" } }',
    '{ StringEqualsIfExists = { "aws:SourceVpce" = "vpce-1" }, Null = { "aws:SourceVpce" = "false" } }',
    '{ ArnLike = { "aws:SourceArn" = "arn:aws:sns:*:111122223333:*" } }',
    '{ ArnLike = { "aws:PrincipalArn" = "arn:aws:iam::${data.a.b.id}:role/*" } }',
    '{ StringEquals = { (data.a.b.key) = "x" } }',
    "data.a.b.conditions",
]


def bucket_policy(condition):
    return policy(f'Action = "s3:*", Principal = "*", Condition = {condition}', "aws_s3_bucket_policy")


@pytest.mark.parametrize("condition", OPEN)
def test_a_condition_that_a_stranger_can_meet_hides_nothing(violations, condition):
    assert verdict(violations("", bucket_policy(condition))) == "critical exposure/public-bucket"


@pytest.mark.parametrize("condition", RESTRICTED)
def test_a_condition_on_the_caller_restricts(violations, condition):
    assert violations("", bucket_policy(condition)) == []


@pytest.mark.parametrize(("network", "expected"), [("0.0.0.0/0", "high access/any-principal"), ("10.0.0.0/8", "")])
def test_a_policy_documents_conditions_are_read(violations, network, expected):
    condition = f'condition {{; test = "IpAddress"; variable = "aws:SourceIp"; values = ["{network}"]; }}'
    statement = f'actions = ["sqs:SendMessage"]; principals {{; identifiers = ["*"]; }}; {condition}'
    assert verdict(violations("", document(statement))) == expected


def test_allowing_all_but_one_principal_allows_anyone(violations):
    statement = 'Action = "sqs:*", Resource = "*", NotPrincipal = { AWS = "arn:aws:iam::1:root" }'
    assert verdict(violations("", policy(statement, "aws_sqs_queue_policy"))) == "high access/any-principal"


@pytest.mark.parametrize(
    ("condition", "severity"),
    [
        ('{ StringEquals = { "aws:ResourceTag/team" = "ours" } }', "medium"),
        ('{ DateGreaterThan = { "aws:CurrentTime" = "2020-01-01T00:00:00Z" } }', "critical"),
        ('{ IpAddress = { "aws:SourceIp" = "0.0.0.0/0" } }', "critical"),
    ],
)
def test_only_a_condition_that_narrows_softens_a_wildcard(violations, condition, severity):
    found = violations("", policy(f'Action = "*", Resource = "*", Condition = {condition}'))
    assert verdict(found) == f"{severity} access/iam-wildcard"


def test_a_widened_range_is_blamed(reviewed):
    before = lines(bucket_policy('{; IpAddress = {; "aws:SourceIp" = "203.0.113.0/24"; }; }'))
    after = {"main.tf": before.replace("203.0.113.0/24", "0.0.0.0/0")}
    assert blamed(reviewed({"main.tf": before}, after), after) == [
        ("exposure/public-bucket", '"aws:SourceIp" = "0.0.0.0/0"')
    ]
