"""Reads and changes parsed data by path. A path may lead on into YAML that a string holds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mergeops.apps.documents import load, plain_scalar
from mergeops.apps.fields import spell
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath, dig

Settings = dict[FieldPath, Any]
"""Values to give, each by its path."""


@dataclass(frozen=True)
class Verbatim:
    """A number or an alias, to be written just as it is spelled."""

    text: str


class NestedYaml(str):
    """Lines to be written as a block scalar."""


def as_parsed(value: Any) -> Any:
    return plain_scalar(value.text) if isinstance(value, Verbatim) else value


def opened(value: Any) -> Any:
    """The mapping or list that a block of text holds. Anything else is returned as it is."""
    if isinstance(value, str) and ("\n" in value or ": " in value):
        with suppress(InputError):
            if len(documents := load(value)) == 1 and isinstance(documents[0], dict | list):
                return documents[0]
    return value


def read(data: Any, path: FieldPath) -> Any:
    for step in path:
        data = dig(opened(data), step)
    return data


def has(data: Any, path: FieldPath) -> bool:
    """Unlike `read`, it tells a null from an absent key."""
    holder = opened(read(data, path[:-1]))
    return path[-1] in (holder if isinstance(holder, dict) else range(len(holder)) if isinstance(holder, list) else ())


def with_value(data: Any, path: FieldPath, value: Any) -> Any:
    """A copy. Missing keys are created, and the index after a list's last adds to it."""
    if not path:
        return value
    step, rest = path[0], path[1:]
    if isinstance(step, str) and isinstance(data, dict | None):
        return {**(data or {}), step: with_value(dig(data, step), rest, value)}
    if isinstance(step, int) and isinstance(data, list | None) and step <= len(items := data or []):
        return [*items[:step], with_value(dig(items, step), rest, value), *items[step + 1 :]]
    raise InputError(f"There is no place for {spell(path)} there.")


def as_tree(settings: Settings) -> Any:
    tree = None
    for path, value in settings.items():
        tree = with_value(tree, path, value)
    return tree


def differences(before: Any, after: Any, path: FieldPath = ()) -> Iterator[FieldPath]:
    """Strict, unlike a review's diff: order counts, and `true` is not `1`."""
    if isinstance(before, list) and isinstance(after, list):
        before, after = dict(enumerate(before)), dict(enumerate(after))
    if isinstance(before, dict) and isinstance(after, dict):
        for step in before | after:
            if step in before and step in after:
                yield from differences(before[step], after[step], (*path, step))
            else:
                yield (*path, step)
    elif before != after or isinstance(before, bool) != isinstance(after, bool):
        yield path
