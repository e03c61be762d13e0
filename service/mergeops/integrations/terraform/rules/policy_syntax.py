"""Policies and other JSON arguments that AWS will refuse."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mergeops.contracts.rule import RuleSet, Violation, failure, warning
from mergeops.core.resources import UNKNOWN_PART, FieldPath, Resource, Unknown
from mergeops.integrations.terraform.rules.arguments import blocks, find, known_text, name_of, values
from mergeops.integrations.terraform.rules.statements import statement_blocks
from mergeops.integrations.terraform.validation.mistake import INVALID_JSON, nearest

INVALID_POLICY = "terraform/invalid-policy"
POLICY_ARGUMENTS = ("policy", "assume_role_policy", "inline_policy.policy", "access_policies", "policy_document")
JSON_ARGUMENTS = (*POLICY_ARGUMENTS, "container_definitions", "container_properties", "event_pattern", "redrive_policy")
VERSIONS = ("2012-10-17", "2008-10-17")
STATEMENT_KEYS = (
    *("Sid", "Effect", "Principal", "NotPrincipal", "Action", "NotAction", "Resource", "NotResource", "Condition"),
)
OPERATORS = [
    *(
        f"String{test}"
        for test in ("Equals", "NotEquals", "EqualsIgnoreCase", "NotEqualsIgnoreCase", "Like", "NotLike")
    ),
    *(f"Arn{test}" for test in ("Equals", "NotEquals", "Like", "NotLike")),
    *(
        f"{type}{test}"
        for type in ("Numeric", "Date")
        for test in ("Equals", "NotEquals", "LessThan", "LessThanEquals", "GreaterThan", "GreaterThanEquals")
    ),
    *("BinaryEquals", "Bool", "IpAddress", "NotIpAddress", "Null"),
]
OPERATOR_QUALIFIERS = re.compile(r"^For(?:AllValues|AnyValue):|IfExists$", re.IGNORECASE)
OBJECT_ACTION = re.compile(r"s3:(Get|Put|Delete|Restore|\*)Object(?!Lock)[\w*]*|s3:AbortMultipartUpload")
BUCKET_ACTION = re.compile(r"s3:(List|Get|Put)Bucket[\w*]*")
REFUSED = "so AWS will refuse the policy."


def malformed_json(resource: Resource) -> Iterator[Violation]:
    """Text that is JSON has been read into its structure, so any that is left is suspect."""
    for argument in JSON_ARGUMENTS if resource.kind.startswith("aws_") else ():
        for field, value in find(resource.body, argument):
            text = known_text(value) or ""
            if name_of(field) == argument and text.lstrip().startswith(("{", "[")) and (error := _json_error(text)):
                message = f"`{argument}` is not valid JSON ({error}), so the provider will refuse it."
                yield failure(INVALID_JSON, field, message)


def _json_error(text: str) -> str | None:
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        # An unknown part that stands between values may hold any of them, or a comma.
        return None if text.startswith(UNKNOWN_PART, error.pos) else error.msg.lower().removesuffix(" at")
    except (RecursionError, ValueError):
        return None
    return None


def invalid_policies(resource: Resource) -> Iterator[Violation]:
    for argument in POLICY_ARGUMENTS if resource.kind.startswith("aws_") else ():
        for at, policy in blocks(resource.body, argument):
            if "Statement" in policy:
                yield from _in_policy(policy, at)
    if resource.kind == "data.aws_iam_policy_document":
        for at, statement in statement_blocks(resource):
            yield from _effect(statement.get("effect"), (*at, "effect"))
            yield from _actions(statement, "actions", at)
            yield from _bucket_or_objects(statement, "actions", "resources", at)
            for field, operator in find(statement, "condition.test", at):
                yield from _operator(operator, field)


def _in_policy(policy: dict[str, Any], at: FieldPath) -> Iterator[Violation]:
    version = policy.get("Version")
    if type(version) is str and version not in VERSIONS:
        message = f"`{version}` is no version of the policy language, {REFUSED}"
        yield _likely((*at, "Version"), message, fix=f'"{VERSIONS[0]}"')
    for path, statement in blocks(policy, "Statement", at):
        for key in statement:
            if key.lower() not in map(str.lower, STATEMENT_KEYS) and key.isalpha():
                yield _likely((*path, key), f"A statement has no key `{key}`, {REFUSED}", nearest(key, STATEMENT_KEYS))
        yield from _effect(statement.get("Effect"), (*path, "Effect"))
        yield from _actions(statement, "Action", path)
        yield from _bucket_or_objects(statement, "Action", "Resource", path)
        for field, tests in blocks(statement, "Condition", path):
            yield from (each for operator in tests for each in _operator(operator, (*field, operator)))


def _effect(effect: Any, field: FieldPath) -> Iterator[Violation]:
    if type(effect) is str and effect not in ("Allow", "Deny"):
        meant = nearest(effect.capitalize(), ("Allow", "Deny"))
        message = f"An effect is `Allow` or `Deny`, and not `{effect}`, {REFUSED}"
        yield _likely(field, message, fix=meant and f'"{meant}"')


def _actions(statement: dict[str, Any], argument: str, at: FieldPath) -> Iterator[Violation]:
    for field, action in find(statement, argument, at):
        if type(action) is str and action != "*" and ":" not in action:
            yield _likely(field, f"The action `{action}` does not start with a service and a colon, {REFUSED}")


def _bucket_or_objects(statement: dict[str, Any], actions: str, resources: str, at: FieldPath) -> Iterator[Violation]:
    """An action on objects needs `BUCKET/*`, and one on the bucket needs its bare ARN."""
    named, levels = values(statement, actions), {_s3_level(each) for each in values(statement, resources)}
    for level, pattern, other in (("bucket", OBJECT_ACTION, "its objects"), ("objects", BUCKET_ACTION, "the bucket")):
        if levels == {level} and named and all(type(each) is str and pattern.fullmatch(each) for each in named):
            cure = "Add `/*` to the ARN." if level == "bucket" else "Name its ARN with no `/`."
            message = f"`{named[0]}` applies to {other}, which the statement does not name, so it does nothing. {cure}"
            yield _likely((*at, resources), message)


def _s3_level(arn: Any) -> str | None:
    if isinstance(arn, Unknown) and re.fullmatch(r"[\w.]*aws_s3_bucket\.[^/$ ]+\.arn", arn.expression):
        return "bucket"
    text = known_text(arn) or ""
    if text.endswith("/*"):
        return "objects"
    return "bucket" if type(arn) is str and re.fullmatch(r"arn:[\w-]+:s3:::[\w.-]+", text) else None


def _operator(operator: Any, field: FieldPath) -> Iterator[Violation]:
    test = OPERATOR_QUALIFIERS.sub("", operator) if type(operator) is str else ""
    if test.isalpha() and test.lower() not in map(str.lower, OPERATORS):
        yield _likely(field, f"`{operator}` is no condition operator, {REFUSED}", nearest(test, OPERATORS))


def _likely(field: FieldPath, message: str, meant: str | None = None, fix: str | None = None) -> Violation:
    """Each service checks its own policies, and some are more lenient than IAM. So none of this refuses a plan."""
    hint = f" Did you mean `{meant}`?" if meant else ""
    return replace(warning(INVALID_POLICY, field, message + hint, "high"), fix=fix)


RULES = RuleSet(
    "terraform",
    {
        INVALID_JSON: "A policy, or another text that has to be JSON, is malformed.",
        INVALID_POLICY: "An AWS policy has a word that does not exist, or a statement that applies to nothing.",
    },
    state=[malformed_json, invalid_policies],
)
