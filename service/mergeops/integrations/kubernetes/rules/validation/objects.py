"""Finds the fields for which the API server would reject an object, in built-in kinds and in custom ones."""

import re
from collections.abc import Iterator

from mergeops.apps.diff import diff_values
from mergeops.contracts.context import Context
from mergeops.contracts.node import body
from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.validation.apis import is_for_a_cluster, unserved_api, versions_with
from mergeops.integrations.kubernetes.rules.validation.built_in_objects import (
    problems_of_object,
    problems_of_part,
)
from mergeops.integrations.kubernetes.rules.validation.wording import (
    REJECTED,
    UNKNOWN_BUILT_IN,
    as_violation,
    worth_reporting,
)
from mergeops.integrations.kubernetes.schemas import built_in

# Custom kinds whose controllers make pods from a template as it is, and where they keep it.
POD_TEMPLATES = {
    ("argoproj.io", "Rollout"): ("spec", "template"),
    ("keda.sh", "ScaledJob"): ("spec", "jobTargetRef", "template"),
}


def invalid_built_in(resource: Resource, context: Context) -> Iterator[Violation]:
    if resource.group not in built_in.PACKAGES or not is_for_a_cluster(resource):
        return
    root, minor = body(resource), context.kubernetes_version()
    api_version, schemas_of = root.at("apiVersion").text, built_in.nearest_version(minor)
    if minor is None and not built_in.name_of_kind(schemas_of, api_version, resource.kind):
        schemas_of = max(versions_with(resource), default=schemas_of)
    if not (definition := built_in.name_of_kind(schemas_of, api_version, resource.kind)):
        return
    is_foreign_version = minor is not None and minor != schemas_of
    if is_foreign_version:
        context.note("These versions of Kubernetes have no schemas here, so the nearest stood in", f"1.{minor}")
    problems = problems_of_object(root, definition, None if is_foreign_version else minor, schemas_of)
    for problem in worth_reporting(problems, resource, context):
        is_unknown = problem.kind == "unknown-field"
        # A later version may have added it.
        if not (is_unknown and (minor or 0) > schemas_of and not problem.hint):
            yield as_violation(
                problem, resource, f"invalid/{problem.kind}", UNKNOWN_BUILT_IN if is_unknown else REJECTED
            )


def invalid_custom(resource: Resource, context: Context) -> Iterator[Violation]:
    if "." not in resource.group or resource.group in built_in.PACKAGES or not is_for_a_cluster(resource):
        return
    if not _only_bumps_versions(context.before, resource):
        from mergeops.integrations.kubernetes.rules.validation.custom_objects import custom_violations

        yield from custom_violations(resource, context)


def invalid_pod_template(resource: Resource, context: Context) -> Iterator[Violation]:
    path = POD_TEMPLATES.get((resource.group, resource.kind))
    # A Rollout that refers to a Deployment's pods may have an empty template.
    if path and (template := body(resource).at(*path)).at("spec", "containers"):
        problems = problems_of_part(template, built_in.POD_TEMPLATE, None)
        for problem in worth_reporting(problems, resource, context):
            outcome = (
                "It has no effect on the pods of {}." if problem.kind == "unknown-field" else "{} gets no new pods."
            )
            yield as_violation(problem, resource, "pods/invalid-template", outcome)


def _only_bumps_versions(before: Resource | None, after: Resource) -> bool:
    """The commonest change of all is not worth the search for a CRD, which may render other apps."""
    changes = list(diff_values(before.body, after.body, after)) if before else []
    return bool(changes) and all(
        re.search(r"(image|tag|(?<!api)version|revision|digest)$", str(each.steps[-1]).lower())
        and all(isinstance(side, str) and re.search(r"[0-9]", side) for side in (each.before, each.after))
        for each in changes
    )


RULES = RuleSet(
    "kubernetes",
    {
        "invalid/api": "The kind or the `apiVersion` does not exist, or the environment's Kubernetes has removed it.",
        "invalid/type": "A field has the wrong type, such as a number where text is wanted.",
        "invalid/unknown-field": "A field's name is misspelt, or it stands in the wrong place.",
        "invalid/required": "A required field is missing.",
        "invalid/value": "The API server rejects a value, alone or together with another.",
        "api/deprecated": "An API is deprecated, or some versions of Kubernetes have removed it.",
        "api/unknown-kind": "A kind is probably misspelt, or in the wrong API.",
        "pods/invalid-template": "A custom workload has a pod template from which no pod can be made.",
    },
    context=[unserved_api, invalid_built_in, invalid_custom, invalid_pod_template],
)
