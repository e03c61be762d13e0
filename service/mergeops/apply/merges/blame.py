"""Says whether a merge caused a failure. A revert is offered only if it did, so that needs evidence too."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from mergeops.apply.clusters import Clusters
from mergeops.apply.merges.watch import MergeWatch, TargetWatch
from mergeops.apply.observing import fault_key
from mergeops.contracts.check import Check, DeliveryCheck, ObjectCheck
from mergeops.contracts.run import Run
from mergeops.core.errors import MergeopsError
from mergeops.investigate.result import Investigation

ALREADY_BROKEN = "It was already broken before this change, so a revert would not mend it."
CAUSED = "This change caused it."


class Blame(NamedTuple):
    cause: Literal["this", "before", "later", "other", "unknown"]
    sentence: str
    investigation: Investigation | None


def blame(
    merge: MergeWatch,
    watch: TargetWatch,
    failing: Sequence[Check],
    found: Investigation | None,
    later: Sequence[str],
    clusters: Clusters,
    run: Run,
) -> Blame:
    """`later` are the commits that have touched the target since the merge."""
    worked = [_worked_before(each, merge, watch, clusters, run) for each in failing]
    culprit = found.culprit if found else None
    is_ours = bool(culprit and culprit.commit in merge.commits)
    if worked and all(each is False for each in worked):
        # The investigation sees only the new pods' failure, and so may take this change for its cause.
        return Blame(
            "before", ALREADY_BROKEN, found.model_copy(update={"culprit": None}) if found and is_ours else found
        )
    if culprit and culprit.link == "caused_by":
        other = f"#{culprit.pull_request}" if culprit.pull_request else culprit.commit[:7]
        if culprit.commit in later:
            return Blame("later", f"It arrived, but the later change {other} has broken the app.", found)
        return Blame("this", CAUSED, found) if is_ours else Blame("other", f"Another change caused it: {other}.", found)
    is_alone = not later and not watch.follows_undelivered
    if is_alone and any(worked) and (is_ours or not culprit):
        return Blame("this", "It began with this change.", found)
    return Blame("unknown", "Nothing shows that this change caused it.", found)


def _worked_before(check: Check, merge: MergeWatch, watch: TargetWatch, clusters: Clusters, run: Run) -> bool | None:
    """By the freshest evidence that there is. What the change itself brought had no fault before."""
    key, baseline = fault_key(check), watch.baseline
    if isinstance(check, DeliveryCheck):
        return True
    if key in watch.worked_before:
        return watch.worked_before[key]
    if isinstance(check, ObjectCheck):
        with suppress(MergeopsError):
            if (worked := check.worked_at(merge.merged_at, clusters.context_for(check, run))) is not None:
                return worked
        sides = [each for each in baseline.touched if (each.ref.kind, each.ref.name) == (check.kind, check.object)]
        if sides and not any(each.before for each in sides):
            return True
    return True if key in baseline.sound else False if key in (baseline.faults or {}) else None
