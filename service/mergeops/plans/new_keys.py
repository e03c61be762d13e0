"""Catches a `set` of a key that nothing reads, which is most often a misspelt one."""

import difflib
import posixpath
from collections.abc import Iterator

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison
from mergeops.apps.edit.paths import existing_path
from mergeops.apps.edit.text.data_file import DataFile
from mergeops.apps.fields import spell, steps_to
from mergeops.apps.targets import HelmSource
from mergeops.core.errors import InputError
from mergeops.core.resources import leaves
from mergeops.plans.edits.set_value import SetValue
from mergeops.review.coverage.accounting import account_for
from mergeops.review.coverage.targets import gaps_in

MAX_SUGGESTIONS = 5


def judge_new_key(action: SetValue, comparison: Comparison) -> str | None:
    """`comparison` shows what this action alone does. Gives a warning if the key's effect cannot be told.

    Raises InputError if every consumer of the file was rendered, and none changed.
    """
    path = existing_path(comparison.base.tree, action.path)
    if any(each.changes or each.now.error for each in comparison.targets):
        return None
    account = account_for(comparison, (gap for each in comparison.targets for gap in gaps_in(each)))
    nearest = _nearest(action.key, sorted(set(_known_keys(comparison.base, path))))
    hint = f" The nearest existing keys are {', '.join(nearest)}." if nearest else ""
    if path in account.reviewed:
        raise InputError(f"{action.key} is a new key in {path}, and setting it changes nothing that is deployed.{hint}")
    return f"{action.key} is a new key in {path}, and its effect is unknown.{hint}"


def _known_keys(catalog: Catalog, path: str) -> Iterator[str]:
    """Those of the file, and of the other values that its releases take."""
    files = {path}
    readers = (each for each in catalog.targets if path in catalog.inputs(each))
    for source in (source for each in readers for source in each.sources if isinstance(source, HelmSource)):
        defaults = [posixpath.join(source.chart, "values.yaml")] if isinstance(source.chart, str) else []
        files |= {each for each in (*defaults, *source.value_files) if each in catalog.tree.files}
    for each in files:
        for document in DataFile(each, catalog.tree.content(each)).documents:
            yield from (spell(steps_to(document, steps)) for steps, _ in leaves(document) if steps)


def _nearest(key: str, known: list[str]) -> list[str]:
    by_lower_case = {each.lower(): each for each in known}
    close = difflib.get_close_matches(key.lower(), by_lower_case, n=MAX_SUGGESTIONS, cutoff=0.4)
    return [by_lower_case[each] for each in close]
