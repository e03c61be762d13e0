"""Refuses a plan that would now change more in the cluster than it showed.

Less is always fine: a controller may have synced first, or an earlier attempt may have done part of the work.
"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from mergeops.apps.comparison import Comparison
from mergeops.apps.live.reading import key_of
from mergeops.contracts.action import LiveAction
from mergeops.contracts.run import Run
from mergeops.contracts.scope import Scope
from mergeops.core.errors import UnreachableError
from mergeops.core.severity import rank
from mergeops.core.wording import listed
from mergeops.plans.deliveries import Deliveries, without_released
from mergeops.plans.live.assessment import assess_forecasts
from mergeops.plans.live.forecast import Forecast, forecast
from mergeops.plans.live.outcomes import Outcome
from mergeops.plans.plan import Plan, read_plan_file

MAX_NAMED = 5
SETTLE_SECONDS = 60
POLL_SECONDS = 1
REPLAN = "It needs a replan, which will show all that is waiting."
MORE_IN_PUBLIC = "It would change more in the cluster than the plan showed."
WAY_IN_PUBLIC = (
    "A replan cannot show that in a public repository. Sync the app first, or use `mergeops plan`, "
    "which reads the cluster with your own credentials and writes what it finds into the plan."
)


def piled_up_before_merge(plan: Plan, comparison: Comparison, scope: Scope, run: Run) -> str | None:
    """Says what the plan did not show. A cluster that is out of reach is looked at again after the merge."""
    forecasts = [each for each in _forecasts(plan, comparison, scope, run) if not each.is_out_of_reach]
    excess = _excess(plan, forecasts, comparison, scope)
    return f"{MORE_IN_PUBLIC} {WAY_IN_PUBLIC}" if excess and not scope.shows_live_data else excess


def piled_up_after_merge(
    plan: Plan, comparison: Comparison, scope: Scope, run: Run, steps: Sequence[LiveAction]
) -> str | None:
    """Of the `steps` that are still to run. Raises UnreachableError if a cluster that the plan read is out of reach.

    It names live objects even for a public repository, whose receipt leaves that to the audit log.
    """
    if all(each.is_told_by_touches for each in steps):
        return None
    deadline = time.monotonic() + SETTLE_SECONDS
    while True:
        forecasts = _still_to_run(_forecasts(plan, comparison, scope, run), steps)
        if lost := next((each for each in forecasts if each.is_out_of_reach and _was_known(plan, each.subject)), None):
            raise UnreachableError(f"What {lost.subject} would change cannot be read. {lost.unknown[lost.subject]}")
        excess = _excess(plan, forecasts, comparison, scope)
        # What an earlier merge is deploying at this moment is not this plan's doing.
        if not excess or not any(each.writes.is_settling for each in forecasts) or time.monotonic() > deadline:
            return excess
        time.sleep(POLL_SECONDS)


def way_forward(scope: Scope) -> str:
    return REPLAN if scope.shows_live_data else WAY_IN_PUBLIC


def _forecasts(plan: Plan, comparison: Comparison, scope: Scope, run: Run) -> list[Forecast]:
    deliveries = Deliveries(plan, without_released(comparison, plan), scope)
    found = forecast(plan, deliveries, scope.for_guards, run)
    return [replace(each, outcomes=list(map(_without_autoscaling, each.outcomes))) for each in found]


def _still_to_run(forecasts: Sequence[Forecast], steps: Sequence[LiveAction]) -> list[Forecast]:
    """A step that is done has itself moved the objects that it shares with a later one."""
    left = [each for each in forecasts if each.step in steps]
    moved = {key_of(each.change.resource) for done in forecasts if done.step not in steps for each in done.outcomes}
    return [
        replace(one, outcomes=[each for each in one.outcomes if key_of(each.change.resource) not in moved])
        for one in left
    ]


def _without_autoscaling(outcome: Outcome) -> Outcome:
    """An autoscaler moves the replicas at any time, and will set them right again."""
    if not outcome.autoscaled:
        return outcome
    parts = {}
    for name, part in (("asked", outcome.asked), ("unasked", outcome.unasked)):
        fields = [each for each in part.fields if each not in outcome.autoscaled] if part else []
        parts[name] = replace(part, fields=fields) if part and fields else None
    return replace(outcome, asked=parts["asked"], unasked=parts["unasked"])


def _was_known(plan: Plan, *names: str) -> bool:
    """A plan from before there were forecasts compared nothing."""
    return plan.live is not None and not any(each in plan.live.unknown for each in names)


def _excess(plan: Plan, forecasts: Sequence[Forecast], comparison: Comparison, scope: Scope) -> str | None:
    now = assess_forecasts(forecasts, comparison, scope, plan.path, datetime.now(UTC).date())
    # The approver reads the file's changes and not its fingerprints, so a change must be in both.
    tree = comparison.head.tree
    in_file = read_plan_file(tree.content(plan.path), plan.path).changes if plan.path in tree.files else plan.changes
    shown = {fingerprint for each in now.shown for fingerprint in each.listed_in(in_file)}
    shown &= set(plan.live.shown if plan.live else ())
    # Where the plan said that it did not know, what was asked for was approved unseen. Nothing else was.
    unseen = [
        name
        for each in now.shown
        if each.change.unasked or _was_known(plan, each.forecast.subject, str(each.effect))
        for fingerprint, name in each.fingerprints.items()
        if fingerprint not in shown
    ]
    if unseen:
        return f"It would now change more in the cluster than the plan showed: {listed(unseen, MAX_NAMED)}."
    if unknown := next(_newly_unknown(plan, forecasts), None):
        return unknown
    if not scope.shows_live_data:
        return None  # No replan could count the risk of what it may not read.
    higher = (each for each in now.record.risks if plan.live and rank(each[0]) > rank(plan.risk.level))
    return next((f"It was planned as {plan.risk.level} risk, and is now {level}. {why}" for level, why in higher), None)


def _newly_unknown(plan: Plan, forecasts: Sequence[Forecast]) -> Iterator[str]:
    for each in forecasts:
        for name, reason in each.unknown.items():
            if _was_known(plan, each.subject, name):
                yield f"The plan showed the difference from what is live for {name}, which is now unknown. {reason}"
