"""What the repository says about a root cause: the change behind it, and a fix that a fixed command can plan.

An edit is offered only once its rendering has lost the fault.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import find_target
from mergeops.apps.display import is_secret_field
from mergeops.apps.fields import spell, value_at
from mergeops.apps.live_values import is_live_as
from mergeops.apps.origin import find_origin
from mergeops.apps.render.rendered import SHAPE_ERRORS, shape_problem
from mergeops.apps.source_lines import as_written
from mergeops.apps.target_history import TargetHistory
from mergeops.apps.targets import NO_ENVIRONMENT, Target
from mergeops.contracts.action import Action, GitAction
from mergeops.contracts.deployer import NamedTarget, deployer_of
from mergeops.contracts.scope import Placement
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import Resource
from mergeops.integrations.argocd.client import DRIFT
from mergeops.investigate.cause import CheckedCause, Suspect
from mergeops.investigate.culprit import Timing, Traced, git_agrees, trace, written
from mergeops.investigate.locate import targets_around
from mergeops.investigate.result import Culprit, Subject
from mergeops.kube.live import Live
from mergeops.plans.commands import parse_change
from mergeops.plans.edits import Revert, SetValue
from mergeops.repo.history import Commit
from mergeops.secrets.redactor import Redactor


@dataclass(frozen=True)
class Fix:
    action: Action
    request: str


@dataclass(frozen=True)
class Explained:
    culprit: Culprit | None = None
    fix: Fix | None = None
    commits: Sequence[Commit] = ()


def explain(
    live: Live,
    catalog: Catalog,
    subject: Subject,
    past: TargetHistory | None,
    causes: Sequence[CheckedCause],
    timing: Timing,
    redactor: Redactor,
) -> Explained:
    """The first cause is the root cause. An odd manifest in some old commit must not cost the whole briefing."""
    try:
        past = past or _past_of_owner(live, catalog, subject, causes[0].suspects)
        return _explained(past, causes, timing, redactor) if past else Explained()
    except SHAPE_ERRORS as error:
        raise MergeopsError(f"In the repository, {shape_problem(error)}.") from error


def _explained(past: TargetHistory, causes: Sequence[CheckedCause], timing: Timing, redactor: Redactor) -> Explained:
    catalog, suspects = past.catalog, causes[0].suspects
    traced = trace(past, suspects, timing, redactor)
    fix = fix_in_git(catalog, past.target, suspects, traced)
    resources = catalog.rendered(past.target).resources
    has_drifted = any(each.finding.rule == DRIFT and not each.doubt for each in causes)
    is_not_in_git = any(written(each, resources) and not git_agrees(each, resources) for each in suspects)
    if not fix and has_drifted and (is_not_in_git or causes[0].finding.rule == DRIFT):
        fix = fix_by_sync(catalog, past.target)
    return Explained(traced.culprit if traced else None, fix, past.commits)


def _past_of_owner(live: Live, catalog: Catalog, subject: Subject, suspects: Sequence[Suspect]) -> TargetHistory | None:
    """In a whole namespace, only the fault tells which app matters."""
    for target in targets_around(live, catalog, subject, suspects[0].name) if suspects else ():
        there = [each for each in catalog.rendered(target).resources if each.namespace == subject.namespace]
        if any(written(each, there) for each in suspects):
            return TargetHistory(catalog, target)
    return None


def fix_in_git(catalog: Catalog, target: Target, suspects: Sequence[Suspect], traced: Traced | None) -> Fix | None:
    """Going back to what worked is safer than a new value, so it comes first."""
    resources = catalog.rendered(target).resources
    if traced and (fix := _revert(catalog, target, traced)):
        return fix
    settable = [(each, each.better) for each in suspects]
    if traced and traced.suspect and traced.resource and traced.culprit.link == "caused_by":
        before = traced.resource.before
        settable.insert(0, (traced.suspect, before and value_at(before.body, traced.suspect.steps)))
    for suspect, value in settable:
        if git_agrees(suspect, resources) and (resource := written(suspect, resources)):
            for fix in _settings(catalog, target, resource, suspect, value):
                return fix
    return None


def fix_by_sync(catalog: Catalog, target: Target) -> Fix | None:
    if not (named := _named(catalog, target)):
        return None
    name, _, environment = named.partition(" in ")
    action = deployer_of(target).sync(NamedTarget(target, Placement(None, None), name, environment or None))
    return Fix(action, f"sync {named}") if action else None


def _revert(catalog: Catalog, target: Target, traced: Traced) -> Fix | None:
    culprit, suspect, resource = traced.culprit, traced.suspect, traced.resource
    # To revert the commit that added a workload would delete it.
    if culprit.link != "caused_by" or not suspect or not resource or not resource.before:
        return None
    revert = Revert(commit=culprit.commit, paths=traced.change.paths)
    after = _rendered_after(revert, catalog, target)
    if after is None or git_agrees(suspect, after) or not (named := _named(catalog, target)):
        return None
    return Fix(revert, f"revert {culprit.commit[:10]} for {named}")


def _settings(catalog: Catalog, target: Target, resource: Resource, suspect: Suspect, value: object) -> Iterator[Fix]:
    steps = suspect.steps
    if not isinstance(value, str | int) or suspect.value is None or is_secret_field(resource, steps, value):
        return
    text, part = as_written(value), None
    if steps[-1:] == ("image",) and text.rpartition(":")[0] == str(suspect.value).rpartition(":")[0]:
        part = str(suspect.value).rpartition(":")[2]
    if not (origin := find_origin(catalog, target, resource, steps, part)) or not origin.is_proven:
        return
    row = origin.row
    text = text.rpartition(":")[2] if part and row.value == part else text
    for key in dict.fromkeys((spell(steps), spell(tuple(row.keys)))):
        request = f"set {key}={text} in {row.path}"
        command = parse_change(request)
        if not command or command.verb != "set" or catalog.tree.snapshot.redactor.text(request) != request:
            continue
        action = SetValue.model_validate(command.words)
        after = written(suspect, _rendered_after(action, catalog, target) or ())
        if after and is_live_as(value_at(after.body, steps), value, steps):
            yield Fix(action, request)


def _rendered_after(action: GitAction, catalog: Catalog, target: Target) -> list[Resource] | None:
    """None if it cannot be done, changes nothing, or breaks the rendering."""
    with suppress(InputError):
        if edits := action.edit(catalog).files:
            # A file that comes back changes what the target is made of, so it is looked up afresh.
            edited = catalog.at(catalog.tree.edited(edits))
            renderings = (edited.rendered(each) for each in edited.targets if each.key == target.key)
            return next((each.resources for each in renderings if not each.error), None)
    return None


def _named(catalog: Catalog, target: Target) -> str | None:
    """Words for the target that a command reads back as this one alone."""
    places = [target.environment, f"{target.cluster}/{target.environment}"]
    names = [target.app, *([target.controller.name] if target.controller else [])]
    for name in names:
        for place in [None, *places] if target.environment == NO_ENVIRONMENT else places:
            words = f"{name} in {place}" if place else name
            with suppress(InputError):
                if parse_change(f"sync {words}") and find_target(catalog, name, place) == target:
                    return words
    return None
