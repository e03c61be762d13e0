"""AWS policies that allow too much, or allow it to anyone."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import FieldPath, Resource, Unknown
from mergeops.core.severity import Severity
from mergeops.integrations.terraform.rules import buckets
from mergeops.integrations.terraform.rules.arguments import blocks, find, kind_of, mappings, shown, values

# These say how a request is made, not by whom.
TRANSPORT_CONDITIONS = ("aws:securetransport", "s3:tlsversion", "s3:x-amz-")
STATEMENT_ARGUMENTS = ("statements", "policy_statements", "permissions", "inline_policy_permissions", "key_statements")

Located = list[tuple[FieldPath, Any]]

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


@dataclass(frozen=True)
class Statement:
    actions: Located
    not_actions: Located
    resources: Located
    principals: Located
    is_conditional: bool


def allowing_statements(resource: Resource) -> Iterator[Statement]:
    for at, document in mappings(resource.body):
        for path, statement in blocks(document, "Statement", at):
            if statement.get("Effect") == "Allow":
                yield _from_json(statement, path)
    for path, statement in _statement_blocks(resource):
        if statement.get("effect") in (None, "Allow"):
            yield _from_block(statement, path)


def _statement_blocks(resource: Resource) -> Iterator[tuple[FieldPath, dict[str, Any]]]:
    if resource.kind == "data.aws_iam_policy_document":
        yield from blocks(resource.body, "statement")
    elif kind_of(resource).startswith("module/"):
        for argument in STATEMENT_ARGUMENTS:
            is_map = isinstance(resource.body.get(argument), dict)
            yield from blocks(resource.body, f"{argument}.*" if is_map else argument)


def _from_json(statement: dict[str, Any], at: FieldPath) -> Statement:
    tests = values(statement, "Condition.*")
    return Statement(
        actions=list(find(statement, "Action", at)),
        not_actions=list(find(statement, "NotAction", at)),
        resources=list(find(statement, "Resource", at)),
        principals=[*find(statement, "Principal.*", at), *find(statement, "Principal", at)],
        is_conditional=any(_restricts(key) for test in tests for key in (test if isinstance(test, dict) else [test])),
    )


def _from_block(statement: dict[str, Any], at: FieldPath) -> Statement:
    keys = values(statement, "condition.variable") + values(statement, "conditions.variable")
    return Statement(
        actions=list(find(statement, "actions", at)),
        not_actions=list(find(statement, "not_actions", at)),
        resources=list(find(statement, "resources", at)),
        principals=list(find(statement, "principals.identifiers", at)),
        is_conditional=any(map(_restricts, keys)),
    )


def _restricts(condition_key: Any) -> bool:
    return isinstance(condition_key, Unknown) or not str(condition_key).lower().startswith(TRANSPORT_CONDITIONS)


def wildcards(resource: Resource) -> Iterator[Violation]:
    if _only_limits(resource):
        return
    # With a principal, as in a key policy, `Resource: "*"` is just the thing that the policy is attached to.
    for statement in (found for found in allowing_statements(resource) if not found.principals):
        is_everywhere = any(target in EVERY_RESOURCE for _, target in statement.resources)
        scope = "every resource" if is_everywhere else "the resources that it names"
        for field, action in statement.actions:
            if isinstance(action, str) and (severity := _severity(action.lower(), is_everywhere, statement)):
                what = "every action" if action == "*" else shown(action)
                yield Violation("access/iam-wildcard", severity, field, f"The policy allows {what} on {scope}.", action)
        if statement.not_actions and is_everywhere:
            yield Violation(
                "access/iam-wildcard",
                "medium" if statement.is_conditional else "high",
                statement.not_actions[0][0],
                "The policy allows every action that it does not name, on every resource.",
                "NotAction",
            )


def anonymous_principals(resource: Resource) -> Iterator[Violation]:
    if _only_limits(resource):
        return
    for statement in allowing_statements(resource):
        anyone = [field for field, principal in statement.principals if principal == "*"]
        if not anyone or statement.is_conditional:
            continue
        for action in (action for _, action in statement.actions if isinstance(action, str)):
            message = f"The policy allows {shown(action)} to anyone in the world, with no condition."
            if action.startswith("s3:") or resource.kind.startswith("aws_s3_"):
                severity: Severity = "high" if action.startswith(("s3:Get", "s3:List")) else "critical"
                yield Violation(buckets.RULE, severity, anyone[0], message, action)
            else:
                yield Violation(
                    "access/any-principal", _anonymous_severity(action, resource), anyone[0], message, action
                )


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
        return "medium" if statement.is_conditional else "critical"
    if (verb == "*" and service in POWERFUL_SERVICES) or _covers(action, ESCALATING_ACTIONS):
        return "medium" if statement.is_conditional else "high"
    if verb == "*" or _covers(action, DELICATE_ACTIONS):
        return "low" if statement.is_conditional else "medium"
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
