"""Judges whether a query's result is the whole answer to the question that was read, and to no other."""

import re
from collections.abc import Sequence

from mergeops.answers.queries import Get, Query
from mergeops.answers.questions.field_names import meanings
from mergeops.answers.questions.reading import Reading
from mergeops.answers.results import Commits, Result, Values
from mergeops.answers.selection import targets_named
from mergeops.contracts.workspace import Workspace
from mergeops.repo.history import changed_paths, merge_base

ASKS_LIVE = re.compile(r"\b(running|live|now|currently|actually|at the moment|cluster)\b", re.IGNORECASE)
# What the values must look like, where the question's form says so.
SHAPES = {"number": r"\d+|one on each node", "amount": r"[\d.]+ ?[a-z]{0,3}", "switch": "true|false"}
# A folder may have one of these names, but "the cluster's version" is not that of the images in it.
NO_APPS = meanings("cluster kubernetes platform infra infrastructure app base node environment helm terraform repo")
# An app called `grafana` may deploy only Grafana's operator, whose version and size are not Grafana's.
COMPANIONS = meanings("operator exporter backup")


def answers(reading: Reading, query: Query, result: Result) -> bool:
    app = meanings(reading.app or "")
    if reading.app and app <= NO_APPS:
        return False
    if isinstance(result, Values):
        return _values_answer(reading, query, result)
    if isinstance(result, Commits) and reading.field:
        # The newest change may be that of a sidecar.
        parts = [each.label.partition(" of ")[2] for each in result.commits[0].changes]
        return result.complete and any(meanings(each) <= app for each in parts)
    return result.complete


def _values_answer(reading: Reading, query: Query, result: Values) -> bool:
    values, shape = result.values, SHAPES.get(reading.asks)
    companions = COMPANIONS - meanings(f"{reading.app} {reading.field}")
    # A chart's version is known even if the chart cannot be fetched.
    is_chart = isinstance(query, Get) and query.field == "chart version" and len(result.unread) <= len(values)
    return (
        (result.complete or is_chart)
        and all(not shape or re.fullmatch(shape, str(each.value), re.IGNORECASE) for each in values)
        and (all(each.path for each in values) or not (reading.asks == "line" or result.assumed))
        and not any("${" in str(each.value) for each in values)
        and (is_chart or not all(meanings(f"{each.resource} {each.label}") & companions for each in values))
    )


def sees_all(question: str, reading: Reading, results: Sequence[Result], workspace: Workspace) -> bool:
    """A query reads the default branch. A question may mean a pull request, a linked repository or a cluster."""
    values = [value for each in results if isinstance(each, Values) for value in each.values]
    if workspace.live.clusters and ASKS_LIVE.search(question) and not any(each.live_cluster for each in values):
        return False
    if reading.asks == "uses" and workspace.linked:
        return False
    if not workspace.pull:
        return True
    changed = changed_paths(merge_base(workspace.main, workspace.pull), workspace.pull)
    targets = targets_named(workspace.catalog, reading.app, None) if values and reading.app else []
    inputs = {path for each in targets for path in workspace.catalog.inputs(each) | each.defined_by}
    return bool(targets) and inputs.isdisjoint(changed)
