"""`compare` for one app: what differs between two environments, apart from their names."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from mergeops.answers.deployed import Deployed, add_limits
from mergeops.answers.fields import Field, is_known
from mergeops.answers.lines import setting_lines
from mergeops.answers.queries import Compare
from mergeops.answers.renaming import is_bookkeeping, is_only_renamed, paired_resources, with_names_of
from mergeops.answers.results import Difference, Differences, DifferentField
from mergeops.answers.selection import apps_named
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.diff import FieldChange, ResourceChange, diff_values
from mergeops.apps.fields import Steps, path_in, steps_to
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig
from mergeops.core.text import REDACTED
from mergeops.core.wording import counted
from mergeops.review.changes import changed_field

MAX_TRACED_FIELDS = 200


class Sides(NamedTuple):
    first: Deployed
    second: Deployed


def compare_app(query: Compare, name: str, catalog: Catalog) -> Differences:
    ones, others = (apps_named(catalog, name, place) for place in (query.first, query.second))
    if [each.target for each in ones] == [each.target for each in others]:
        raise InputError(f"{query.first} and {query.second} are the same place.")
    result = Differences(commit=catalog.tree.snapshot.commit, first=query.first, second=query.second)
    add_limits(result, [*ones, *others])
    ones, others = ([each for each in side if each.objects and not each.rendered.error] for side in (ones, others))
    if not ones or not others:
        result.status = "not_rendered"
        result.summary = (
            f"{name} was not rendered in {query.second if ones else query.first}, so it cannot be compared."
        )
        return result

    to_trace: list[tuple[DifferentField, Field, Field]] = []
    for sides in pairs_of(ones, others):
        if not sides.first.is_comparable_to(sides.second):
            result.notes = ["Only one side could be rendered, so only charts, values and variables are compared."]
        for change in _changes(sides):
            _add(result, sides, change, to_trace)
    _add_lines(catalog, to_trace[:MAX_TRACED_FIELDS])
    result.summary = _summary(result, name)
    return result


def pairs_of(ones: Sequence[Deployed], others: Sequence[Deployed]) -> list[Sides]:
    """Each target once: against the other side's on the same cluster, or else against the other side's first."""

    def partner(app: Deployed, among: Sequence[Deployed]) -> Deployed:
        return min(among, key=lambda each: (each.target.cluster != app.target.cluster, each.target.is_on_stand_in))

    pairs = [Sides(partner(each, ones), each) for each in others]
    paired = {each.first for each in pairs}
    return pairs + [Sides(each, partner(each, others)) for each in ones if each not in paired]


def _changes(sides: Sides) -> Iterator[ResourceChange]:
    for one, other in paired_resources(*sides):
        yield ResourceChange(one, other, list(_fields(sides, one, other)) if one and other else [])


def _fields(sides: Sides, one: Resource, other: Resource) -> Iterator[FieldChange]:
    """The diff matches the items of a list by their names, so it is given a first side that has the second's names."""
    renamed = with_names_of(sides.first, one, sides.second, other)
    found = list(diff_values(renamed, other.body, other))
    for change in found:
        path = path_in(renamed, change.old_steps)
        if change.before is not None and not change.is_reorder:
            change = replace(change, before=dig(one.body, *path), old_steps=steps_to(one.body, path))
        if change.before != change.after or change.null_side:
            yield change
    reported = {path_in(renamed, each.old_steps) for each in found}
    for path, before, after in _replaced(one.body, renamed, ()):
        if not any(path[:depth] in reported for depth in range(len(path) + 1)):
            yield FieldChange(steps_to(renamed, path), before, after, old_steps=steps_to(one.body, path))


def _replaced(old: Any, new: Any, path: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], Any, Any]]:
    if isinstance(old, dict | list):
        for step in old if isinstance(old, dict) else range(len(old)):
            yield from _replaced(old[step], new[step], (*path, step))
    elif old != new:
        yield path, old, new


def _add(
    result: Differences, sides: Sides, change: ResourceChange, to_trace: list[tuple[DifferentField, Field, Field]]
) -> None:
    redactor, target = sides.first.redactor.also(sides.second.secrets), sides.second.target
    real, undecided, folded = (
        Difference(
            app=target.app,
            environment=target.environment,
            cluster=target.cluster,
            kind=change.resource.kind,
            namespace=change.resource.namespace,
            name=redactor.text(change.resource.name),
            change=change.kind,
            between=f"{sides.first.place} → {sides.second.place}",
        )
        for _ in range(3)
    )
    for each in change.fields:
        shown = DifferentField(**changed_field(change, each, redactor).model_dump())
        if is_bookkeeping(each.steps) or is_only_renamed(*sides, each):
            folded.fields.append(shown)
            continue
        if _is_undecided(sides, each):
            undecided.fields.append(shown)
            continue
        real.fields.append(shown)
        if change.before and change.after and not each.is_reorder and REDACTED not in f"{shown.before}{shown.after}":
            to_trace.append(
                (
                    shown,
                    _field(sides.first, change.before, each.old_steps),
                    _field(sides.second, change.after, each.steps),
                )
            )
    result.changes += [real] if real.fields or change.kind != "modified" else []
    result.undecided += [undecided] if undecided.fields else []
    result.folded += [folded] if folded.fields else []


def _is_undecided(sides: Sides, change: FieldChange) -> bool:
    """A value that is not known may turn out to be the other side's, and so may the default of a missing chart."""
    if None in (values := (change.before, change.after)):
        return not sides.first.is_comparable_to(sides.second)
    return any(
        not isinstance(value, list | dict) and not is_known(value, app)
        for value, app in zip(values, sides, strict=True)
    )


def _field(app: Deployed, resource: Resource, steps: Steps) -> Field:
    is_image = steps[-1:] == ("image",)
    return Field(app, resource, steps, "image" if is_image else "", "", is_version=is_image)


def _add_lines(catalog: Catalog, fields: Sequence[tuple[DifferentField, Field, Field]]) -> None:
    lines = setting_lines(catalog, [each for _, *sides in fields for each in sides if each.value is not None])
    for shown, *sides in fields:
        shown.before_source, shown.source = (
            f"{lines[each].path}:{lines[each].line}" if each in lines else None for each in sides
        )


def _summary(result: Differences, name: str) -> str:
    fields = {(each.kind, each.name, field.path) for each in result.changes for field in each.fields}
    lone = {(each.kind, each.name) for each in result.changes if each.change != "modified"}
    if not result.changes:
        is_sure = result.complete and not (result.assumed or result.undecided)
        subject = name if is_sure else f"What git shows of {name}"
        return (
            f"{subject} is the same in {result.first} and {result.second}{', but for names' if result.folded else ''}."
        )
    parts = [
        f"in {counted(len(fields), 'field')}" if fields else "",
        f"by {counted(len(lone), 'whole resource')}" if lone else "",
    ]
    return f"{name} differs between {result.first} and {result.second} {' and '.join(filter(None, parts))}."
