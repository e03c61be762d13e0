"""ValidatingAdmissionPolicies and their bindings. Their CEL is not compiled."""

import re
from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.integrations.kubernetes.rules.validation.checks import (
    Table,
    any_of,
    exactly_one_of,
    fields,
    inside,
    not_blank,
    one_of,
    required,
    unique,
)
from mergeops.integrations.kubernetes.rules.validation.constraints.extensions import FAILURE_POLICY
from mergeops.integrations.kubernetes.rules.validation.formats import DNS_NAME, LABEL_KEY, matching
from mergeops.integrations.kubernetes.schemas.problems import Problem

STRING_OR_COMMENT = re.compile(r"""'{3}.*?'{3}|"{3}.*?"{3}|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|//[^\n]*""", re.DOTALL)
VARIABLE_USE = re.compile(r"(?<![\w.?])variables\.(\w+)")


def declared_variables(spec: Node) -> Iterator[Problem]:
    """A variable may use only those before it."""
    variables = list(spec.at("variables"))
    for position, each in enumerate([*variables, *spec.at("validations")]):
        names, expression = tuple(one.at("name") for one in variables[:position]), each.at("expression")
        used = set(VARIABLE_USE.findall(STRING_OR_COMMENT.sub("", expression.text)))
        if unknown := used - {name.text for name in names}:
            text = f"uses `variables.{min(unknown)}`, which is not declared before it"
            yield Problem("value", expression, text, rests_on=names)


def denies_or_warns(spec: Node) -> Iterator[Problem]:
    actions = spec.at("validationActions")
    if {"Deny", "Warn"} <= set(actions.texts):
        yield Problem("value", actions, "must not have both `Deny` and `Warn`", rests_on=(actions,))


TABLE: Table = {
    "admissionregistration.ValidatingAdmissionPolicy": [required("spec")],
    "admissionregistration.ValidatingAdmissionPolicyBinding": [required("spec")],
    "admissionregistration.ValidatingAdmissionPolicySpec": [
        required("matchConstraints.resourceRules"),
        any_of("validations", "auditAnnotations"),
        fields(failurePolicy=FAILURE_POLICY),
        not_blank("failurePolicy"),
        inside("paramKind", required("apiVersion", "kind")),
        unique("matchConditions", "name"),
        unique("auditAnnotations", "key"),
        declared_variables,
    ],
    "admissionregistration.Variable": [
        fields(name=matching(r"[A-Za-z_][A-Za-z0-9_]*", "letters, digits and `_`, with no digit first"))
    ],
    "admissionregistration.Validation": [fields(reason=one_of("Unauthorized Forbidden Invalid RequestEntityTooLarge"))],
    "admissionregistration.MatchCondition": [fields(name=LABEL_KEY)],
    "admissionregistration.MatchResources": [fields(matchPolicy=one_of("Exact Equivalent"))],
    "admissionregistration.ValidatingAdmissionPolicyBindingSpec": [
        required("policyName", "validationActions"),
        fields(policyName=DNS_NAME, validationActions=one_of("Deny Warn Audit")),
        unique("validationActions"),
        denies_or_warns,
    ],
    "admissionregistration.ParamRef": [
        exactly_one_of("name", "selector"),
        fields(parameterNotFoundAction=one_of("Allow Deny")),
    ],
}
