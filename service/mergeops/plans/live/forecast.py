"""Asks each step and each deployer of a plan what it writes, and compares that with the cluster."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from mergeops.apps.render.rendered import SHAPE_ERRORS, shape_problem
from mergeops.contracts.action import LiveAction
from mergeops.contracts.deployer import deployer_of
from mergeops.contracts.run import Run
from mergeops.contracts.scope import Scope
from mergeops.contracts.writes import Writes
from mergeops.core.errors import InputError, MergeopsError, UnreachableError
from mergeops.kube.cluster import Reader
from mergeops.plans.deliveries import Deliveries, Delivery
from mergeops.plans.live.outcomes import Outcome, outcomes_of
from mergeops.plans.plan import Intent

OUT_OF_REACH = "No cluster is in reach."
NOT_IN_PUBLIC = "Nothing that is read from a cluster may be shown in this public repository."


@dataclass(frozen=True)
class Forecast:
    """What one step will do, or one delivery that has no step."""

    subject: str
    """Names it in a sentence, and is the same whenever the plan is derived."""
    step: LiveAction | None
    delivery: Delivery | None
    cluster: str | None
    """Where its objects go."""
    writes: Writes = field(default_factory=Writes)
    outcomes: list[Outcome] = field(default_factory=list)
    unknown: dict[str, str] = field(default_factory=dict)
    """What was not compared, which is the subject itself or some of its objects, each with the reason."""
    is_out_of_reach: bool = False


def forecast(intent: Intent, deliveries: Deliveries, scope: Scope, run: Run) -> list[Forecast]:
    return [_filled_in(blank, ask, scope, run) for blank, ask in _writers(intent, deliveries, run)]


def _writers(intent: Intent, deliveries: Deliveries, run: Run) -> Iterator[tuple[Forecast, Callable[[Reader], Writes]]]:
    seen: list[LiveAction] = []
    for each in deliveries.made:
        target = each.change.target
        steps = [step for step in each.steps if not step.is_told_by_touches]
        if not steps:
            ask = partial(deployer_of(target).writes, each.change, run.catalog)
            yield Forecast(target.label, None, each, each.place.cluster if each.place else None), ask
        for step in (step for step in steps if step not in seen):
            seen.append(step)
            yield Forecast(target.label, step, each, step.cluster), partial(step.writes, run)
    for step in (each for each in intent.live_actions if not each.is_told_by_touches):
        yield Forecast(f'"{step.describe()}"', step, None, step.cluster), partial(step.writes, run)


def _filled_in(blank: Forecast, ask: Callable[[Reader], Writes], scope: Scope, run: Run) -> Forecast:
    try:
        reader = _reader(blank.cluster, scope)
        writes = ask(reader)
        if blank.delivery:
            change = blank.delivery.change
            writes = replace(writes, target=change.target, starts_from=change.was.resources)
        cluster = _destination(writes, scope, run) if writes.remote_cluster else blank.cluster
        is_known = cluster or not writes.remote_cluster
        outcomes, unknown = outcomes_of(writes, _reader(cluster, scope) if is_known else None)
    except MergeopsError as error:
        return replace(blank, unknown={blank.subject: str(error)}, is_out_of_reach=isinstance(error, UnreachableError))
    except SHAPE_ERRORS as error:
        return replace(blank, unknown={blank.subject: f"In one of its objects, {shape_problem(error)}."})
    unknown |= {blank.subject: writes.unknown} if writes.unknown else {}
    return replace(blank, cluster=cluster, writes=writes, outcomes=outcomes, unknown=unknown)


def _reader(cluster: str | None, scope: Scope) -> Reader:
    if scope.clusters and not scope.shows_live_data:
        raise InputError(NOT_IN_PUBLIC)
    if not (reader := scope.reader_for(cluster)):
        raise UnreachableError(OUT_OF_REACH)
    return reader


def _destination(writes: Writes, scope: Scope, run: Run) -> str | None:
    """The cluster to which a controller deploys from another, if it is one that mergeops knows."""
    named = scope.named_cluster(writes.target, run.catalog.config) if writes.target else None
    return next((each for each in (writes.remote_cluster, named) if each in scope.clusters), None)
