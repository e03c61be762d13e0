"""Runs one step so that it takes effect once, whatever became of earlier attempts and wherever they ran."""

import hashlib
from contextlib import suppress
from functools import partial

from mergeops.apply.clusters import Clusters
from mergeops.contracts.action import LiveAction
from mergeops.contracts.run import Run
from mergeops.core.errors import MergeopsError
from mergeops.plans.plugin_call import PluginCall
from mergeops.store.effects import Effects


def attempt(action: LiveAction, key: str, clusters: Clusters, run: Run, effects: Effects) -> str:
    redactor = run.catalog.tree.snapshot.redactor
    if isinstance(action, PluginCall):
        return effects.at_most_once(
            key, run.plan_id, partial(action.find, None, run), partial(action.apply, None, run), redactor
        )
    reader, writer = clusters.reader(action.cluster), clusters.writer_for(action)
    shared, is_retry = _shared_marker(action, key), effects.owner(key) is not None

    def find(recorded: str) -> str | None:
        # A step that an earlier release began bears the recorded marker.
        return (shared and action.find(reader, run, shared)) or action.find(reader, run, recorded)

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


def was_done_elsewhere(action: LiveAction, key: str, clusters: Clusters, run: Run) -> bool:
    with suppress(MergeopsError):
        if shared := _shared_marker(action, key):
            return bool(action.find(clusters.bound_reader(action.cluster), run, shared))
    return False


def _shared_marker(action: LiveAction, key: str) -> str | None:
    """The server and each person's `mergeops apply` share no database, so all derive it from the merged commit."""
    return hashlib.sha256(key.encode()).hexdigest()[:24] if action.is_known_by_marker else None
