"""AWS policies that allow too much, or allow it to anyone."""

from collections.abc import Iterator

from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource
from mergeops.core.severity import Severity
from mergeops.integrations.terraform.rules import buckets
from mergeops.integrations.terraform.rules.arguments import is_worldwide, shown
from mergeops.integrations.terraform.rules.statements import Statement, allowing_statements

EVERY_RESOURCE = ("*", "arn:aws:s3:::*", "arn:aws:s3:::*/*")
# All of one of these gives the account's data, its secrets or the roles of its workloads.
POWERFUL_SERVICES = {
    *("cloudformation", "dynamodb", "ec2", "ecs", "eks", "iam", "kms", "lambda"),
    *("organizations", "rds", "s3", "secretsmanager", "ssm", "sso", "sts"),
}
ESCALATING_ACTIONS = (
    *("iam:addusertogroup", "iam:attachgrouppolicy", "iam:attachrolepolicy", "iam:attachuserpolicy"),
    *("iam:createaccesskey", "iam:createloginprofile", "iam:createpolicyversion", "iam:putgrouppolicy"),
    *("iam:putrolepolicy", "iam:putuserpolicy", "iam:updateassumerolepolicy", "iam:updateloginprofile"),
)
DELICATE_ACTIONS = (
    *("iam:passrole", "kms:decrypt", "s3:deletebucket", "s3:deleteobject", "s3:getobject", "s3:putbucketpolicy"),
    *("s3:putobject", "secretsmanager:getsecretvalue", "ssm:getparameter", "ssm:sendcommand", "sts:assumerole"),
)


def wildcards(resource: Resource) -> Iterator[Violation]:
    if _only_limits(resource):
        return
    # With a principal, as in a key policy, `Resource: "*"` is just the thing that the policy is attached to.
    for statement in (
        found for found in allowing_statements(resource) if not found.principals and not found.not_principals
    ):
        is_everywhere = any(target in EVERY_RESOURCE for _, target in statement.resources)
        scope = "every resource" if is_everywhere else "the resources that it names"
        for field, action in statement.actions:
            if isinstance(action, str) and (severity := _severity(action.lower(), is_everywhere, statement)):
                what = "every action" if action == "*" else shown(action)
                yield Violation("access/iam-wildcard", severity, field, f"The policy allows {what} on {scope}.", action)
        if statement.not_actions and is_everywhere:
            yield Violation(
                "access/iam-wildcard",
                "medium" if statement.is_narrowed else "high",
                statement.not_actions[0][0],
                "The policy allows every action that it does not name, on every resource.",
                "NotAction",
            )


def anonymous_principals(resource: Resource) -> Iterator[Violation]:
    if _only_limits(resource):
        return
    for statement in allowing_statements(resource):
        anyone = [field for field, principal in statement.principals if principal == "*"]
        anyone += [field for field, _ in statement.not_principals]
        if not anyone or statement.restricts_caller:
            continue
        why = "since its conditions keep nobody out" if statement.conditions else "with no condition"
        fields = [
            field
            for each in statement.conditions
            for field, value in each.values
            if value == "*" or is_worldwide(value)
        ]
        cause = (*fields, *anyone)[0]
        for action in (action for _, action in statement.actions if isinstance(action, str)):
            message = f"The policy allows {shown(action)} to anyone in the world, {why}."
            if action.startswith("s3:") or resource.kind.startswith("aws_s3_"):
                severity: Severity = "high" if action.startswith(("s3:Get", "s3:List")) else "critical"
                yield Violation(buckets.RULE, severity, cause, message, action)
            else:
                yield Violation("access/any-principal", _anonymous_severity(action, resource), cause, message, action)


def _only_limits(resource: Resource) -> bool:
    """Organisation policies, permission boundaries and endpoint policies cap what others grant."""
    label = resource.name.rpartition(f"{resource.kind}.")[2].lower()
    is_named_so = any(word in label for word in ("boundary", "vpc_endpoint", "endpoint_policy", "vpce"))
    return is_named_so or resource.kind.startswith(("aws_organizations_", "aws_vpc_endpoint"))


def _severity(action: str, is_everywhere: bool, statement: Statement) -> Severity | None:
    service, _, verb = action.partition(":")
    if not is_everywhere:
        return "medium" if action in ("*", "*:*", "iam:*") else "low" if verb == "*" else None
    if action in ("*", "*:*", "iam:*"):
        return "medium" if statement.is_narrowed else "critical"
    if (verb == "*" and service in POWERFUL_SERVICES) or _covers(action, ESCALATING_ACTIONS):
        return "medium" if statement.is_narrowed else "high"
    if verb == "*" or _covers(action, DELICATE_ACTIONS):
        return "low" if statement.is_narrowed else "medium"
    return None


def _covers(action: str, actions: tuple[str, ...]) -> bool:
    return any(known.startswith(action[:-1]) for known in actions) if action.endswith("*") else action in actions


def _anonymous_severity(action: str, resource: Resource) -> Severity:
    if action == "*" or action.startswith(("sts:", "kms:", "secretsmanager:")):
        return "critical"
    # These are reached only through a network or an authoriser, and are commonly left open behind it.
    is_guarded = "vpc_options" in resource.body or action.startswith(("elasticfilesystem:", "execute-api:"))
    return "medium" if is_guarded else "high"


RULES = RuleSet(
    "terraform",
    {
        "access/iam-wildcard": "An IAM policy allows a wildcard action, or a dangerous one on every resource.",
        "access/any-principal": "A policy or role binding admits anyone.",
        **buckets.RULES.ids,
    },
    state=[wildcards, anonymous_principals],
)
