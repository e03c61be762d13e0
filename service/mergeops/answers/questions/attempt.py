"""Runs the queries that a question may mean, and judges whether their results answer it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from mergeops.answers.mentions import mentioning_targets
from mergeops.answers.queries import Compare, Get, Query, Uses
from mergeops.answers.questions.meant import narrowed, queries_meant
from mergeops.answers.questions.nearby import nearby_queries
from mergeops.answers.questions.proof import answers, sees_all
from mergeops.answers.questions.reading import readings
from mergeops.answers.results import Result
from mergeops.answers.run import run_query
from mergeops.answers.selection import targets_named
from mergeops.apps.catalog.lookup import targets_in
from mergeops.apps.catalog.mentions import Names
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError
from mergeops.repo.commands import GitError

MAX_GUESSES = 3
# A guess is not worth rendering more targets than these.
MAX_TARGETS_OF_APP = 8
MAX_TARGETS_OF_THING = 40
MAX_TARGETS_COMPARED = 200


@dataclass(frozen=True)
class Attempt:
    results: dict[Query, Result] = field(default_factory=dict)
    is_exact: bool = False
    """Otherwise the results only bear on the question: they answer a part of it, or are incomplete."""


def attempt(thread: Sequence[str], standalone: str, workspace: Workspace) -> Attempt:
    """For the last question of a thread. `standalone` is that question with what it borrows from earlier ones."""
    if not workspace.feeds:
        return Attempt()
    names = workspace.feeds.names
    try:
        return _understood(thread, workspace, names) or _guessed(workspace.respelled(standalone), workspace, names)
    except GitError:  # A history may be too long to walk, and search can still help.
        return Attempt()


def _understood(thread: Sequence[str], workspace: Workspace, names: Names) -> Attempt | None:
    """None unless the question can be read in exactly one way, and that way has an answer."""
    understood = []
    for reading in readings(thread, names, workspace.environments):
        with suppress(InputError):  # The app is not in that environment, for one.
            if queries := queries_meant(reading, workspace.catalog, names):
                understood.append((reading, queries))
    if len(understood) != 1:
        return None
    reading, queries = understood[0]
    results = {query: narrowed(_run(query, workspace), name) for query, name in queries.items()}
    answered = {query: each for query, each in results.items() if each and each.status == "answered"}
    is_whole = len(answered) == len(results) and all(answers(reading, *each) for each in answered.items())
    is_exact = is_whole and sees_all(thread[-1], reading, list(answered.values()), workspace)
    return Attempt(answered, is_exact) if answered else None


def _guessed(question: str, workspace: Workspace, names: Names) -> Attempt:
    for queries in islice(nearby_queries(question, names, workspace.environments), MAX_GUESSES):
        written = (_as_written(each, workspace) if isinstance(each, Uses) else each for each in queries)
        results = {each: _run(each, workspace) for each in written if _is_cheap(each, workspace)}
        if answered := {query: each for query, each in results.items() if each.status == "answered"}:
            return Attempt(answered)
    return Attempt()


def _as_written(query: Uses, workspace: Workspace) -> Uses:
    """People say `web-cache` for the host `web-cache-1.example.com`, if no file has the shorter name by itself."""
    name = re.compile(rf"(?<![\w.-]){re.escape(query.thing)}(?:[-.]\w+)*")
    hits = workspace.search(f"{query.thing} {query.environment or ''}").passages
    spellings = [found for each in hits for found in name.findall(each.snapshot.lines(each.path)[each.best_line - 1])]
    return Uses(spellings[0], query.environment) if "-" in query.thing and len(set(spellings)) == 1 else query


def _run(query: Query, workspace: Workspace) -> Result:
    """A caller's current context may be any cluster, so it is read only if the config names it."""
    live, named = workspace.live, {each.cluster for each in workspace.config.environments.values()}
    return run_query(query, workspace.catalog, live if live.binding or named >= live.clusters.keys() else None)


def _is_cheap(query: Query, workspace: Workspace) -> bool:
    catalog = workspace.catalog
    with suppress(InputError):
        match query:
            case Get(name, _, place) | Compare(str(name), place, _):
                return len(targets_named(catalog, name, place)) <= MAX_TARGETS_OF_APP
            case Uses(thing, place):
                return len(mentioning_targets(catalog, targets_in(catalog, place), thing)[0]) <= MAX_TARGETS_OF_THING
            case Compare(None, first, second):
                return len(targets_in(catalog, first)) + len(targets_in(catalog, second)) <= MAX_TARGETS_COMPARED
    return False
