"""Turns problems into violations: which of them to report, and in what words."""

from collections.abc import Iterator, Sequence

from mergeops.apps.fields import spell, steps_to
from mergeops.contracts.context import Context
from mergeops.contracts.node import annotations
from mergeops.contracts.rule import Violation
from mergeops.core.resources import FieldPath, Resource, Sensitive
from mergeops.integrations.kubernetes.schemas.problems import Problem

MAX_SHOWN_CHARS = 80
MAX_VIOLATIONS = 200
# A field of a pod is plain enough without these.
POD_PREFIXES = ("spec.jobTemplate.spec.template.spec.", "spec.template.spec.")
REJECTED = "The API server rejects {}."
UNKNOWN_BUILT_IN = "kubectl and a server-side apply reject {}; Helm or Argo CD may drop the field instead."
UNKNOWN_CUSTOM = "kubectl and a server-side apply reject {}; otherwise the API server prunes the field."


def worth_reporting(problems: Sequence[Problem], resource: Resource, context: Context) -> Iterator[Problem]:
    """Those that are certain, without those that only follow from another."""
    misnamed = {(*each.node.path[:-1], each.fix) for each in problems if each.kind == "unknown-field"}
    is_partial = context.may_be_partial or resource.is_embedded or _is_patch(resource)
    seen: set[FieldPath] = set()
    for problem in sorted(problems, key=lambda each: each.kind != "unknown-field"):
        is_lacking = problem.kind == "required" or (problem.kind == "value" and problem.node.value in (None, ""))
        # A chart's template or Terraform's provider may still convert what is written inside its values.
        is_convertible = resource.is_embedded and problem.kind == "type"
        if (is_lacking and is_partial) or is_convertible or problem.node.path in misnamed | seen:
            continue
        if problem.versions is not None and (context.kubernetes_version() or -1) not in problem.versions:
            continue
        if problem.is_certain and not _is_for_vault_plugin(problem, resource) and len(seen) < MAX_VIOLATIONS:
            seen.add(problem.node.path)
            yield problem


def as_violation(problem: Problem, resource: Resource, rule: str, outcome: str) -> Violation:
    """`outcome` is a sentence with a place for the object's name. The violation refuses a plan."""
    steps, node = steps_to(resource.body, problem.node.path), problem.node
    place = spell(steps)
    place = next((place.removeprefix(each) for each in POD_PREFIXES if place.startswith(each)), place)
    place = " ".join(place.replace("`", "'").split())
    value = f" is `{node.text}`, but" if problem.shows_value and _can_show(node.value) else ""
    sentences = (f"`{place}`{value} {problem.text}.", problem.hint, outcome.format(resource.label))
    subject = f"{spell(tuple(step for step in steps if not isinstance(step, int)))} {problem.text}"
    is_name = problem.kind == "unknown-field"
    return Violation(
        rule,
        "high",
        node.path,
        " ".join(filter(None, sentences)),
        subject,
        fix=None if is_name or _holds_secrets(resource, problem) else problem.fix,
        fixed_key=problem.fix if is_name else None,
        in_plan="failure",
    )


def _can_show(value: object) -> bool:
    text = str(value)
    is_plain = 0 < len(text) <= MAX_SHOWN_CHARS and text.isprintable() and "`" not in text
    return is_plain and isinstance(value, str | int | float) and not isinstance(value, Sensitive)


def _holds_secrets(resource: Resource, problem: Problem) -> bool:
    return resource.kind == "Secret" and problem.node.path[:1] != ("metadata",)


def _is_patch(resource: Resource) -> bool:
    """These marks are how a few fields are applied to an object that something else creates."""
    notes = annotations(resource)
    options = notes.at("argocd.argoproj.io/sync-options").text
    is_merged = notes.at("kustomize.toolkit.fluxcd.io/ssa").text.lower() == "merge"
    return is_merged or ("ServerSideApply=true" in options and "Validate=false" in options)


def _is_for_vault_plugin(problem: Problem, resource: Resource) -> bool:
    """With this annotation, argocd-vault-plugin also replaces a bare `<name>`."""
    return "<" in problem.node.text and bool(annotations(resource).at("avp.kubernetes.io/path"))
