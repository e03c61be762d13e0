"""Decides which targets and which of their fields a query means."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from mergeops.answers.deployed import Deployed, deployed_all
from mergeops.answers.everyday import OVERVIEW, everyday_fields
from mergeops.answers.fields import Field
from mergeops.answers.inside_texts import fields_inside_texts
from mergeops.answers.named import as_field, candidates, fields_at_path, fields_with_words
from mergeops.answers.parts import part_names
from mergeops.answers.queries import FIELD_WORDS, everyday_field
from mergeops.answers.variables import variable_fields
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import find_targets
from mergeops.apps.targets import Target

Finder = Callable[[Deployed], list[Field]]
# A path or a variable's name is meant letter by letter.
PLAIN_WORDS = re.compile(r"[a-z0-9 -]+|.* .*")
VARIABLE = re.compile(r"[A-Z][A-Z0-9_]+")


@dataclass(frozen=True)
class Selection:
    find: Finder
    is_loose: bool = False
    """No field has the name that was asked for, and these only have its words."""


def targets_named(catalog: Catalog, name: str, place: str | None) -> list[Target]:
    """Raises ChoiceNeededError if there are none. `Deployment/web` is the workload `web`."""
    return find_targets(catalog, re.sub(r"^[A-Z]\w+/", "", name), place, with_terraform=True)


def apps_named(catalog: Catalog, name: str, place: str | None) -> list[Deployed]:
    """If the name is not the app's, but that of a workload or a release in it, each is narrowed to that."""
    apps, bare = deployed_all(catalog, targets_named(catalog, name, place)), name.rpartition("/")[2].lower()
    is_part = any(
        each.neutral(bare) in part_names(each.whole, each.neutral)
        for each in apps
        if each.neutral(bare) != each.neutral(each.target.app.lower()) or "/" in name
    )
    return [replace(each, part=each.neutral(bare)) for each in apps] if is_part else apps


def select(apps: Sequence[Deployed], field: str | None) -> Selection:
    """One reading of the words holds for all environments, so that a table compares like with like."""
    if not field:
        return Selection(_overview)
    word = everyday_field(field)
    readings = [Selection(lambda app: everyday_fields(app, word))] if word else []
    if VARIABLE.fullmatch(field):
        readings.append(Selection(partial(_variable, field)))
    # Terraform has no field that is always the replicas. Elsewhere, a namesake would be those of something else.
    is_open = not word or any(each.target.is_terraform for each in apps)
    if is_open or field.lower() not in FIELD_WORDS:
        readings.append(Selection(lambda app: fields_at_path(app, field)))
        readings.append(Selection(lambda app: fields_inside_texts(app, field)))
    if is_open and PLAIN_WORDS.fullmatch(field):
        readings.append(Selection(lambda app: fields_with_words(app, field), is_loose=True))
    return next((each for each in readings if any(map(each.find, apps))), readings[0])


def _variable(name: str, app: Deployed) -> list[Field]:
    """As the containers get it. Failing that, it is any field of the name."""
    return [each for each in variable_fields(app) if each.what == name] or fields_at_path(app, name)


def _overview(app: Deployed) -> list[Field]:
    words = ("variables",) if app.target.is_terraform else OVERVIEW
    found = [field for word in words for field in everyday_fields(app, word)]
    return found or [
        as_field(app, each) for each in candidates(app) if each.steps[0] not in ("apiVersion", "kind", "metadata")
    ]


def labels_of(fields: Sequence[Field]) -> dict[Field, str]:
    """`image`, or `image of worker` where there are several."""
    places: dict[tuple[str, Deployed], set[str]] = {}
    for field in fields:
        places.setdefault((field.what, field.app), set()).add(field.where)
    several = {what for (what, _), wheres in places.items() if len(wheres) > 1}
    # A bare `image tag` would pass for the app's own, even if it is that of its database.
    several |= {
        each.what
        for each in fields
        if each.is_version
        and each.what != "image"
        and each.where.partition(" ")[0] != (each.app.part or each.app.target.app)
    }
    return {
        each: each.app.redactor.text(
            f"{each.what} of {each.where}" if each.what in several and each.where else each.what
        )
        for each in fields
    }
