"""The fixed commands that ask for a change, such as `scale web to 3 in staging`. They need no model.

Each is one entry in `CHANGE_COMMANDS`, which holds its usage, its grammar and the function that makes its action.
`mergeops plan`, `/mergeops` comments and the help all read that table.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from pydantic import ValidationError

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import find_target, find_targets
from mergeops.apps.comparison import Comparison
from mergeops.apps.edit.paths import real_path
from mergeops.apps.target_history import TargetHistory
from mergeops.apps.targets import Target
from mergeops.contracts.action import Action
from mergeops.contracts.deployer import NamedTarget, deployer_of
from mergeops.contracts.scope import Scope
from mergeops.core.errors import InputError, UnknownAppError
from mergeops.plans.edits import Promote, Revert, Scale, SetImage, SetValue
from mergeops.plans.ops import parse_action
from mergeops.plans.plan import PLAN_PATH
from mergeops.repo import history

MAX_COMMAND_CHARS = 2000
MAX_COMMITS_SEARCHED = 10
CURLY_QUOTES = str.maketrans("\u201c\u201d\u2018\u2019", "\"\"''")
_APP = r"(?P<app>\w[\w./-]*)"
_IN = r"(?: (?:in|on) (?P<environment>\w[\w./-]*))?"
_OBJECT_OF = r"(?:(?P<object>\w+/\S+) of )?"

Words = dict[str, str]
"""What the named groups of a grammar matched. A group that matched nothing is left out."""


@dataclass(frozen=True)
class ChangeCommand:
    """One kind of change that a person can ask for in fixed words."""

    usage: str
    grammar: str
    """A regular expression for the whole command. A space stands for any white space, and case is ignored."""
    make_action: Callable[[Words, Catalog, Scope], Action]

    def match(self, request: str) -> Words | None:
        """Only the first line counts, so a reason or a signature may follow. A question is never a command."""
        line = request.strip().partition("\n")[0].strip().translate(CURLY_QUOTES)
        if len(line) > MAX_COMMAND_CHARS or line.endswith("?"):
            return None
        bare = re.sub(r"^please\s+|(,?\s+please)?[.!]?$", "", re.sub(r"`([^`]*)`", r"\1", line), flags=re.IGNORECASE)
        return words_of(re.fullmatch(self.grammar.replace(" ", r"\s+"), bare, re.IGNORECASE))


@dataclass(frozen=True)
class ChangeRequest:
    """A change command as somebody wrote it. `verb` is its key in `CHANGE_COMMANDS`."""

    verb: str
    words: Words


def _restart(words: Words, catalog: Catalog, scope: Scope) -> Action:
    target, place = (named := _named_target(words, catalog, scope)).target, named.place
    if not place.can_read_workloads:
        raise InputError(f"{target.label} runs in the cluster {target.cluster}, which is not known here.")
    where = {"environment": words.get("environment"), "cluster": place.cluster}
    return parse_action({"op": "kubernetes.restart", "name": words["app"], **where})


def _sync(words: Words, catalog: Catalog, scope: Scope) -> Action:
    named = _named_target(words, catalog, scope)
    deployer = deployer_of(named.target)
    if not (action := deployer.sync(named)):
        raise InputError(f"{named.target.label} is delivered by {deployer.title}, so there is nothing to sync.")
    return action


def _rollback(words: Words, catalog: Catalog, scope: Scope) -> Action:
    named = _named_target(words, catalog, scope)
    return deployer_of(named.target).roll_back(named) or _revert_last_change(named.target, catalog)


def _restore(words: Words, catalog: Catalog, scope: Scope) -> Action:
    from mergeops.plans.mending import restoring

    return restoring(_named_target(words, catalog, scope), words.get("object"), catalog, scope)


def _adopt(words: Words, catalog: Catalog, scope: Scope) -> Action:
    from mergeops.plans.mending import adopting

    return adopting(_named_target(words, catalog, scope), words.get("object"), catalog, scope)


def _revert(words: Words, catalog: Catalog, _scope: Scope) -> Revert:
    """With an app named, only what the commit did to that app's files. `BASE..COMMIT` stands for all between them."""
    landed = catalog.tree.snapshot.at(words["commit"].lower())
    commit = history.describe(landed, [landed.commit])[landed.commit]
    since = landed.at(words["since"].lower()).commit if "since" in words else None
    commit = replace(commit, parent=since or commit.parent)
    if not commit.parent:
        raise InputError(f"{commit.sha[:7]} is the first commit, so there is nothing to go back to.")
    if "app" in words:
        target = find_target(catalog, words["app"], words.get("environment"))
        change = TargetHistory(catalog, target).change(commit)
        paths, what = change.paths if change else [], target.label
    else:
        changed = history.changed_paths(landed.at(commit.parent), landed)
        paths, what = [path for path in changed if not PLAN_PATH.fullmatch(path)], "the repository"
    if not paths:
        raise InputError(f"{commit.sha[:7]} changed no file of {what}.")
    return Revert(commit=commit.sha, since=since, paths=paths)


CHANGE_COMMANDS = {
    "scale": ChangeCommand(
        "scale NAME to N [in ENV]",
        rf"scale(?: up| down)? {_APP}(?: up| down)? to (?P<replicas>-?\d+)(?: replicas?| pods?)?{_IN}",
        lambda words, *_: Scale.model_validate(words),
    ),
    "image": ChangeCommand(
        "set image NAME to TAG_OR_REF [in ENV]",
        rf"set image (?:(?:of|for) )?{_APP} to (?P<image>\S+){_IN}",
        lambda words, *_: SetImage.model_validate(words),
    ),
    "set": ChangeCommand(
        "set KEY=VALUE in FILE",
        r"set (?P<key>(?:[^\s=\[]|\[[^\]]*\])+)\s*=\s*(?P<value>.*\S) in (?P<path>.+)",
        lambda words, *_: SetValue.model_validate(words),
    ),
    "promote": ChangeCommand(
        "promote NAME from ENV to ENV",
        rf"promote {_APP} from (?P<source>\w[\w./-]*) to (?P<destination>\w[\w./-]*)",
        lambda words, *_: Promote.model_validate(words),
    ),
    "restart": ChangeCommand("restart NAME [in ENV]", rf"restart {_APP}{_IN}", _restart),
    "sync": ChangeCommand("sync APP", rf"sync {_APP}{_IN}", _sync),
    "rollback": ChangeCommand("rollback NAME [in ENV]", rf"(?:rollback|roll back) {_APP}{_IN}", _rollback),
    "revert": ChangeCommand(
        "revert COMMIT [for NAME [in ENV]]",
        rf"revert (?:commit )?(?:(?P<since>[0-9a-f]{{7,40}})\.\.)?(?P<commit>[0-9a-f]{{7,40}})(?: for {_APP}{_IN})?",
        _revert,
    ),
    "restore": ChangeCommand("restore [KIND/NAME of] APP [in ENV]", rf"restore {_OBJECT_OF}{_APP}{_IN}", _restore),
    "adopt": ChangeCommand("adopt [KIND/NAME of] APP [in ENV]", rf"adopt {_OBJECT_OF}{_APP}{_IN}", _adopt),
}
USAGE = [each.usage for each in CHANGE_COMMANDS.values()]


def words_of(found: re.Match[str] | None) -> Words | None:
    return {name: word for name, word in found.groupdict().items() if word} if found else None


def parse_change(request: str) -> ChangeRequest | None:
    for verb, command in CHANGE_COMMANDS.items():
        if (words := command.match(request)) is not None:
            return ChangeRequest(verb, words)
    return None


def resembles_change(request: str) -> bool:
    """Whether the text starts as a change command does, even if the rest fits no grammar."""
    return request.lower().startswith(tuple(f"{each.split()[0]} " for each in USAGE)) and "?" not in request


def names_nothing(request: ChangeRequest, catalog: Catalog) -> bool:
    """Whether its app or its file does not exist, so that the words were probably not meant as this command."""
    words = request.words
    try:
        if "app" in words:
            find_targets(catalog, words["app"].partition("/")[0], words.get("environment"), with_terraform=True)
        return "path" in words and real_path(catalog.tree, words["path"]) not in catalog.tree.files
    except InputError as error:
        return isinstance(error, UnknownAppError) or words.get("path") in catalog.tree.folders


def action_for(request: ChangeRequest, catalog: Catalog, scope: Scope) -> Action:
    words = _in_preferred_cluster(request.words, catalog, scope)
    try:
        return CHANGE_COMMANDS[request.verb].make_action(words, catalog, scope)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None


def _in_preferred_cluster(words: Words, catalog: Catalog, scope: Scope) -> Words:
    """The cluster that the thread switched to settles which of several targets is meant, unless two are named."""
    if not scope.preferred or "app" not in words or "destination" in words:
        return words
    targets = find_targets(catalog, words["app"].partition("/")[0], words.get("environment"))
    there = [each for each in targets if scope.named_cluster(each, catalog.config) == scope.preferred]
    if len(targets) == 1 or len(there) != 1:
        return words
    return words | {"environment": "/".join(filter(None, (there[0].cluster, there[0].environment)))}


def _named_target(words: Words, catalog: Catalog, scope: Scope) -> NamedTarget:
    name, environment = words["app"], words.get("environment")
    target = find_target(catalog, name, environment)
    return NamedTarget(target, scope.place(target, catalog.config), name, environment)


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
