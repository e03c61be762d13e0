"""Functions that can decide without all of their arguments."""

from functools import partial

from mergeops.integrations.terraform.render.functions.signature import Function, require_known, require_shape
from mergeops.integrations.terraform.render.values import Value, make, text_of, truth_of


def _try(*attempts: Value) -> Value:
    for attempt in attempts:
        if not attempt.has_failed:
            require_shape(attempt.document or attempt)
            return attempt
    raise ValueError("all have failed")


def _can(attempt: Value) -> Value:
    if not attempt.has_failed:
        require_shape(attempt)
    return make(not attempt.has_failed, attempt)


def _coalesce(*candidates: Value, empty: tuple[object, ...]) -> Value:
    for position, candidate in enumerate(candidates):
        _require_success(candidate)
        require_shape(candidate.document or candidate)
        if candidate.data not in empty:
            return candidate.via(candidates[:position])
    raise ValueError("all are empty")


def _lookup(collection: Value, key: Value, *default: Value) -> Value:
    _require_success(collection, key)
    require_shape(collection, key)
    member = collection.data.get(text_of(key.data)) or default[0]
    return member.via(collection.trace, key)


def _logical(*operands: Value, decided_by: bool) -> Value:
    truths = [truth_of(operand.data) for operand in operands]
    if decided_by not in truths:
        _require_success(*operands)
        require_known(*operands)
        if None in truths:
            raise TypeError("not a bool")
    return make(decided_by if decided_by in truths else not decided_by, operands)


def _require_success(*values: Value) -> None:
    if any(value.has_failed and value.is_opaque for value in values):
        raise ValueError("an argument failed")


FUNCTIONS: dict[str, Function] = {
    "try": _try,
    "can": _can,
    "coalesce": partial(_coalesce, empty=(None, "")),
    "coalescelist": partial(_coalesce, empty=(None, [])),
    "lookup": _lookup,
    "&&": partial(_logical, decided_by=False),
    "||": partial(_logical, decided_by=True),
}
