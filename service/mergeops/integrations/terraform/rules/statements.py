"""Reads AWS policy statements, whether they are JSON or blocks, and tells what their conditions restrict.

A condition restricts only if it is on a list of those that are known to. Any other, such as one on the time, the
region, TLS or a header, is met by whoever wants to meet it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mergeops.core.resources import FieldPath, Resource, Unknown
from mergeops.integrations.terraform.rules.arguments import (
    blocks,
    find,
    is_false,
    is_true,
    is_worldwide,
    kind_of,
    known_text,
    mappings,
)

STATEMENT_ARGUMENTS = ("statements", "policy_statements", "permissions", "inline_policy_permissions", "key_statements")
# Keys whose value a stranger cannot choose.
CALLER_KEYS = re.compile(
    r"aws:(?:source(?:account|arn|ip|orgid|orgpaths|owner|vpc|vpcarn|vpce)|vpce(?:account|orgid|orgpaths)|userid"
    r"|principal(?:account|arn|orgid|orgpaths|servicename|servicenameslist))"
    r"|kms:calleraccount|s3:dataaccesspoint(?:account|arn)|elasticfilesystem:accesspointarn"
)
CALLER_SWITCHES = ("aws:principalisawsservice", "elasticfilesystem:accessedviamounttarget")
# Keys that limit what a known caller may do it to, or how it must have signed in.
SCOPE_KEYS = re.compile(
    r"[\w-]+:\w*tag.*|aws:(?:resource\w+|requestedregion|multifactorauth\w+|calledvia\w*|viaawsservice)"
    r"|s3:(?:prefix|resourceaccount)|(?:autoscaling|cloudformation|cloudwatch|dynamodb|ec2|ecs|eks|elasticloadbalancing"
    r"|events|iam|kms|lambda|organizations|rds|route53|secretsmanager|ses|ssm|sts):.+"
)
# The others are negations, or hold whenever a request lacks the key.
MATCHING_OPERATOR = re.compile(
    r"(?:foranyvalue:)?(?:string(?:equals|equalsignorecase|like)|arn(?:equals|like)|ipaddress|bool|numericequals)"
)

Located = list[tuple[FieldPath, Any]]


@dataclass(frozen=True)
class Condition:
    field: FieldPath
    operator: str | None
    key: str | None
    """These two are in lower case. None if nothing is known of them."""
    values: Located
    """A request has to match one of them."""

    @property
    def is_unknown(self) -> bool:
        return self.operator is None or self.key is None

    @property
    def has_patterns(self) -> bool:
        return "like" in (self.operator or "") or "arn" in (self.operator or "")


@dataclass(frozen=True)
class Statement:
    actions: Located
    not_actions: Located
    resources: Located
    principals: Located
    not_principals: Located
    conditions: list[Condition]

    @property
    def restricts_caller(self) -> bool:
        """Whether a stranger is kept out, or may be, for all that is known."""
        return any(each.is_unknown or (self.must_match(each) and _names_caller(each)) for each in self.conditions)

    @property
    def is_narrowed(self) -> bool:
        """Whether the holder of the policy may do less than its actions and resources say."""
        return self.restricts_caller or any(SCOPE_KEYS.fullmatch(each.key or "") for each in self.conditions)

    def must_match(self, condition: Condition) -> bool:
        """Whether a request is refused unless it has one of a condition's values."""
        operator = condition.operator or ""
        tests_for_null = (each for each in self.conditions if (each.operator, each.key) == ("null", condition.key))
        is_required = any(is_false(value) for each in tests_for_null for _, value in each.values)
        # A web identity token always has a subject.
        if is_required or (condition.key or "").endswith(":sub"):
            operator = operator.removeprefix("forallvalues:").removesuffix("ifexists")
        return bool(MATCHING_OPERATOR.fullmatch(operator))


def allowing_statements(resource: Resource) -> Iterator[Statement]:
    for at, document in mappings(resource.body):
        for path, statement in blocks(document, "Statement", at):
            if statement.get("Effect") == "Allow":
                yield _from_json(statement, path)
    for path, statement in statement_blocks(resource):
        if statement.get("effect") in (None, "Allow"):
            yield _from_block(statement, path)


def statement_blocks(resource: Resource) -> Iterator[tuple[FieldPath, dict[str, Any]]]:
    if resource.kind == "data.aws_iam_policy_document":
        yield from blocks(resource.body, "statement")
    elif kind_of(resource).startswith("module/"):
        for argument in STATEMENT_ARGUMENTS:
            is_map = isinstance(resource.body.get(argument), dict)
            yield from blocks(resource.body, f"{argument}.*" if is_map else argument)


def _from_json(statement: dict[str, Any], at: FieldPath) -> Statement:
    return Statement(
        actions=list(find(statement, "Action", at)),
        not_actions=list(find(statement, "NotAction", at)),
        resources=list(find(statement, "Resource", at)),
        principals=[*find(statement, "Principal.*", at), *find(statement, "Principal", at)],
        not_principals=list(find(statement, "NotPrincipal", at)),
        conditions=list(_json_conditions(statement.get("Condition"), (*at, "Condition"))),
    )


def _json_conditions(tests: Any, at: FieldPath) -> Iterator[Condition]:
    if isinstance(tests, Unknown):
        yield Condition(at, None, None, [])
    for operator, test in tests.items() if isinstance(tests, dict) else ():
        field = (*at, operator)
        if isinstance(test, dict):
            for key, wanted in test.items():
                yield Condition(field, operator.lower(), _key(key), list(find(wanted, "", (*field, key))))
        elif isinstance(test, Unknown) and isinstance(test.known_parts, dict):
            for key, wanted in test.known_parts.items():
                yield Condition(field, operator.lower(), _key(key), [(field, each) for _, each in find(wanted, "")])
        else:
            yield Condition(field, None, None, [])


def _from_block(statement: dict[str, Any], at: FieldPath) -> Statement:
    tests = [*find(statement, "condition", at), *find(statement, "conditions", at)]
    return Statement(
        actions=list(find(statement, "actions", at)),
        not_actions=list(find(statement, "not_actions", at)),
        resources=list(find(statement, "resources", at)),
        principals=list(find(statement, "principals.identifiers", at)),
        not_principals=list(find(statement, "not_principals", at)),
        conditions=[_block_condition(test, field) for field, test in tests],
    )


def _block_condition(test: Any, at: FieldPath) -> Condition:
    if not isinstance(test, dict):
        return Condition(at, None, None, [])
    operator = test["test"].lower() if isinstance(test.get("test"), str) else None
    return Condition(at, operator, _key(known_text(test.get("variable"))), list(find(test, "values", at)))


def _key(text: str | None) -> str | None:
    """In JSON text, a key with an unknown part is spelled as a quoted template. Only its end tells what it is."""
    key = (text or "").strip('"').lower()
    return key if key and not key.endswith((")", "}")) else None


def _names_caller(condition: Condition) -> bool:
    wanted = [value for _, value in condition.values]
    if condition.key in CALLER_SWITCHES:
        return all(is_true(value) or isinstance(value, Unknown) for value in wanted)
    if not CALLER_KEYS.fullmatch(condition.key or ""):
        return False
    texts = filter(None, map(known_text, wanted))
    return not any(is_worldwide(text) or (condition.has_patterns and _fits_a_stranger(text)) for text in texts)


def _fits_a_stranger(pattern: str) -> bool:
    if "*" not in pattern:
        return False
    if pattern.startswith("arn:"):
        # An ARN's fifth part is the account. A bucket's has none, and anyone can create a bucket that fits a pattern.
        *_, account, name = [*pattern.split(":", 5), "*", "*", "*", "*"][:6]
        return "*" in (account or name.partition("/")[0])
    # An account, an organisation, a network or a user is named by an id, which must be there in full.
    return "*" in re.split("[/:]", pattern)[0]
