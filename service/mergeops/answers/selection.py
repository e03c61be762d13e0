"""Decides which targets and which of their fields a query means."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from mergeops.answers.deployed import Deployed
from mergeops.answers.everyday import OVERVIEW, everyday_fields
from mergeops.answers.fields import Field
from mergeops.answers.named import as_field, candidates, fields_at_path, fields_with_words
from mergeops.answers.queries import everyday_field
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import find_targets
from mergeops.apps.targets import Target
from mergeops.kube.pod_specs import pod_spec_path

Finder = Callable[[Deployed], list[Field]]
# A path or a variable's name is meant letter by letter.
PLAIN_WORDS = re.compile(r"[a-z0-9 -]+|.* .*")


@dataclass(frozen=True)
class Selection:
    find: Finder
    is_loose: bool = False
    """No field has the name that was asked for, and these only have its words."""


def targets_named(catalog: Catalog, name: str, place: str | None) -> list[Target]:
    """Raises ChoiceNeededError if there are none. `Deployment/web` is the workload `web`."""
    return find_targets(catalog, re.sub(r"^[A-Z]\w+/", "", name), place, with_terraform=True)


def select(apps: Sequence[Deployed], name: str, field: str | None) -> Selection:
    """One reading of the words holds for all environments, so that a table compares like with like."""
    if not field:
        return Selection(partial(_of_workload, name, _overview))
    word = everyday_field(field)
    readings = [Selection(lambda app: everyday_fields(app, word))] if word else []
    readings.append(Selection(lambda app: fields_at_path(app, field)))
    # Terraform has no field that is always the memory or the replicas.
    if PLAIN_WORDS.fullmatch(field) and (not word or any(each.target.is_terraform for each in apps)):
        readings.append(Selection(lambda app: fields_with_words(app, field), is_loose=True))
    chosen = next((each for each in readings if any(map(each.find, apps))), readings[0])
    return Selection(partial(_of_workload, name, chosen.find), chosen.is_loose)


def _overview(app: Deployed) -> list[Field]:
    words = ("variables",) if app.target.is_terraform else OVERVIEW
    found = [field for word in words for field in everyday_fields(app, word)]
    return found or [
        as_field(app, each) for each in candidates(app) if each.steps[0] not in ("apiVersion", "kind", "metadata")
    ]


def _of_workload(name: str, find: Finder, app: Deployed) -> list[Field]:
    """If the name is not the app's but one workload's, leave out the fields of the other workloads."""
    name = name.rpartition("/")[2].lower()
    workloads = {app.neutral(each.name): each.name for each in app.objects if pod_spec_path(each)}
    if name == app.target.app.lower() or app.neutral(name) not in workloads:
        return find(app)
    others = workloads.keys() - {app.neutral(name)}
    return [each for each in find(app) if others.isdisjoint((each.where.partition("/")[0], _workload(each)))]


def _workload(field: Field) -> str | None:
    return field.app.neutral(field.resource.name) if pod_spec_path(field.resource) else None


def labels_of(fields: Sequence[Field]) -> dict[Field, str]:
    """`image`, or `image of worker` where there are several."""
    places: dict[tuple[str, Deployed], set[str]] = {}
    for field in fields:
        places.setdefault((field.what, field.app), set()).add(field.where)
    several = {what for (what, _), wheres in places.items() if len(wheres) > 1}
    return {
        each: each.app.redactor.text(
            f"{each.what} of {each.where}" if each.what in several and each.where else each.what
        )
        for each in fields
    }
