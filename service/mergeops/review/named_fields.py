"""Finds the field of a changed resource that some text is about, such as a message or an expression."""

import re

from mergeops.apps.diff import ResourceChange
from mergeops.apps.fields import Selector, Steps, path_in
from mergeops.contracts.node import Node
from mergeops.core.resources import FieldPath, leaves

# As in `spec.containers[0].image`, `.spec.containers[name="api"].image` and `/spec/containers/0/image`.
NAMED_PATH = re.compile(r"\b(?:spec|metadata|data|rules|subjects|roleRef)(?:[./][\w-]+|\[[^\]\s]+\])+")


STEP = re.compile(r'\[(\w+)="?([^\]",]*)[^\]]*\]|\[([^\]]+)\]|([\w-]+)')


def field_meant(change: ResourceChange, complaint: str) -> FieldPath:
    """The field that a message names, or else the changed one that it says most about. Empty if there is none."""
    body = change.resource.body
    fields = _changed_fields(change)

    named = [_path_of(body, _parse_path(each)) for each in NAMED_PATH.findall(complaint)]
    # Of several complaints, the change's own is about a field that it touches.
    touched = (path for path in named if any(each[: len(path)] == path for each, _ in fields))
    if path := next(touched, None) or next((each for each in named if path_in(body, each) == each), None):
        return path

    def is_mentioned(text: str) -> bool:
        return bool(text and re.search(rf"(?<![\w-]){re.escape(text)}(?![\w-])", complaint, re.IGNORECASE))

    def score(field: tuple[FieldPath, object]) -> int:
        path, value = field
        *parents, key = ["", *(step for step in path if isinstance(step, str))]
        return 3 * is_mentioned(key) + 2 * is_mentioned(Node(value).text) + sum(map(is_mentioned, parents[-2:]))

    best = max(fields, key=score, default=None)
    return best[0] if best and score(best) else ()


def field_at(change: ResourceChange, typed: str) -> FieldPath:
    """The first changed field at or under a typed path. A list in it needs no index, or takes `[*]`."""
    steps = _parse_path(typed.removeprefix("object."))
    keys = [each for each in steps if isinstance(each, str) and each != "*"]
    paths = (path for path, _ in _changed_fields(change))
    inside = (path for path in paths if [each for each in path if isinstance(each, str)][: len(keys)] == keys)
    return next(inside, None) or _path_of(change.resource.body, steps)


def _changed_fields(change: ResourceChange) -> list[tuple[FieldPath, object]]:
    body = change.resource.body
    if change.kind == "modified":
        return [(_path_of(body, each.steps), each.after) for each in change.fields]
    return [(path, value) for path, value in leaves(body) if path != ("metadata", "name")]


def _parse_path(text: str) -> Steps:
    steps: list[str | int | Selector] = []
    for key, value, bracketed, word in STEP.findall(text):
        step = bracketed.strip("'\"") or word
        steps.append(Selector(key, _number_or_text(value)) if key else _number_or_text(step))
    return tuple(steps)


def _number_or_text(text: str) -> int | str:
    return int(text) if text.isdecimal() and len(text) < 10 else text


def _path_of(body: object, steps: Steps) -> FieldPath:
    """As far as the body has it, and then the keys that it lacks."""
    found = path_in(body, steps)
    missing = steps[len(found) :]
    return (*found, *(each for each in missing if isinstance(each, str)))
