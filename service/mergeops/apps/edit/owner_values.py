"""Finds an app's own values among those of the chart that generates its Application.

Such a chart ranges over a list or a mapping of apps, and passes one key of each on as that app's values.
"""

from collections.abc import Iterator
from typing import NamedTuple

from mergeops.apps.documents import load_mapping
from mergeops.apps.edit.places import Place, Sources
from mergeops.apps.targets import HelmSource
from mergeops.core.resources import dig, items_at, leaves

MAX_DEPTH = 3


class AppEntry(NamedTuple):
    values: Place
    """What is passed on to the app's chart. It may not be written yet."""
    siblings: list[Place]
    """The entries of the other apps."""


def app_entries(sources: Sources, source: HelmSource) -> Iterator[AppEntry]:
    """These are guesses, in the order in which Helm reads the files. Rendering decides."""
    target = sources.target
    names = {target.app, source.release, *([target.controller.name] if target.controller else [])}
    for file in sources.sharing.owner_values:
        for document in sources.documents_in(file):
            for entry, siblings in _named(document, names, MAX_DEPTH):
                yield from (AppEntry(each, siblings) for each in _passed_on(entry, siblings, source))


def _named(holder: Place, names: set[str], depth: int) -> Iterator[tuple[Place, list[Place]]]:
    members = [each for each in holder.items() if isinstance(each.data, dict | list)]
    for member in members:
        if isinstance(member.data, dict) and str(member.data.get("name") or member.path[-1]) in names:
            yield member, [each for each in members if each != member]
        elif depth > 1:
            yield from _named(member, names, depth - 1)


def _passed_on(entry: Place, siblings: list[Place], source: HelmSource) -> Iterator[Place]:
    """Yield each mapping whose values all arrive in the Application, and each that only the other apps have."""
    arrived = load_mapping(source.inline_values)
    keys = (key for each in (entry, *siblings) for (key,), value in items_at(each.data) if isinstance(value, dict))
    for key in dict.fromkeys(keys):
        if written := entry.data.get(key):
            if isinstance(written, dict) and all(dig(arrived, *path) == value for path, value in leaves(written)):
                yield entry.at(key)
        elif "values" in str(key).lower():
            yield entry.at(key)
