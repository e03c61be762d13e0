"""Tells what two environments merely call differently."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from mergeops.answers.deployed import Deployed
from mergeops.apps.diff import FieldChange
from mergeops.apps.edit.images import Image
from mergeops.apps.fields import Steps, merge_key
from mergeops.core.resources import Resource, Unknown, leaves

# These follow from the rest of a release.
BOOKKEEPING = re.compile(r"checksum/.*|.*/checksum|helm\.sh/chart|app\.kubernetes\.io/version")


def paired_resources(first: Deployed, second: Deployed) -> Iterator[tuple[Resource | None, Resource | None]]:
    """`api-staging` in one namespace is the counterpart of `api-prod` in another, unless it has a namesake there."""
    ones, others = (compared_resources(each) for each in (first, second))
    if not first.is_comparable_to(second):
        ones, others = ([each for each in (*app.settings, *app.objects) if _is_input(each)] for app in (first, second))
    partners: dict[Resource, Resource] = {}
    taken: set[Resource] = set()
    identities: list[Callable[[Deployed, Resource], object]] = [
        lambda _, each: each.identity,
        lambda _, each: (each.group, each.kind, each.name),
        _identity,
    ]
    for identity in identities:
        unpaired: dict[object, list[Resource]] = {}
        for other in (each for each in others if each not in taken):
            unpaired.setdefault(identity(second, other), []).append(other)
        for one in (each for each in ones if each not in partners):
            if alike := unpaired.get(identity(first, one)):
                partners[one] = alike.pop(0)
                taken.add(partners[one])
    yield from ((each, partners.get(each)) for each in ones)
    yield from ((None, each) for each in others if each not in taken)


def compared_resources(app: Deployed) -> list[Resource]:
    """The versions of charts and Terraform's variables come first, since they explain the rest.

    Roots often share one file of variables, so those that this one never reads are left out.
    """
    charts = [each for each in app.settings if each.family == "chart"]
    variables = [each for each in app.settings if each.kind == "var" and app.files.has_word(each.name)]
    return [*charts, *variables, *app.objects]


def with_names_of(first: Deployed, one: Resource, second: Deployed, other: Resource) -> Any:
    """The body of one resource, with each text spelled as the other spells it, if only names tell the two apart."""
    theirs = dict.fromkeys(value for _, value in leaves(other.body) if type(value) is str)
    spellings = {_neutral(second, first, each): each for each in theirs}

    def renamed(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: renamed(member) for key, member in value.items()}
        if isinstance(value, list):
            return type(value)(map(renamed, value))
        is_open = type(value) is str and value not in theirs
        return spellings.get(_neutral(first, second, value), value) if is_open else value

    body = renamed(one.body)
    _match_lone_items(body, other.body, "")
    return body


def _match_lone_items(ours: Any, theirs: Any, name: object) -> None:
    """If each side has one host or port that the other lacks, that is one item whose host or port differs."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in ours.keys() & theirs.keys():
            _match_lone_items(ours[key], theirs[key], key)
    elif isinstance(ours, list) and isinstance(theirs, list) and (key := merge_key(name, ours, theirs)):
        old, new = ({item[key]: item for item in items} for items in (ours, theirs))
        if key != "name" and len(lone := old.keys() - new.keys()) == len(other := new.keys() - old.keys()) == 1:
            old[lone.pop()][key] = other.pop()
        for item in ours:
            _match_lone_items(item, new.get(item[key]), "")


def is_only_renamed(first: Deployed, second: Deployed, change: FieldChange) -> bool:
    """An image's tag says what runs, even if it is `staging`."""
    if change.before is None or change.after is None or change.is_reorder:
        return False
    if change.steps[-1] == "tag" or (
        change.steps[-1] == "image"
        and Image.from_values(change.before).version != Image.from_values(change.after).version
    ):
        return False
    return bool(_neutral(first, second, change.before) == _neutral(second, first, change.after))


def is_bookkeeping(steps: Steps) -> bool:
    return steps[-2:-1] in (("annotations",), ("labels",)) and bool(BOOKKEEPING.fullmatch(str(steps[-1])))


def _is_input(resource: Resource) -> bool:
    return resource.family in ("chart", "values") or resource.kind == "var"


def _identity(app: Deployed, resource: Resource) -> tuple[str, str, str]:
    name = "" if resource.kind == "Namespace" and resource.name == app.target.namespace else app.neutral(resource.name)
    return resource.group, resource.kind, name


def _neutral(app: Deployed, other: Deployed, value: Any) -> Any:
    if isinstance(value, Unknown):
        return replace(value, expression=_neutral(app, other, value.expression))
    if isinstance(value, list):
        return [_neutral(app, other, each) for each in value]
    if not isinstance(value, str):
        return value
    ours, theirs = app.target.namespace, other.target.namespace
    if ours and theirs and app.neutral(ours) != other.neutral(theirs):
        value = re.sub(rf"(?<![\w-]){re.escape(ours)}(?![\w-])", "<namespace>", value)
    # A text that is nothing but the name is not the same as an empty one.
    return app.neutral(value) or ("<name>" if value else "")
