"""The allowing statements of AWS policies, whether they are written as JSON or as blocks."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mergeops.core.resources import FieldPath, Resource, Unknown
from mergeops.integrations.terraform.rules.arguments import blocks, find, kind_of, mappings, values

# These say how a request is made, not by whom.
TRANSPORT_CONDITIONS = ("aws:securetransport", "s3:tlsversion", "s3:x-amz-")
STATEMENT_ARGUMENTS = ("statements", "policy_statements", "permissions", "inline_policy_permissions", "key_statements")

Located = list[tuple[FieldPath, Any]]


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
