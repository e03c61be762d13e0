"""Compares one target with its cluster."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.diff import FieldChange, ResourceChange
from mergeops.apps.live.differences import writer_of
from mergeops.apps.live.drift import DesiredObject
from mergeops.apps.live.reading import key_of, read_all
from mergeops.apps.render.rendered import SHAPE_ERRORS, shape_problem
from mergeops.apps.targets import Target
from mergeops.contracts.deployer import deployer_of
from mergeops.contracts.scope import Scope
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import Resource
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object

NOT_THERE = "None of its objects is in this cluster, and nothing in git says that it is deployed there."


@dataclass(frozen=True)
class Drifted:
    change: ResourceChange
    """From the live object to what git says."""
    live: Object | None

    def is_by_hand(self, changed: FieldChange) -> bool:
        return bool(self.live and (writer := writer_of(self.live, changed)) and writer.is_by_hand)


@dataclass
class Survey:
    target: Target
    cluster: str | None
    failure: str | None = None
    """Why nothing was compared."""
    gap: str | None = None
    """Why its deployer may write more than was compared."""
    in_step: int = 0
    drifted: list[Drifted] = field(default_factory=list)
    arriving: list[Resource] = field(default_factory=list)
    """They differ only by a change in git that is on its way."""
    unread: list[tuple[Resource, str]] = field(default_factory=list)
    seen: list[Resource] = field(default_factory=list)
    """Git's objects and the live ones, from which to learn what is secret."""


def survey(
    target: Target, catalog: Catalog, scope: Scope, cluster: str | None, earlier: Catalog | None = None
) -> Survey:
    """What git has changed since the `earlier` catalog is taken to be on its way, even if no deployer says so."""
    try:
        found = _compared(target, catalog, _reader(scope, cluster))
    except MergeopsError as error:
        return Survey(target, cluster, failure=str(error))
    except SHAPE_ERRORS as error:
        return Survey(target, cluster, failure=f"In one of its objects, {shape_problem(error)}.")
    if found.drifted and (outgoing := _outgoing(target, catalog, scope, earlier)) is not None:
        _set_aside_arrivals(found, outgoing)
    return replace(found, cluster=cluster)


def _reader(scope: Scope, cluster: str | None) -> Reader:
    if not scope.clusters:
        raise InputError("No cluster is in reach.")
    if not cluster:
        advice = "Name one environment, and its context." if scope.is_local else "The config's `environments` can say."
        raise InputError(f"It is not known to be in a cluster that mergeops can read. {advice}")
    if not (reader := scope.reader_for(cluster)):
        raise InputError(f"The cluster {cluster} is out of reach.")
    return reader


def _compared(target: Target, catalog: Catalog, reader: Reader) -> Survey:
    rendered = catalog.rendered(target.at_pin)
    if rendered.error:
        raise InputError(f"It does not render. {rendered.error}")
    desired = deployer_of(target).desired(target, catalog)
    found = Survey(target, None, gap=next((gap.reason for gap in rendered.gaps), None), seen=list(rendered.resources))
    readings = read_all([each.resource for each in desired], reader)
    is_placed_by_guess = target.inferred_from or (target.remote_cluster and target.cluster != reader.name)
    if is_placed_by_guess and None in readings and not any(isinstance(each, dict) for each in readings):
        raise InputError(NOT_THERE)
    for wanted, live in zip(desired, readings, strict=True):
        if isinstance(live, str):
            found.unread.append((wanted.resource, live))
            continue
        found.seen += [replace(wanted.resource, body=live)] if live else []
        if change := wanted.drift(live):
            found.drifted.append(Drifted(change, live))
        else:
            found.in_step += 1
    return found


def _outgoing(target: Target, catalog: Catalog, scope: Scope, earlier: Catalog | None) -> Sequence[Resource] | None:
    deployer = deployer_of(target)
    with suppress(MergeopsError):
        if (outgoing := deployer.being_replaced(target, catalog, scope)) is not None:
            return outgoing
    if not earlier:
        return None
    was = earlier.by_key.get(target.key)
    return [each.resource for each in deployer.desired(was, earlier)] if was else []


def _set_aside_arrivals(found: Survey, outgoing: Sequence[Resource]) -> None:
    """A field is on its way if it is still as the outgoing version had it."""
    by_key, left = {key_of(each): each for each in outgoing}, []
    for drifted in found.drifted:
        change, old = drifted.change, by_key.get(key_of(drifted.change.resource))
        before = DesiredObject(old).drift(drifted.live) if old else None
        differed = {each.old_steps for each in before.fields} if before else set()
        fields = [each for each in change.fields if (each.old_steps in differed if old else drifted.is_by_hand(each))]
        if fields or (before and not drifted.live):
            left.append(replace(drifted, change=replace(change, fields=fields)))
        else:
            found.arriving.append(change.resource)
    found.drifted = left
