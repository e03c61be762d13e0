"""Functions of lists, sets and maps."""

from collections.abc import Iterable, Iterator
from itertools import chain, product
from math import prod
from typing import Any

from mergeops.integrations.terraform.render.functions.signature import (
    Function,
    on_data,
    on_members,
    require_known,
    require_shape,
)
from mergeops.integrations.terraform.render.limits import MEMBER_SIZE, check_size
from mergeops.integrations.terraform.render.values import (
    Set,
    Value,
    describe,
    make,
    number_of,
    plain,
    text_of,
    truth_of,
)


def as_set(members: Iterable[Value]) -> Set:
    return Set(sorted(_distinct(members), key=_order))


def _order(member: Value) -> tuple[float, str]:
    if isinstance(member.data, int | float):
        return member.data, ""
    return 0, member.data if isinstance(member.data, str) else describe(member)


def _distinct(members: Iterable[Value]) -> list[Value]:
    first: dict[str, Value] = {}
    for member in members:
        first.setdefault(describe(member), member)
    return list(first.values())


def _listed(data: Any) -> list[Value]:
    if not isinstance(data, list):
        raise TypeError("not a list")
    return list(data)


def _merge(*maps: dict[str, Value] | None) -> dict[str, Value]:
    return {key: member for members in maps for key, member in (members or {}).items()}


def _flatten(members: list[Value]) -> Iterator[Value]:
    for member in members:
        if isinstance(member.data, list):
            yield from (inner.via(member.trace) for inner in _flatten(member.data))
        else:
            yield member


def _contains(collection: Value, wanted: Value) -> Value:
    require_shape(collection)
    require_known(wanted)
    is_found = plain(wanted) in map(plain, _listed(collection.data))
    if not is_found:
        require_known(collection)
    return make(is_found, collection, wanted)


def _length(collection: Value) -> Value:
    require_shape(collection)
    return make(len(collection.data), collection)


def _equals(left: Value, right: Value) -> bool:
    require_shape(left, right)
    if left.data is not None and right.data is not None:
        require_known(left, right)
    return bool(plain(left) == plain(right))


def _one(members: list[Value]) -> Value | None:
    (only,) = members or [make(None)]
    return only


def _zipmap(keys: list[Value], members: list[Value]) -> dict[str, Value]:
    require_known(*keys)
    return {text_of(key.data): member.via(key) for key, member in zip(keys, _listed(members), strict=True)}


def _setproduct(*sets: list[Value]) -> list[Value]:
    check_size(prod(map(len, sets)) * (len(sets) + 1) * MEMBER_SIZE)
    return [make(list(combination)) for combination in product(*map(_listed, sets))]


def _filtered(members: list[Value], *others: list[Value], keep_shared: bool) -> Set:
    require_known(*members, *chain(*others))
    for other in others:
        listed = set(map(describe, other))
        members = [member for member in members if (describe(member) in listed) == keep_shared]
    return as_set(members)


def _sort(members: list[Value]) -> list[Value]:
    require_known(*members)
    return sorted(members, key=lambda member: text_of(member.data))


def _splatted(value: Value) -> Value:
    require_shape(value)
    return value if isinstance(value.data, list) else make([] if value.data is None else [value], value.trace)


FUNCTIONS: dict[str, Function] = {
    "==": lambda left, right: make(_equals(left, right), left, right),
    "!=": lambda left, right: make(not _equals(left, right), left, right),
    "[*]": _splatted,
    "alltrue": on_data(lambda members: all(map(truth_of, members))),
    "anytrue": on_data(lambda members: any(map(truth_of, members))),
    "compact": on_members(lambda members: [member for member in members if member.data not in (None, "")]),
    "concat": on_members(lambda *lists: list(chain(*map(_listed, lists)))),
    "contains": _contains,
    "distinct": on_members(_distinct),
    "element": on_members(lambda members, index: _listed(members)[int(number_of(index)) % len(members)]),
    "flatten": on_members(lambda members: list(_flatten(members))),
    "index": on_data(list.index),
    "keys": on_members(lambda members: [make(key, members[key].trace) for key in sorted(members.keys())]),
    "length": _length,
    "merge": on_members(_merge),
    "one": on_members(_one),
    "reverse": on_members(lambda members: _listed(members)[::-1]),
    "setintersection": on_members(lambda *sets: _filtered(*sets, keep_shared=True)),
    "setproduct": on_members(_setproduct),
    "setsubtract": on_members(lambda *sets: _filtered(*sets, keep_shared=False)),
    "setunion": on_members(lambda *sets: as_set(chain(*sets))),
    "slice": on_members(lambda members, start, end: _listed(members)[start:end]),
    "sort": on_members(_sort),
    "tolist": on_members(lambda members: None if members is None else _listed(members)),
    "tomap": on_members(lambda members: None if members is None else _merge(members)),
    "toset": on_members(lambda members: None if members is None else as_set(members)),
    "values": on_members(lambda members: [member for _, member in sorted(members.items())]),
    "zipmap": on_members(_zipmap),
}
