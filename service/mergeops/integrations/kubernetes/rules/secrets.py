"""Finds secrets in clear text, anywhere in a resource."""

from collections.abc import Iterator

from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource
from mergeops.secrets.in_data import placed_values, secrets_in_value
from mergeops.secrets.leaks import RULE, leaks_among, message_for, severity_of, subject_of
from mergeops.secrets.places import Place


def clear_text(resource: Resource) -> Iterator[Violation]:
    # A schema only describes secrets, and its examples are none.
    is_schema = resource.kind == "CustomResourceDefinition"
    scanned = {"metadata": resource.body.get("metadata")} if is_schema else resource.body
    for path, place, value in placed_values(scanned, Place(kind=resource.kind)):
        for leak in leaks_among(secrets_in_value(place, value)):
            yield Violation(RULE, severity_of(leak), path, message_for(leak), subject_of(leak))


RULES = RuleSet("kubernetes", {RULE: "A secret is committed in clear text."}, state=[clear_text])
