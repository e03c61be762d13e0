"""Finds the key that was meant by one which is misspelt, or stands at the wrong depth."""

from collections.abc import Collection
from typing import NamedTuple

from mergeops.core.resources import FieldPath
from mergeops.core.spelling import mistyped, similar
from mergeops.integrations.helm.values.reads import ANY, Keys

# Nearly every section has these, so finding one in another section says nothing.
SWITCHES = frozenset({"enabled", "create"})
COMMONPLACE = frozenset({*SWITCHES, "name", "type", "port", "host", "url", "annotations", "labels"})
MAX_LEVELS_OFF = 2


class Meant(NamedTuple):
    path: Keys
    is_sure: bool
    """False if the name is merely alike."""


def pattern_of(path: FieldPath) -> Keys:
    return tuple(ANY if isinstance(step, int) else step for step in path)


def spelled(path: FieldPath) -> str:
    return "".join("[]" if step == ANY else f".{step}" for step in pattern_of(path)).removeprefix(".")


def meant_key(path: Keys, position: int, known: Collection[Keys]) -> Meant | None:
    """`path` goes wrong at `position`. `known` has the right paths, and every start of one."""
    parent, key, rest = path[:position], path[position], path[position + 1 :]
    siblings = {each[-1] for each in known if len(each) == position + 1 and _fits(parent, each[:-1])} - {ANY}
    if name := mistyped(key, siblings):
        return Meant((*parent, name), True)
    namesakes = [each for each in known if each[-1] == key and each[:-1] != parent and key not in SWITCHES]
    namesakes = [each for each in namesakes if (*each, *rest[:1]) in known] or namesakes
    if moved := _at_another_depth(parent, key, namesakes):
        return Meant(moved, True)
    name = similar(key, siblings)
    if name and rest and (*parent, name, rest[0]) in known:
        return Meant((*parent, name), True)
    if rest and rest[0] in siblings - COMMONPLACE:
        return Meant((*parent, rest[0]), True)
    if len(namesakes) == 1 and key not in COMMONPLACE and not name:
        return Meant(namesakes[0], False)
    return Meant((*parent, name), False) if name else None


def _fits(path: Keys, pattern: Keys) -> bool:
    return all(wanted in (step, ANY) for step, wanted in zip(path, pattern, strict=True))


def _at_another_depth(parent: Keys, key: str, namesakes: list[Keys]) -> Keys | None:
    """The same key a little further in or out."""
    in_line = [each for each in namesakes if all(a == b for a, b in zip(each[:-1], parent, strict=False))]
    for levels in range(1, MAX_LEVELS_OFF + 1):
        near = [each for each in in_line if abs(len(each) - 1 - len(parent)) == levels]
        if len(near) == 1 or (near and key not in COMMONPLACE):
            return min(near, key=lambda each: (len(each), each))
    return None
