"""Keeps secrets out of the values that an action carries, since those are committed with its plan."""

import re
from collections.abc import Sequence
from typing import Any

from mergeops.apps.display import is_secret_field
from mergeops.apps.fields import spell, steps_to
from mergeops.apps.secret_flows.contents import MIN_PART_CHARS, SecretContents, as_word
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, leaves
from mergeops.secrets.in_data import as_text
from mergeops.secrets.known import MIN_SPREADING_CHARS

NAME = re.compile(r"[a-z]+([.-][a-z]+)*")


def refuse_secret_values(values: dict[str, Any], rendered: Sequence[Resource]) -> None:
    contents, names = SecretContents(rendered), " ".join(f"{each.name} {each.namespace}" for each in rendered)
    for path, value in leaves(values):
        text, key = as_text(value), spell(steps_to(values, path))
        if text and is_secret_field(Resource("values", "HelmValues", "", values), steps_to(values, path), value):
            raise _refusal(f"{key} is a secret")
        is_whole = text in contents.whole and (isinstance(value, str) or len(text) >= MIN_PART_CHARS)
        if (is_whole or is_hidden_in(contents, value)) and not re.search(as_word(text), names):
            raise _refusal(f"The chart puts {key} into a Secret")


def is_hidden_in(contents: SecretContents, value: object) -> bool:
    """Some charts keep their whole config in a Secret. A setting such as `warning` is no secret for that."""
    text = as_text(value)
    return len(text) >= MIN_SPREADING_CHARS and not NAME.fullmatch(text) and contents.holds(value)


def _refusal(reason: str) -> InputError:
    return InputError(
        f"{reason}, and its value would be committed with the plan. "
        "Leave it out, and point the chart at an existing Secret."
    )
