"""Finds what is wrong with an object of a custom kind, by its CRD or by the catalog's copy of that."""

from collections.abc import Iterator
from dataclasses import replace

from mergeops.contracts.context import Context
from mergeops.contracts.node import body
from mergeops.contracts.rule import Violation, failure, warning
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.validation.built_in_objects import problems_of_metadata
from mergeops.integrations.kubernetes.rules.validation.precedents import unprecedented
from mergeops.integrations.kubernetes.rules.validation.wording import (
    REJECTED,
    UNKNOWN_CUSTOM,
    as_violation,
    worth_reporting,
)
from mergeops.integrations.kubernetes.schemas.custom import Definition, definitions_of
from mergeops.integrations.kubernetes.schemas.custom_walk import CustomWalk
from mergeops.integrations.kubernetes.schemas.problems import Problem

NO_SCHEMA = "No schema was found for these kinds, so their fields were not checked"
CAVEATS = {
    "cluster": "That is by the CRD which the cluster has now.",
    "catalog": "That is by the catalog's schema, which may be of another release.",
}


def custom_violations(resource: Resource, context: Context) -> Iterator[Violation]:
    """Where git has several CRDs for the kind, only what all of them reject counts."""
    agreed: list[Violation] | None = None
    for definition in definitions_of(resource, context):
        found = list(_by_definition(resource, definition, context))
        subjects = {(each.rule, each.subject) for each in found}
        agreed = found if agreed is None else [each for each in agreed if (each.rule, each.subject) in subjects]
        if not agreed:
            break
    if agreed is None:
        context.note(NO_SCHEMA, f"{resource.kind} ({body(resource).at('apiVersion').text})")
        yield from unprecedented(resource, context)
    # With no CRD, it may be some tool's file, or one of the kinds for which OpenShift allows other names.
    if agreed is not None or (resource.namespace and not resource.group.endswith("openshift.io")):
        yield from _violations(problems_of_metadata(body(resource), None), resource, context)
    yield from agreed or ()


def _by_definition(resource: Resource, definition: Definition, context: Context) -> Iterator[Violation]:
    api_version = body(resource).at("apiVersion").text
    current = [f"`{resource.group}/{version}`" for version in definition.served]
    advice = f" Use {' or '.join(current)}." if current else ""
    if definition.schema is None:
        message = f"The CRD of {resource.kind} does not serve `{api_version}`, so {resource.label} cannot be applied."
        yield failure("invalid/api", ("apiVersion",), message + advice)
        return
    if definition.is_deprecated:
        yield warning(
            "api/deprecated", ("apiVersion",), f"The CRD of {resource.kind} deprecates `{api_version}`.{advice}"
        )
    walk = CustomWalk()
    walk.visit_object(body(resource), definition.schema)
    for violation in _violations(walk.problems, resource, context):
        if caveat := CAVEATS.get(definition.source):
            # The CRD that will be in force may differ, so this refuses no plan.
            violation = replace(violation, message=f"{violation.message} {caveat}", in_plan="risk")
        yield replace(violation, severity="medium") if definition.source == "catalog" else violation


def _violations(problems: list[Problem], resource: Resource, context: Context) -> Iterator[Violation]:
    for problem in worth_reporting(problems, resource, context):
        outcome = UNKNOWN_CUSTOM if problem.kind == "unknown-field" else REJECTED
        yield as_violation(problem, resource, f"invalid/{problem.kind}", outcome)
