"""Judges the values of a chart that was not rendered, by the rules that need no particular kind of object."""

from mergeops.contracts.rule import RuleSet
from mergeops.integrations.kubernetes.rules.amounts import crossed_bounds, swapped_units, wrong_units
from mergeops.integrations.kubernetes.rules.annotations import misspelt_annotations
from mergeops.integrations.kubernetes.rules.images import unreadable_tags
from mergeops.integrations.kubernetes.rules.schedules import impossible_schedules

RULES = RuleSet(
    "values",
    state=[wrong_units, crossed_bounds, misspelt_annotations, unreadable_tags],
    change=[swapped_units, impossible_schedules],
)
