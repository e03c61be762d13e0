"""Dry-runs and then runs the live steps of a plan, each so that it takes effect once however often it is retried."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Literal

from mergeops.apply.clusters import Clusters
from mergeops.contracts.action import DeliveryAction, LiveAction, NotYetError, PiledUpError
from mergeops.contracts.results import CheckResult, Status
from mergeops.contracts.run import Run
from mergeops.core.errors import MergeopsError, TransientError, UnreachableError
from mergeops.kube.api import ClusterUnreachableError
from mergeops.kube.cluster import OutOfScopeError
from mergeops.plans.denials import never_deleted, outside_binding
from mergeops.plans.plugin_call import PluginCall

if TYPE_CHECKING:
    from mergeops.store.effects import Effects

MAX_DETAIL_CHARS = 1500

StepStatus = Status | Literal["skipped"]


def dry_run(actions: Sequence[LiveAction], clusters: Clusters, run: Run) -> list[CheckResult]:
    return [reported(action.describe(), *_tried(action, clusters, run), run) for action in actions]


def inapplicable(actions: Sequence[LiveAction], clusters: Clusters) -> list[str]:
    """A sentence for each step that the settings alone would keep from running after the merge."""
    ours = (each for each in actions if not isinstance(each, PluginCall) and not _is_left_to_others(each, clusters))
    return [
        f"{each.describe()}: its cluster has no {each.writer_name}." for each in ours if not clusters.can_apply(each)
    ]


def preflight(actions: Sequence[LiveAction], clusters: Clusters, run: Run, effects: "Effects") -> list[CheckResult]:
    """Only the objections: "pending" for a cluster that is out of reach, or else "refused".

    "refused" tells people that nothing ran, so a plan that an earlier attempt began has "failed" instead.
    """
    begun, objections = [], []
    for index, action in enumerate(actions):
        key = _key(run, index)
        # Once a step has begun, it has itself moved what it assumed.
        if effects.owner(key) is not None or was_done_elsewhere(action, key, clusters, run):
            begun.append(action.describe())
        elif objection := _objection(action, clusters, run):
            objections.append((action, *objection))
    results = []
    for action, outcome, detail in objections:
        if begun and outcome == "refused":
            outcome, detail = "failed", f"{detail} An earlier attempt had already begun: {'; '.join(begun)}."
        results.append(reported(action.describe(), outcome, detail, run))
    return results


def execute(actions: Sequence[LiveAction], clusters: Clusters, run: Run, effects: "Effects") -> list[CheckResult]:
    """One result for each action. Those after one that did not succeed are "skipped"."""
    results: list[CheckResult] = []
    for index, action in enumerate(actions):
        outcome: tuple[StepStatus, str]
        if any(each.status in ("refused", "failed", "pending") for each in results):
            outcome = "skipped", "Not run, because an earlier step did not succeed."
        elif _is_left_to_others(action, clusters):
            outcome = "skipped", f"Left to others, because its cluster has no {action.writer_name}."
        else:
            outcome = _executed(action, _key(run, index), clusters, run, effects)
        if outcome[0] == "refused" and any(each.status == "ok" for each in results):
            outcome = "failed", f"{outcome[1]} The steps before it have run."
        results.append(reported(action.describe(), *outcome, run))
    return results


def steps_left(actions: Sequence[LiveAction], clusters: Clusters, run: Run, effects: "Effects") -> list[LiveAction]:
    """Those that `execute` would still write with, and that may do more than their description says.

    Raises MergeopsError if it cannot be told how an earlier attempt ended.
    """

    def is_over(action: LiveAction, key: str) -> bool:
        if effects.is_done(key) or was_done_elsewhere(action, key, clusters, run):
            return True
        if not (marker := effects.marker(key)):
            return False
        return bool(action.find(clusters.reader(action.cluster), run, _shared_marker(action, key) or marker))

    in_clusters = ((index, each) for index, each in enumerate(actions) if not isinstance(each, PluginCall))
    ours = ((index, each) for index, each in in_clusters if not _is_left_to_others(each, clusters))
    return [each for index, each in ours if not each.is_told_by_touches and not is_over(each, _key(run, index))]


def has_begun(actions: Sequence[LiveAction], run: Run, effects: "Effects") -> bool:
    return any(effects.owner(_key(run, index)) is not None for index in range(len(actions)))


def _key(run: Run, index: int) -> str:
    return f"apply/{run.plan_id}/{run.commit}/{index}"


def _out_of_reach(action: LiveAction) -> type[UnreachableError]:
    return ClusterUnreachableError if action.needs_kubernetes else UnreachableError


def _is_left_to_others(action: LiveAction, clusters: Clusters) -> bool:
    return isinstance(action, DeliveryAction) and action.follows_merge and not clusters.can_write(action.cluster)


def _tried(action: LiveAction, clusters: Clusters, run: Run) -> tuple[StepStatus, str]:
    if isinstance(action, PluginCall):
        return _tried_plugin(action, run)
    if not clusters.is_in_reach(action):
        return "skipped", "The dry run was not done: no cluster is in reach."
    if not clusters.can_apply(action):
        return "skipped", f"The dry run was not done: its cluster has no {action.writer_name}."
    try:
        if denial := _denial(action, clusters, run):
            return "failed", denial
        # Alertmanager has no dry run, so all that can be tried is what will be asked after the merge.
        if not action.needs_kubernetes and (reason := action.moved(clusters.bound_reader(action.cluster), run)):
            return "failed", reason
        warnings = _dry_run(action, clusters, run)
    except _out_of_reach(action) as error:
        return "skipped", f"The dry run was not done. {error}"
    except MergeopsError as error:
        return "failed", str(error)
    return "ok", " ".join(["The server raised no objection.", *dict.fromkeys(warnings)])


def _dry_run(action: LiveAction, clusters: Clusters, run: Run) -> list[str]:
    warnings = action.dry_run(clusters.writer_for(action), run)
    untried = tuple(f"{label} was not tried" for label in action.required_dry_runs(run.catalog))
    if gap := next((each for each in warnings if each.startswith(untried)), None):
        raise MergeopsError(f"{gap} It may not be applied without a dry run.")
    return warnings


def _tried_plugin(action: PluginCall, run: Run) -> tuple[StepStatus, str]:
    try:
        return "ok", " ".join(action.dry_run(None, run))
    except MergeopsError as error:
        return "failed", str(error)


def _objection(action: LiveAction, clusters: Clusters, run: Run) -> tuple[StepStatus, str] | None:
    if isinstance(action, PluginCall):
        outcome, detail = _tried_plugin(action, run)
        return None if outcome == "ok" else ("refused", detail)
    if _is_left_to_others(action, clusters):
        return None
    try:
        reason = action.moved(clusters.bound_reader(action.cluster), run) or _denial(action, clusters, run)
        # A missing applier, or the wrong cluster, is better found before the first step than halfway.
        clusters.writer_for(action)
        if not reason and action.required_dry_runs(run.catalog):
            _dry_run(action, clusters, run)
    except _out_of_reach(action) as error:
        return "pending", str(error)
    except OutOfScopeError as error:
        return "refused", f"Policy denies it. {error}"
    except MergeopsError as error:
        return "refused", str(error)
    return ("refused", reason) if reason else None


def _denial(action: LiveAction, clusters: Clusters, run: Run) -> str | None:
    """Policy once more, on what only the cluster shows. Planning may have had no cluster, or no leave to read it."""
    try:
        touches = action.touches(run.catalog, clusters.writer_for(action).bound_to(clusters.binding).unmasked())
    except OutOfScopeError as error:
        return f"Policy denies it. {error}"
    reason = next(chain(never_deleted(touches), outside_binding(touches, clusters.binding)), None)
    return reason and f"Policy denies it. {reason}"


def _executed(action: LiveAction, key: str, clusters: Clusters, run: Run, effects: "Effects") -> tuple[StepStatus, str]:
    try:
        return "ok", attempt(action, key, clusters, run, effects)
    except TransientError:
        raise
    except (_out_of_reach(action), NotYetError) as error:
        return "pending", str(error)
    except PiledUpError as error:
        return "refused", str(error)
    except MergeopsError as error:
        return "failed", str(error)


def attempt(action: LiveAction, key: str, clusters: Clusters, run: Run, effects: "Effects") -> str:
    redactor = run.catalog.tree.snapshot.redactor
    if isinstance(action, PluginCall):
        return effects.at_most_once(
            key, run.plan_id, partial(action.find, None, run), partial(action.apply, None, run), redactor
        )
    reader, writer = clusters.reader(action.cluster), clusters.writer_for(action)
    shared, is_retry = _shared_marker(action, key), effects.owner(key) is not None

    def find(recorded: str) -> str | None:
        return action.find(reader, run, shared or recorded)

    def act(recorded: str) -> str:
        if shared and (result := action.find(reader, run, shared)):
            return result
        # Preflight leaves out a step that was begun, and that may have been long ago.
        must_look_again = is_retry and not action.takes_up_halfway
        if must_look_again and (reason := action.moved(clusters.bound_reader(action.cluster), run)):
            raise MergeopsError(f"{reason} An earlier attempt did not finish, and this one wrote nothing.")
        return action.apply(writer, run, shared or recorded)

    if action.at_most_once:
        return effects.at_most_once(key, run.plan_id, find, act, redactor)
    return effects.once(key, run.plan_id, find, act)


def any_done_elsewhere(actions: Sequence[LiveAction], clusters: Clusters, run: Run) -> bool:
    return any(was_done_elsewhere(action, _key(run, index), clusters, run) for index, action in enumerate(actions))


def was_done_elsewhere(action: LiveAction, key: str, clusters: Clusters, run: Run) -> bool:
    with suppress(MergeopsError):
        if shared := _shared_marker(action, key):
            return bool(action.find(clusters.bound_reader(action.cluster), run, shared))
    return False


def _shared_marker(action: LiveAction, key: str) -> str | None:
    """The server and each person's `mergeops apply` share no database, so all derive it from the merged commit."""
    return hashlib.sha256(key.encode()).hexdigest()[:24] if action.is_known_by_marker else None


def reported(name: str, status: StepStatus, detail: str, run: Run) -> CheckResult:
    shown = " ".join(run.catalog.tree.snapshot.redactor.text(detail).split())
    return CheckResult(
        name=name, status=status, detail=shown if len(shown) <= MAX_DETAIL_CHARS else f"{shown[:MAX_DETAIL_CHARS]}…"
    )
