"""Turns a reading of a question into queries, if its words name real things."""

import re

from mergeops.answers.deployed import deployed_all
from mergeops.answers.queries import Compare, Get, History, Query, Uses
from mergeops.answers.questions.field_names import FieldName, field_names, meanings
from mergeops.answers.questions.reading import Reading
from mergeops.answers.results import Result, Value, Values
from mergeops.answers.selection import targets_named
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.mentions import Names
from mergeops.repo.search.query import IDENTIFIER

KIND = r"secret|config ?map|service account|service|image|host|hostname|module|(?:env(?:ironment)? )?var(?:iable)?"
THING = re.compile(rf"(?:(?P<before>{KIND}) (?:called |named )?)?(?P<name>\S+)(?: (?P<after>{KIND}))?", re.IGNORECASE)


def queries_meant(reading: Reading, catalog: Catalog, names: Names) -> dict[Query, FieldName | None]:
    """Each with the field that it asks for. Raises InputError if the app is not where the question has it."""
    app, places = reading.app, reading.places or (None,)
    if reading.asks == "behind":
        return {Compare(None, *reading.places): None}
    if reading.asks == "uses":
        thing = _thing(reading.field, names)
        return {Uses(thing, place): None for place in places if thing}
    if not app:
        return {}
    if not reading.field:
        if reading.asks == "difference":
            return {Compare(app, *reading.places): None}
        return {History(app, None, place): None for place in places if reading.asks == "history"}
    targets = [each for place in places for each in targets_named(catalog, app, place)]
    fields = field_names(reading.field, reading.asks, deployed_all(catalog, targets))
    kind = History if reading.asks == "history" else Get
    return {kind(app, name.name, place): name for name in fields for place in places}


def _thing(words: str, names: Names) -> str | None:
    """A plain word with no kind, as in "what uses redis?", is no name. Nor is an app's, which is used in many ways."""
    if not (found := THING.fullmatch(words)) or (found["before"] and found["after"]):
        return None
    name = found["name"]
    if kind := found["before"] or found["after"]:
        kind = "variable" if "var" in kind.lower() else kind.lower().replace(" ", "").removesuffix("name")
        return f"{kind} {name}"
    return name if IDENTIFIER.match(name) and not names.apps_in([name]) else None


def narrowed(result: Result, name: FieldName | None) -> Result | None:
    """To the part of the app that was asked about. None if it has no such part."""
    if not name or not name.part:
        return result
    if not isinstance(result, Values):
        return None
    values = [each for each in result.values if _is_of(each, name)]
    is_everywhere = {each.place for each in values} == {each.place for each in result.values}
    return result.model_copy(update={"values": values}) if values and is_everywhere else None


def _is_of(value: Value, name: FieldName) -> bool:
    """`redis` is the part `web-redis` of the app `web`, and not `redis-exporter`."""
    owner = value.label.partition(" of ")[2] or value.resource.rpartition("/")[2]
    known, wanted = meanings(f"{value.app} {name.name}"), meanings(name.part)
    return not wanted <= known and any(
        meanings(each) - known == wanted for each in (value.label.partition(" of ")[0], *owner.split("/"))
    )
