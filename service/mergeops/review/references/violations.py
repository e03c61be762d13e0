"""Makes the violation for a reference that does not resolve, and decides whether it refuses a plan."""

from dataclasses import replace

from mergeops.contracts.references import Reference
from mergeops.contracts.rule import Violation, failure, warning
from mergeops.core.resources import FieldPath
from mergeops.core.severity import Severity


def violation_of(
    reference: Reference, path: FieldPath, message: str, severity: Severity, *, is_certain: bool = False
) -> Violation:
    """Only a reference that is required, and certain not to resolve, refuses a plan."""
    if reference.need == "optional":
        return warning(reference.rule, path, message)
    if is_certain and reference.need == "required":
        return failure(reference.rule, path, message, severity)
    advice = warning(reference.rule, path, message, severity)
    return advice if severity == "low" else replace(advice, in_plan="risk")


def is_said_by_another(reference: Reference) -> bool:
    """A selector that matches nothing is reported once, and not again for each of its ports."""
    return bool(reference.selector and reference.part)
