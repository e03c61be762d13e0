"""Whether an object is there, and holds what was planned, once the API server has put it in its own words."""

import json
from typing import Any

from mergeops.actions.checks import Expected, FieldsHold, ObjectAbsent
from mergeops.actions.kubernetes.expectations import text_digest
from mergeops.apply.verify.verdict import Verdict
from mergeops.apps.fields import spell, value_at
from mergeops.apps.live_values import is_live_as, is_live_in_order
from mergeops.apps.resources import dig
from mergeops.systems.cluster import Object

MAX_SHOWN_FIELDS = 5
MAX_SHOWN_CHARS = 200


def judge_fields(check: FieldsHold, body: Object) -> Verdict:
    found = [(each, value_at(body, each.steps)) for each in check.fields]
    wrong = [_mismatch(each, live) for each, live in found if not _holds(each, live)]
    right = [_match(each, live) for each, live in found]
    return Verdict("undelivered" if wrong else "ok", "; ".join((wrong or right)[:MAX_SHOWN_FIELDS]) + ".")


def judge_absence(check: ObjectAbsent, body: Object | None) -> Verdict:
    if not body:
        return Verdict("ok", "It no longer exists.")
    if check.uid and dig(body, "metadata", "uid") != check.uid:
        return Verdict("ok", "It is gone, and a new object has taken its name.")
    if not dig(body, "metadata", "deletionTimestamp"):
        return Verdict("undelivered", "It still exists.")
    finalizers = ", ".join(dig(body, "metadata", "finalizers") or ())
    return Verdict("undelivered", f"It is terminating{f', and waits for {finalizers}' if finalizers else ''}.")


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
