"""Reads a key as people type it: `a.b`, `a[0].b`, `a[name=x].b` or `a["x.y"]`."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from mergeops.apps.edit.text.data import has, opened, read
from mergeops.apps.fields import Selector, Step, Steps, spell
from mergeops.apps.source_lines import as_written
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import FieldPath, dig

MAX_STEPS = 40
STEP = re.compile(
    r"""\[(?P<index>[0-9]{1,9})\]
      | \[(?P<field>[\w./-]+)=(?P<wanted>[^\]]+)\]
      | \[(?P<quote>["'])(?P<bracketed>.+?)(?P=quote)\]
      | (?:^|(?<=.)\.)(?: "(?P<quoted>[^"]+)" | (?P<word>(?:\\\.|[^.\[\]"])+) )""",
    re.VERBOSE,
)
# Kubernetes keeps these flat, so a dot in a new key is part of its name.
FLAT_MAPPING = re.compile(r"(annotations|labels|nodeSelector)$", re.IGNORECASE)


class Word(str):
    """A name between dots, which may turn out to be only a part of a key."""


def parse_key(key: str) -> Steps:
    found = list(STEP.finditer(key))
    if not key.isprintable() or not 0 < len(found) <= MAX_STEPS or "".join(each[0] for each in found) != key:
        raise InputError(f'{key!a} is not a key. Write it like a.b, a[0].b, a[name=x].b or a["x.y"].')
    return tuple(map(_step, found))


def locate(data: Any, steps: Steps) -> FieldPath:
    """The path that the steps mean in this data. Its end need not exist yet."""
    readings = list(_readings(data, steps, ()))
    fewest = min(len(rest) for _, rest in readings)
    best = [_completed(data, path, rest) for path, rest in readings if len(rest) == fewest]
    if len(best) > 1:
        raise ChoiceNeededError("That could be several keys. Which do you mean?", [*map(_bracketed, best)])
    return best[0]


def steps_missing(data: Any, steps: Steps) -> int:
    return min(len(rest) for _, rest in _readings(data, steps, ()))


def _step(found: re.Match[str]) -> Step:
    if found["index"]:
        return int(found["index"])
    if found["field"]:
        return Selector(found["field"], found["wanted"].strip("\"'"))
    return found["bracketed"] or found["quoted"] or Word(found["word"].replace("\\.", "."))


def _readings(data: Any, steps: Steps, path: FieldPath) -> Iterator[tuple[FieldPath, Steps]]:
    """Each path that exists and can go no further, with the steps that are left."""
    onward = list(_next_steps(opened(data), steps)) if steps else []
    if not onward:
        yield path, steps
    for step, used in onward:
        yield from _readings(read(data, (step,)), steps[used:], (*path, step))


def _next_steps(data: Any, steps: Steps) -> Iterator[tuple[str | int, int]]:
    """Each member that the steps may begin with, and how many of them it takes."""
    first = steps[0]
    if isinstance(data, dict):
        for count in range(1, len(steps) + 1):
            if (name := _joined(steps[:count])) is not None and name in data:
                yield name, count
    elif isinstance(data, list) and isinstance(first, Selector):
        yield from ((at, 1) for at, item in enumerate(data) if as_written(dig(item, first.key)) == first.value)
    elif isinstance(data, list) and re.fullmatch("[0-9]{1,9}", str(first)) and has(data, (int(str(first)),)):
        yield int(str(first)), 1


def _joined(steps: Sequence[Step]) -> str | None:
    is_name = all(isinstance(step, Word if len(steps) > 1 else str) for step in steps)
    return ".".join(map(str, steps)) if is_name else None


def _completed(data: Any, path: FieldPath, rest: Steps) -> FieldPath:
    for at, step in enumerate(rest):
        if isinstance(step, Selector):
            raise InputError(f"{spell(path) or 'The file'} has no item whose {step.key} is {step.value}.")
        is_flat = FLAT_MAPPING.search(str(path[-1:] and path[-1])) or (path == ("data",) and dig(data, "kind"))
        if is_flat and (name := _joined(rest[at:])):
            return (*path, name)
        _check_room(opened(read(data, path)), path, step)
        path = (*path, step if isinstance(step, int) else str(step))
    return path


def _check_room(holder: Any, path: FieldPath, step: str | int) -> None:
    where = spell(path) or "The file"
    if not isinstance(holder, dict | list | None):
        raise InputError(f"{where} is a single value, so it cannot hold {spell((step,))}.")
    if holder is not None and isinstance(holder, list) != isinstance(step, int):
        kind = "a list: name an item by [0] or [name=x]" if isinstance(holder, list) else "not a list"
        raise InputError(f"{where} is {kind}.")
    if isinstance(step, int) and step > len(holder or ()):
        raise InputError(f"{where} has no item {step}.")


def _bracketed(path: FieldPath) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f'["{step}"]' for step in path)
