"""Runs a query."""

from mergeops.answers.behind import compare_versions
from mergeops.answers.compare import compare_app
from mergeops.answers.get import get
from mergeops.answers.history.commits import value_history
from mergeops.answers.queries import Compare, Get, History, Query, Uses
from mergeops.answers.results import Commits, Differences, Result, Usages, Values
from mergeops.answers.uses import uses
from mergeops.apps.catalog.catalog import Catalog
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.kube.live import Live

MAX_WORD_CHARS = 300
RESULT_TYPES: dict[type, type[Result]] = {Get: Values, Compare: Differences, History: Commits, Uses: Usages}


def run_query(query: Query, catalog: Catalog, live: Live | None = None) -> Result:
    """Return `Values`, `Differences`, `Commits` or `Usages`, in the order of the queries.

    A question that has no answer does not raise: the result's `status` says so. Pass `live` only if what is read from
    its clusters may be shown to whoever asks.
    """
    try:
        return _answered(query, catalog, live)
    except InputError as error:
        redactor = catalog.tree.snapshot.redactor
        question, choices = (
            (error.question, error.choices) if isinstance(error, ChoiceNeededError) else (str(error), [])
        )
        commit = catalog.tree.snapshot.commit
        return RESULT_TYPES[type(query)](
            commit=commit, status="ambiguous", summary=redactor.text(question), choices=choices
        )


def _answered(query: Query, catalog: Catalog, live: Live | None) -> Result:
    if any(len(each or "") > MAX_WORD_CHARS for each in vars(query).values()):
        raise InputError(f"A name or a field can have at most {MAX_WORD_CHARS} characters.")
    match query:
        case Get():
            return get(query, catalog, live)
        case Compare(name):
            return compare_app(query, name, catalog) if name else compare_versions(query, catalog)
        case History():
            return value_history(query, catalog)
        case Uses():
            return uses(query, catalog)
