"""Reads the objects that one step writes, and works out what becomes of each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mergeops.apps.diff import FieldChange, ResourceChange, diff_values
from mergeops.apps.live.differences import change_by_write, is_autoscaled
from mergeops.apps.live.reading import key_of, read_all
from mergeops.contracts.writes import Write, Writes
from mergeops.core.resources import ObjectKey, Resource
from mergeops.kube.cluster import Reader, Ref
from mergeops.kube.objects import Object


@dataclass(frozen=True)
class Outcome:
    """What becomes of one object. Nothing in it is redacted."""

    change: ResourceChange
    """From the live object to what it will be. It has no fields if nothing changes."""
    manifest: Resource | None = None
    asked: ResourceChange | None = None
    """The part that was asked for, unless the plan shows that already."""
    unasked: ResourceChange | None = None
    autoscaled: Sequence[FieldChange] = ()


def outcomes_of(writes: Writes, reader: Reader | None) -> tuple[list[Outcome], dict[str, str]]:
    """Also names each object that could not be compared, with the reason."""
    readings = read_all([each.resource for each in writes.objects], reader)
    seen = _by_key(writes.last_seen() if any(isinstance(each, str) for each in readings) else ())
    start = _by_key(writes.starts_from or ())
    outcomes, unread = [], {}
    for write, live in zip(writes.objects, readings, strict=True):
        key = key_of(write.resource)
        if not isinstance(live, str):
            outcomes.append(_outcome(write, live, start.get(key), writes))
        elif key in seen:
            outcomes.append(_outcome_as_seen(write, seen[key], start.get(key), writes))
        else:
            unread[str(Ref("", *key))] = live
    return [*outcomes, *(_pruned(each, start, writes) for each in writes.prunes)], unread


def _by_key(resources: Sequence[Resource]) -> dict[ObjectKey, Resource]:
    return {key_of(each): each for each in resources if each.family == "kubernetes"}


def _outcome(write: Write, live: Object | None, start: Resource | None, writes: Writes) -> Outcome:
    resource, method = write
    if live is None:
        change = ResourceChange(None, resource, [])
        if writes.starts_from is None:
            return Outcome(change, resource, asked=change)
        return Outcome(change, resource, unasked=change if start else None)
    change = change_by_write(resource, live, method)
    expected = change_by_write(start, live, method).after if start and change.fields else None
    autoscaled = [each for each in change.fields if is_autoscaled(live, each)]
    return replace(_sorted_out(change, expected, writes), manifest=resource, autoscaled=autoscaled)


def _outcome_as_seen(write: Write, seen: Resource, start: Resource | None, writes: Writes) -> Outcome:
    change = ResourceChange(seen, write.resource, list(diff_values(seen.body, write.resource.body, write.resource)))
    return replace(_sorted_out(change, start, writes), manifest=write.resource)


def _sorted_out(change: ResourceChange, expected: Resource | None, writes: Writes) -> Outcome:
    """`expected` is what the plan takes the object to be now. A change from that very value is shown already."""
    after = change.resource
    if writes.starts_from is None:
        unasked = [each for each in change.fields if each.after is None and not writes.means_removals]
        asked = [each for each in change.fields if each not in unasked]
    else:
        shown = [_essence(each) for each in diff_values(expected.body, after.body, after)] if expected else []
        asked, unasked = [], [each for each in change.fields if _essence(each) not in shown]
    asked_part, unasked_part = (replace(change, fields=each) if each else None for each in (asked, unasked))
    return Outcome(change, asked=asked_part, unasked=unasked_part)


def _essence(field: FieldChange) -> tuple[object, ...]:
    return field.steps, field.before, field.after


def _pruned(ref: Ref, start: dict[ObjectKey, Resource], writes: Writes) -> Outcome:
    body = {"apiVersion": ref.api_version, "kind": ref.kind, "metadata": {"name": ref.name}}
    change = ResourceChange(Resource("kubernetes", ref.kind, ref.name, body, ref.namespace), None, [])
    if writes.starts_from is None:
        return Outcome(change, asked=change)
    is_shown = any(key[:2] == (ref.kind, ref.name) and ref.namespace in (key[2], None) for key in start)
    return Outcome(change, unasked=None if is_shown else change)
