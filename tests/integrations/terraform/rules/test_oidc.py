import pytest

from tests.integrations.terraform.hcl import blamed, document, lines, resource, verdict

GITHUB, GITLAB, EKS = "token.actions.githubusercontent.com", "gitlab.com", "oidc.eks.eu-west-1.amazonaws.com/id/1"
MAIN = "repo:acme/infra:ref:refs/heads/main"
ACTION = "sts:AssumeRoleWithWebIdentity"


def provider(issuer):
    return f"arn:aws:iam::111122223333:oidc-provider/{issuer}"


def encoded(issuer, claim, value, test="StringLike"):
    statement = f'Effect = "Allow"; Action = "{ACTION}"; Principal = {{ Federated = "{provider(issuer)}" }}'
    condition = f'Condition = {{ "{test}" = {{; "{issuer}:{claim}" = "{value}"; }} }}'
    return resource(
        "aws_iam_role", f"assume_role_policy = jsonencode({{ Statement = [{{; {statement}; {condition}; }}] }})"
    )


def as_text(issuer, claim, value, test="StringLike"):
    statement = f'"Effect": "Allow", "Action": "{ACTION}", "Principal": {{"Federated": "{provider(issuer)}"}}'
    condition = f'"Condition": {{"{test}": {{; "{issuer}:{claim}": "{value}"; }}}}'
    return resource("aws_iam_role", f'assume_role_policy = <<EOF; {{"Statement": [{{{statement}, {condition}}}]}}; EOF')


def as_blocks(issuer, claim, value, test="StringLike"):
    principals = f'principals {{; type = "Federated"; identifiers = ["{provider(issuer)}"]; }}'
    condition = f'condition {{; test = "{test}"; variable = "{issuer}:{claim}"; values = ["{value}"]; }}'
    return document(f'actions = ["{ACTION}"]; {principals}; {condition}')


in_each_form = pytest.mark.parametrize("trust", [encoded, as_text, as_blocks])


@in_each_form
@pytest.mark.parametrize(
    ("issuer", "claim", "value", "severity"),
    [
        (GITHUB, "sub", MAIN, None),
        (GITHUB, "sub", "*", "critical"),
        (GITHUB, "sub", "repo:*", "critical"),
        (GITHUB, "sub", "repo:acme*/infra:*", "critical"),
        (GITHUB, "sub", "repo:*/${data.a.b.name}:*", "critical"),
        (GITHUB, "sub", "repo:acme/*", "medium"),
        (GITHUB, "sub", "repo:acme/infra:*", "low"),
        (GITHUB, "sub", "repo:${data.a.b.name}:*", None),
        (GITHUB, "aud", "sts.amazonaws.com", "critical"),
        (GITHUB, "repository_id", "123", None),
        (GITLAB, "sub", "project_path:acme/infra:ref_type:branch:ref:main", None),
        (GITLAB, "sub", "project_path:*:ref_type:branch:ref:main", "critical"),
        (GITLAB, "aud", "https://gitlab.com", "critical"),
        (EKS, "sub", "system:serviceaccount:shop:api", None),
        (EKS, "sub", "system:serviceaccount:shop:*", "low"),
        (EKS, "sub", "system:serviceaccount:*:*", "high"),
        (EKS, "aud", "sts.amazonaws.com", "high"),
        ("${data.a.b.issuer}", "sub", "system:serviceaccount:*", "high"),
        ("${module.eks.oidc_provider}", "aud", "sts.amazonaws.com", "high"),
        ("cognito-identity.amazonaws.com", "aud", "eu-west-1:pool", None),
    ],
)
def test_a_new_trust(violations, trust, issuer, claim, value, severity):
    assert verdict(violations("", trust(issuer, claim, value))) == (f"{severity} access/oidc-trust" if severity else "")


@in_each_form
def test_a_widened_subject_is_blamed(reviewed, trust):
    after = {"main.tf": lines(trust(GITHUB, "sub", "repo:*"))}
    review = reviewed({"main.tf": lines(trust(GITHUB, "sub", MAIN))}, after)
    ((rule, line),) = blamed(review, after)
    assert (rule, review.findings[0].severity) == ("access/oidc-trust", "critical")
    assert "repo:*" in line


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (MAIN, "repo:acme/infra:*", "medium access/oidc-trust"),
        (MAIN, "repo:acme/*", "high access/oidc-trust"),
        ("repo:acme/*", "repo:acme/infra:*", "low access/oidc-trust"),
        ("repo:acme/*", "repo:acme/*", ""),
    ],
)
def test_widening_counts_for_more(violations, before, after, expected):
    assert verdict(violations(encoded(GITHUB, "sub", before), encoded(GITHUB, "sub", after))) == expected


def test_a_negated_subject_restricts_nothing(violations):
    assert verdict(violations("", encoded(GITHUB, "sub", MAIN, "StringNotLike"))) == "critical access/oidc-trust"


def test_any_issuer_must_keep_its_subject(violations):
    before, after = encoded("login.example.com", "sub", "ci"), encoded("login.example.com", "aud", "aws")
    assert verdict(violations(before, after)) == "high access/oidc-trust"


def test_a_wildcard_that_is_compared_exactly_admits_nobody(violations):
    assert verdict(violations("", encoded(GITHUB, "sub", "repo:*", "StringEquals"))) == "medium terraform/oidc-subject"


def pool(condition=None, issuer=GITHUB):
    argument = f'attribute_condition = "{condition}"' if condition else ""
    return resource(
        "google_iam_workload_identity_pool_provider", f'{argument}; oidc {{ issuer_uri = "https://{issuer}" }}'
    )


def flexible(pattern):
    expression = f"claims_matching_expression = \"claims['sub'] matches '{pattern}'\""
    return resource("azuread_application_flexible_federated_identity_credential", expression)


def role_module(name, body):
    return f'module "a" {{; source = "terraform-aws-modules/iam/aws//modules/{name}"; version = "5.0.0"; {body}; }}'


WHOLE_POOL = 'member = "principalSet://iam.googleapis.com/${google_iam_workload_identity_pool.a.name}/*"'
OTHERS = [
    (pool(), "high"),
    (pool("assertion.ref == 'refs/heads/main'"), "high"),
    (pool("assertion.repository != 'evil/x'"), "high"),
    (pool("assertion.repository == 'acme/infra' || true"), "high"),
    (pool("assertion.sub.startsWith('repo:')"), "high"),
    (pool("assertion.sub.startsWith('repo:acme/')"), None),
    (pool("assertion.repository_owner == 'acme' && (assertion.ref == 'a' || assertion.ref == 'b')"), None),
    (pool("attribute.repository in ['acme/a', 'acme/b']"), None),
    (pool("${data.a.b.condition}"), None),
    (pool(issuer="login.example.com"), None),
    (resource("google_service_account_iam_member", WHOLE_POOL), "low"),
    (flexible("repo:*"), "critical"),
    (flexible("repo:acme/infra:ref:refs/tags/*"), "low"),
    (resource("azurerm_federated_identity_credential", 'subject = "repo:acme/infra:pull_request"'), "low"),
    (resource("azurerm_federated_identity_credential", f'subject = "{MAIN}"'), None),
    (role_module("iam-github-oidc-role", 'subjects = ["*"]'), "critical"),
    (role_module("iam-github-oidc-role", 'subjects = ["acme/infra:environment:production"]'), None),
    (role_module("iam-assumable-role-with-oidc", 'oidc_subjects_with_wildcards = ["system:serviceaccount:*"]'), "high"),
]


@pytest.mark.parametrize(("source", "severity"), OTHERS, ids=range(len(OTHERS)))
def test_other_clouds_and_modules(violations, source, severity):
    assert verdict(violations("", source)) == (f"{severity} access/oidc-trust" if severity else "")
