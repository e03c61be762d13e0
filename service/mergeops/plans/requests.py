"""The fixed commands, which need no model, as actions."""

from dataclasses import replace

from pydantic import ValidationError

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import find_target, find_targets
from mergeops.apps.comparison import Comparison
from mergeops.apps.past import Past
from mergeops.apps.targets import Target
from mergeops.contracts.action import Action
from mergeops.contracts.deployer import NamedTarget, deployer_of
from mergeops.contracts.scope import Scope
from mergeops.core.change_commands import ChangeCommand
from mergeops.core.errors import InputError
from mergeops.plans.edits import Promote, Revert, Scale, SetImage, SetValue
from mergeops.plans.ops import parse_action
from mergeops.plans.plan import PLAN_PATH
from mergeops.repo import history

MAX_COMMITS_SEARCHED = 10


def action_for(command: ChangeCommand, catalog: Catalog, scope: Scope) -> Action:
    command = _in_preferred_cluster(command, catalog, scope)
    words = command.words
    try:
        match command.verb:
            case "scale":
                return Scale.model_validate(words)
            case "image":
                return SetImage.model_validate(words)
            case "set":
                return SetValue.model_validate(words)
            case "promote":
                return Promote.model_validate(words)
            case "revert":
                return _revert_commit(words, catalog)
        return _on_target(command, find_target(catalog, words["app"], words.get("environment")), catalog, scope)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None


def _in_preferred_cluster(command: ChangeCommand, catalog: Catalog, scope: Scope) -> ChangeCommand:
    """The cluster that the thread switched to settles which of several targets is meant."""
    if not scope.preferred or command.verb == "promote" or "app" not in command.words:
        return command
    app = command.words["app"].partition("/")[0]
    targets = find_targets(catalog, app, command.words.get("environment"))
    there = [each for each in targets if scope.named_cluster(each, catalog.config) == scope.preferred]
    if len(targets) == 1 or len(there) != 1:
        return command
    place = "/".join(filter(None, (there[0].cluster, there[0].environment)))
    return replace(command, words=command.words | {"environment": place})


def _on_target(command: ChangeCommand, target: Target, catalog: Catalog, scope: Scope) -> Action:
    name, environment = command.words["app"], command.words.get("environment")
    place = scope.place(target, catalog.config)
    if command.verb == "restart":
        if not place.can_read_workloads:
            raise InputError(f"{target.label} runs in the cluster {target.cluster}, which is not known here.")
        return parse_action(
            {"op": "kubernetes.restart", "name": name, "environment": environment, "cluster": place.cluster}
        )
    deployer, named = deployer_of(target), NamedTarget(target, place, name, environment)
    if command.verb == "sync":
        if not (action := deployer.sync(named)):
            raise InputError(f"{target.label} is delivered by {deployer.title}, so there is nothing to sync.")
        return action
    return deployer.roll_back(named) or _revert_last_change(target, catalog)


def _revert_commit(words: dict[str, str], catalog: Catalog) -> Revert:
    """With an app named, only what the commit did to that app's files."""
    landed = catalog.tree.snapshot.at(words["commit"].lower())
    commit = history.describe(landed, [landed.commit])[landed.commit]
    if not commit.parent:
        raise InputError(f"{commit.sha[:7]} is the first commit, so there is nothing to go back to.")
    if "app" in words:
        target = find_target(catalog, words["app"], words.get("environment"))
        change = Past(catalog, target).change(commit)
        paths, what = change.paths if change else [], target.label
    else:
        changed = history.changed_paths(landed.at(commit.parent), landed)
        paths, what = [path for path in changed if not PLAN_PATH.fullmatch(path)], "the repository"
    if not paths:
        raise InputError(f"{commit.sha[:7]} changed no file of {what}.")
    return Revert(commit=commit.sha, paths=paths)


def _revert_last_change(target: Target, catalog: Catalog) -> Revert:
    """A controller would undo any rollback but one in git."""
    tree = catalog.tree
    for commit in history.touching(
        tree.snapshot, sorted(catalog.inputs(target) | target.defined_by), limit=MAX_COMMITS_SEARCHED
    ):
        sides = [catalog.at(tree.at(tree.snapshot.at(each))) for each in (commit.parent or commit.sha, commit.sha)]
        changed = next((each for each in Comparison(*sides).targets if each.target.key == target.key), None)
        if changed and changed.before and changed.changes:
            return Revert(commit=commit.sha, paths=changed.paths)
    raise InputError(f"None of the last commits changed {target.label}, so there is nothing to roll back to.")
