"""Finds the line at which a field names something. A name cannot always be marked, as that would rename objects."""

import re
from collections.abc import Sequence

from mergeops.answers.fields import Field, keys_of
from mergeops.answers.lines import ACTION, likelihood, setting_lines
from mergeops.answers.mentions import whole_name
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.source_lines import Row
from mergeops.core.resources import SourceLine
from mergeops.core.text import REDACTED

MAX_MARKED_TARGETS = 12
KIND = re.compile(r"(?<!\S)[A-Z][a-z]\w+(?!\S)")
# These hold the values or the patches of other objects.
CARRIERS = frozenset({"Kustomization", "Component", "Application", "ApplicationSet", "HelmRelease", "List", "Template"})


def naming_lines(catalog: Catalog, fields: Sequence[Field], name: str) -> dict[Field, SourceLine]:
    """Where several lines could be the one, marks decide. If they cannot, only a line in the field's place counts."""
    rows = {each: [] if each.resource.origins else _candidates(each, name) for each in fields}
    placed = {field: [row for row in own if _is_in_place(row, field)] for field, own in rows.items()}
    plain = {field for field, own in placed.items() if len(own) == 1 and name in own[0].text}
    unsure = [each for each in fields if len(rows[each]) > 1 and each not in plain and each.steps[0] != "metadata"]
    marked = list(dict.fromkeys(each.app for each in unsure))[:MAX_MARKED_TARGETS]
    traced = [each for each in unsure if each.app in marked and REDACTED not in str(each.shown)]
    found = setting_lines(catalog, [*traced, *(each for each in fields if each.resource.origins)])
    for field in (each for each in fields if each not in found):
        own = placed[field] or (rows[field] if len(rows[field]) == 1 else [])
        if row := max(own, key=lambda each: likelihood(each, field, field.value), default=None):
            found[field] = SourceLine(row.path, row.number)
    return found


def _candidates(field: Field, name: str) -> list[Row]:
    """The lines that spell the name, and a template's line for the field, except in the files of other objects."""
    word, files = whole_name(name), field.app.files
    spelling = (row for row in files.rows_mentioning(name) if word.search(ACTION.sub("", row.text)))
    key = keys_of(field.steps).rpartition(".")[2]
    templates = (row for row in files.rows_mentioning(key) if "{" in row.text and _is_in_place(row, field))
    return [
        row
        for row in dict.fromkeys((*spelling, *templates))
        if (not row.path.endswith("Chart.yaml") or field.resource.family == "chart") and _may_be_of(row, field)
    ]


def _may_be_of(row: Row, field: Field) -> bool:
    kinds = set(KIND.findall(row.scopes[-1].names))
    return not kinds or field.resource.kind in kinds or not kinds.isdisjoint(CARRIERS)


def _is_in_place(row: Row, field: Field) -> bool:
    """Whether it has the field's keys, in an object of the field's kind, and under the same names."""
    keys = [step for step in field.steps if isinstance(step, str)]
    if field.resource.family == "values":
        return row.keys[-len(keys) :] == keys
    written = {scope.name for scope in row.scopes[1:] if scope.name and "{" not in scope.name}
    rendered = f"{field.resource.name} {field.path} {field.value}"
    is_of_kind = field.resource.kind in row.scopes[-1].names.split()
    return row.keys == keys and is_of_kind and all(each in rendered for each in written)
