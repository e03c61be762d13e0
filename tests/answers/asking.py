"""Runs queries, and boils their results down to what a test compares."""

from mergeops.answers.queries import Compare, Get, History, Uses
from mergeops.answers.run import run_query


def get(catalog, name, field=None, environment=None):
    return run_query(Get(name, field, environment), catalog)


def compare(catalog, name, first="staging", second="production"):
    return run_query(Compare(name, first, second), catalog)


def history(catalog, name, field=None, environment=None):
    return run_query(History(name, field, environment), catalog)


def uses(catalog, thing, environment=None):
    return run_query(Uses(thing, environment), catalog)


def source(catalog, found):
    """The path and the text of the line that a value or a use links to."""
    return found.path and (found.path, catalog.tree.snapshot.lines(found.path)[found.line - 1].strip())


def values(catalog, name, field=None, environment=None):
    return [(each.value, source(catalog, each)) for each in get(catalog, name, field, environment).values]
