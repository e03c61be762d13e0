"""Checks that an object exists or is gone, and that its fields hold what was planned."""

import hashlib
import json
from typing import Any, Literal

from pydantic import JsonValue

from mergeops.apps.fields import Selector, Steps, spell, value_at
from mergeops.apps.live_values import is_live_as, is_live_in_order
from mergeops.contracts.check import MISSING, CheckContext, ObjectCheck, Observation
from mergeops.contracts.fields import PlanData
from mergeops.core.resources import dig
from mergeops.kube.objects import Object

MAX_NAMED_FIELDS = 3

MAX_SHOWN_FIELDS = 5
MAX_SHOWN_CHARS = 200


class Expected(PlanData):
    path: list[str | int | dict[str, str | int]]
    """A step such as `{name: api}` picks an item of a list."""
    value: JsonValue = None
    """None if the field must be absent."""
    sha256: str | None = None
    """Stands in for a long text."""
    order: list[JsonValue] | None = None
    """What tells apart items of a list that must come in this order. Others may stand between them."""

    @property
    def steps(self) -> Steps:
        return tuple(Selector(*next(iter(step.items()))) if isinstance(step, dict) else step for step in self.path)


class FieldsHold(ObjectCheck):
    proves_arrival = True

    type: Literal["fields"] = "fields"
    fields: list[Expected]

    @property
    def name(self) -> str:
        if len(self.fields) > MAX_NAMED_FIELDS:
            return f"{self.ref} has the planned values in {len(self.fields)} fields"
        return f"{self.ref} has the planned {', '.join(spell(each.steps) for each in self.fields)}"

    def observe(self, context: CheckContext) -> Observation:
        body = self.read(context.reader)
        return judge_fields(self, body) if body else MISSING


class ObjectExists(ObjectCheck):
    proves_arrival = True

    type: Literal["exists"] = "exists"

    @property
    def name(self) -> str:
        return f"{self.ref} exists"

    def observe(self, context: CheckContext) -> Observation:
        return Observation("ok", "It exists.") if self.read(context.reader) else MISSING


class ObjectAbsent(ObjectCheck):
    type: Literal["absent"] = "absent"
    uid: str | None = None
    """If set, a new object may take the name, as a StatefulSet's next pod does."""

    @property
    def name(self) -> str:
        return f"{self.ref} is gone"

    def observe(self, context: CheckContext) -> Observation:
        if not (body := self.read(context.reader)):
            return Observation("ok", "It no longer exists.")
        if self.uid and dig(body, "metadata", "uid") != self.uid:
            return Observation("ok", "It is gone, and a new object has taken its name.")
        if not dig(body, "metadata", "deletionTimestamp"):
            return Observation("undelivered", "It still exists.")
        finalizers = ", ".join(dig(body, "metadata", "finalizers") or ())
        return Observation("undelivered", f"It is terminating{f', and waits for {finalizers}' if finalizers else ''}.")


def judge_fields(check: FieldsHold, body: Object) -> Observation:
    found = [(each, value_at(body, each.steps)) for each in check.fields]
    wrong = [_mismatch(each, live) for each, live in found if not _holds(each, live)]
    right = [_match(each, live) for each, live in found]
    return Observation("undelivered" if wrong else "ok", "; ".join((wrong or right)[:MAX_SHOWN_FIELDS]) + ".")


def _match(expected: Expected, live: Any) -> str:
    if expected.order:
        return f"{spell(expected.steps)} is in the planned order"
    return f"{spell(expected.steps)} is {'as planned' if expected.sha256 else _shown(live)}"


def _mismatch(expected: Expected, live: Any) -> str:
    if expected.order:
        return f"{spell(expected.steps)} is not in the planned order"
    if expected.sha256:
        return f"{spell(expected.steps)} differs"
    return f"{spell(expected.steps)} is {_shown(live)}, not {_shown(expected.value)}"


def _holds(expected: Expected, live: Any) -> bool:
    if expected.order:
        return is_live_in_order(expected.order, live, expected.steps)
    if expected.sha256:
        return isinstance(live, str) and text_digest(live) == expected.sha256
    return live in (None, "") if expected.value is None else is_live_as(expected.value, live, expected.steps)


def _shown(value: Any) -> str:
    # An item that should be gone may hold anything, such as a password among the variables.
    if value is None or isinstance(value, dict):
        return "absent" if value is None else "present"
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= MAX_SHOWN_CHARS else "a long value"


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
