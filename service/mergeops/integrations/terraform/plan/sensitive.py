"""Finds the values that a plan marks sensitive, and withholds them wherever they stand.

Terraform does not carry a mark over to a provider's copy of the value, such as from `tags` to `tags_all`.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from mergeops.core.resources import Unknown, Withheld, dig, items_at, leaves
from mergeops.integrations.terraform.plan.document import Plan, PlannedChange
from mergeops.integrations.terraform.render.values import SECRET_DIGEST_KEY
from mergeops.secrets.known import spreading
from mergeops.secrets.signs import Secret, Sign

# Anything shorter is part of other values by chance.
MIN_CONTAINED_CHARS = 4


def secrets_of(plan: Plan) -> set[str]:
    """Those to hide throughout a review.

    A provider marks every parameter's value, be it `production`. So of its marks, only unusual values count.
    """
    declared = plan.configuration.root_module.variables
    variables = (each.get("value") for name, each in plan.variables.items() if dig(declared, name, "sensitive"))
    changes = (*(each.change for each in plan.resource_changes), *plan.output_changes.values())
    marked = {text for each in changes for text in marked_in(each)}
    for each in plan.prior_state.values.root_module.instances():
        marked.update(_marked(each.values, each.sensitive_values))
    unusual = spreading(Secret(0, len(text), text, Sign.CONFIDENT, "") for text in marked)
    return {*unusual, *(text for each in variables for text in _texts(each))}


def marked_in(change: PlannedChange) -> set[str]:
    """A mark on one side holds for the other too, as it does in Terraform's own output."""
    sides, marks = (change.before, change.after), (change.before_sensitive, change.after_sensitive)
    return {text for side in sides for each in marks for text in _marked(side, each)}


class Withholder:
    def __init__(self, secrets: Iterable[str]) -> None:
        self._whole = set(secrets)
        long_enough = [each for each in self._whole if len(each) >= MIN_CONTAINED_CHARS]
        spellings = {spelling for each in long_enough for spelling in (each, json.dumps(each)[1:-1])}
        self._part = re.compile("|".join(map(re.escape, spellings))) if spellings else None

    def withheld(self, value: Any, *marks: Any) -> Any:
        """With a `Withheld` for all that any of the marks mark, and for each text that holds a secret."""
        if value is None or isinstance(value, Unknown):
            return value
        if any(each is True for each in marks) or self._holds_secret(value):
            spelled = json.dumps(value, sort_keys=True, default=repr).encode()
            return Withheld("sensitive", digest=hashlib.blake2b(spelled, key=SECRET_DIGEST_KEY).hexdigest()[:16])
        members = {key: self.withheld(each, *(dig(one, key) for one in marks)) for (key,), each in items_at(value)}
        return members if isinstance(value, dict) else list(members.values()) if isinstance(value, list) else value

    def _holds_secret(self, value: Any) -> bool:
        return isinstance(value, str) and (value in self._whole or bool(self._part and self._part.search(value)))


def _marked(value: Any, marks: Any) -> Iterator[str]:
    if marks is True:
        yield from _texts(value)
    for (step,), inner in items_at(marks):
        yield from _marked(dig(value, step), inner)


def _texts(value: Any) -> Iterator[str]:
    return (each for _, each in leaves(value) if isinstance(each, str) and each)
