"""Turns actions into a plan, and a commit that holds its edits and its file."""

import difflib
import json
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison
from mergeops.apps.edit.paths import existing_path
from mergeops.apps.edit.text.data_file import DataFile
from mergeops.apps.fields import spell, steps_to
from mergeops.apps.targets import HelmSource
from mergeops.apps.tree import Tree
from mergeops.contracts.action import Action, GitAction, LiveAction
from mergeops.contracts.scope import Scope
from mergeops.core.commits import PLAN_BRANCHES
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import leaves
from mergeops.core.text import REDACTED
from mergeops.kube.cluster import OutOfScopeError
from mergeops.plans.denials import not_bound_to
from mergeops.plans.derive import derive
from mergeops.plans.edits import AppendValue, KeyEdit, SetValue
from mergeops.plans.plan import Intent, Plan, plan_file
from mergeops.plans.plugin_call import PluginCall
from mergeops.repo.commits import commit_files
from mergeops.repo.snapshot import Snapshot, decode
from mergeops.review.coverage.accounting import account_for
from mergeops.review.coverage.targets import gaps_in
from mergeops.secrets.in_data import as_text, placed_values
from mergeops.secrets.in_value import secret_sign
from mergeops.secrets.redactor import Redactor

MAX_SLUG_CHARS = 48

MAX_SUGGESTIONS = 5


class NothingToChangeError(InputError):
    pass


class FileEdits(NamedTuple):
    files: dict[str, bytes | None]
    warnings: list[str]
    new_keys: list[KeyEdit]
    """The actions that set a key which their file did not have."""


@dataclass(frozen=True)
class DraftPlan:
    plan: Plan
    catalog: Catalog
    """With the edits made."""
    commit: Snapshot | None
    """None for a denied plan."""
    commit_with: Callable[[Plan], Snapshot]
    """Commits the edits with a plan's file."""

    @property
    def branch(self) -> str:
        return branch_of(self.plan.id)

    def citing(self, evidence: Sequence[str]) -> "DraftPlan":
        plan = self.plan.model_copy(update={"evidence": [*self.plan.evidence, *evidence]})
        return replace(self, plan=plan, commit=self.commit and self.commit_with(plan)) if evidence else self


def branch_of(plan_id: str) -> str:
    return PLAN_BRANCHES + plan_id


def name_plan(actions: Sequence[Action], suffix: str) -> str:
    words = re.sub(r"[^a-z0-9]+", "-", actions[0].describe().lower())
    return f"{words[:MAX_SLUG_CHARS].strip('-') or 'plan'}-{suffix}"


def build_plan(
    plan_id: str,
    request: str,
    actions: Sequence[Action],
    catalog: Catalog,
    scope: Scope,
    now: datetime,
    lifetime: timedelta,
) -> DraftPlan:
    base = catalog.tree.snapshot
    refuse_secrets(actions, base.redactor)
    actions = [_completed(each, catalog, scope) for each in actions]
    files, warnings, new_keys = _edits(actions, catalog)
    if not files and not any(isinstance(each, LiveAction) for each in actions):
        raise NothingToChangeError("Nothing would change: it is already as you ask.")
    edited = catalog.at(catalog.tree.at(commit_files(base, files, "Edits", now))) if files else catalog
    for action in new_keys:
        others = _edits([each for each in actions if each is not action], catalog).files
        without = catalog.at(catalog.tree.at(commit_files(base, others, "Edits", now))) if others else catalog
        warnings += filter(None, [_judge_new_key(action, Comparison(without, edited))])
    prepared = [_prepared(each, edited, scope) for each in actions]
    intent = Intent(
        id=plan_id,
        request=base.redactor.text(request),
        actions=[action for action, _ in prepared],
        expires_at=(now + lifetime).replace(microsecond=0),
    )
    plan = derive(
        intent, Comparison(catalog, edited), scope, now.date(), [each for _, each in prepared if each], is_new=True
    )
    plan.warnings = base.redactor.json([*warnings, *plan.warnings])

    def commit_with(plan: Plan) -> Snapshot:
        # A subject could otherwise close an issue or ping a team when it lands.
        subject = re.sub(r"[#@]", "", plan.summary)
        return commit_files(base, {**files, plan.path: plan_file(plan)}, f"{subject}\n\nPlan: {plan.id}\n", now)

    return DraftPlan(plan, edited, None if plan.risk.denied else commit_with(plan), commit_with)


def refuse_secrets(actions: Sequence[Action], redactor: Redactor) -> None:
    for action in actions:
        fields = action.model_dump(mode="json")
        # `redactor.json` judges a `value` by the `key` beside it.
        if REDACTED in json.dumps(fields) or redactor.json(fields) != fields:
            hidden = (place.key for _, place, value in placed_values(fields) if secret_sign(place, as_text(value)))
            raise _holds_secret(action.op, redactor.text(next(hidden, "")))


def _lands_as_secret(action: SetValue | AppendValue, before: Tree, files: Mapping[str, bytes | None]) -> bool:
    """Its key may be harmless while its place is not, as in a Secret's data or an env pair."""
    value, redactor = action.value.strip("\"'"), before.snapshot.redactor
    for path, content in files.items():
        old, new = set(decode(before.content(path)).split("\n")), decode(content or b"")
        redacted = redactor.file(path, new, before.snapshot.flows)
        shown = set(redacted.split("\n"))
        written = [line for line in new.split("\n") if line not in old and line not in shown]
        # A line may also be redacted for another value that it holds.
        if written and redacted.count(value) < max(new.count(value), 1):
            return True
    return False


def _holds_secret(op: str, key: str = "") -> InputError:
    which = f": {key} is a secret" if key else ""
    return InputError(
        f"A plan never holds a secret's value, and this {op} seems to{which}. "
        "Refer to an existing Secret, or set only the key that should change."
    )


def _edits(actions: Sequence[Action], catalog: Catalog) -> FileEdits:
    """Each action sees the edits of those before it."""
    new_keys: list[KeyEdit] = []
    files: dict[str, bytes | None] = {}
    warnings: list[str] = []
    for action in (each for each in actions if isinstance(each, GitAction)):
        so_far = catalog.at(catalog.tree.edited(files)) if files else catalog
        edited = action.edit(so_far)
        if isinstance(action, SetValue | AppendValue) and _lands_as_secret(action, so_far.tree, edited.files):
            raise _holds_secret(action.op)
        files |= edited.files
        warnings += edited.warnings
        if isinstance(action, KeyEdit) and edited.adds_key:
            new_keys.append(action)
    result = catalog.tree.edited(files)
    changed = {path: each for path, each in files.items() if result.files.get(path) != catalog.tree.files.get(path)}
    return FileEdits(changed, warnings, new_keys)


def _completed(action: Action, catalog: Catalog, scope: Scope) -> Action:
    if not (isinstance(action, LiveAction) and isinstance(action, GitAction)):
        return action
    try:
        return action.completed(catalog, scope.reader_for(action.cluster or scope.only_cluster or scope.preferred))
    except OutOfScopeError:
        return action  # Preparing it meets the same, and denies the plan.


def _prepared(action: Action, catalog: Catalog, scope: Scope) -> tuple[Action, str | None]:
    """With its denial, if it could be prepared only by reading outside the binding."""
    if not isinstance(action, LiveAction):
        return action, None
    if isinstance(action, PluginCall):
        return action.model_copy(update={"commit": scope.plugins.get(action.plugin)}).prepared(catalog, None), None
    cluster = action.cluster or scope.only_cluster or scope.preferred
    if not cluster and scope.clusters:
        raise ChoiceNeededError(f'In which cluster is "{action.describe()}" meant?', sorted(scope.clusters))
    placed = action.unpinned().model_copy(update={"cluster": cluster})
    placed = placed.confined(scope.binding.namespaces) if scope.binding else placed
    if cluster and not scope.is_local and not scope.holds(cluster):
        return placed, not_bound_to(cluster)
    try:
        return placed.prepared(catalog, scope.reader_of(placed)), None
    except OutOfScopeError as error:
        return placed, str(error)


def _judge_new_key(action: KeyEdit, comparison: Comparison) -> str | None:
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
