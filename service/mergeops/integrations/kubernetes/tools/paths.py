"""Picks a field out of an object. A key applied to a list is applied to each of its items."""

from typing import Any

from mergeops.apps.edit.text.keys import parse_key
from mergeops.apps.fields import Selector, Steps
from mergeops.core.resources import dig


def parse_path(text: str) -> Steps:
    """Also as kubectl's JSONPath has it: `{.spec.containers[*].image}`."""
    return parse_key(text.strip("{} ").removeprefix(".").replace("[*]", "").replace("[]", ""))


def pick(value: Any, steps: Steps) -> Any:
    if not steps or value is None:
        return value
    step, rest = steps[0], steps[1:]
    if isinstance(step, Selector):
        items = value if isinstance(value, list) else []
        return pick(next((each for each in items if str(dig(each, step.key)) == step.value), None), rest)
    if isinstance(value, list) and isinstance(step, str):
        return [found for each in value if (found := pick(each, steps)) is not None] or None
    # A label's key may hold dots.
    if isinstance(value, dict) and (dotted := ".".join(map(str, steps))) in value:
        return value[dotted]
    return pick(dig(value, step), rest)
