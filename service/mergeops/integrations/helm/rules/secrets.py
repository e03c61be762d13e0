"""Finds secrets in clear text among a chart's values."""

from collections.abc import Iterator

from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.helm.rules.sections import off_switch
from mergeops.integrations.kubernetes.rules import secrets


def clear_text(values: Resource) -> Iterator[Violation]:
    for violation in secrets.clear_text(values):
        # Disabled sections are full of sample passwords, but an issued token has leaked wherever it stands.
        if violation.severity == "critical" or off_switch(values, violation.field) is None:
            yield violation


RULES = RuleSet("values", state=[clear_text])
