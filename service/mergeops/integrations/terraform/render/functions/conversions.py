"""Functions that change what a scalar counts as."""

from typing import Any

from mergeops.integrations.terraform.render.functions.signature import Function, on_data
from mergeops.integrations.terraform.render.text import joined
from mergeops.integrations.terraform.render.values import Value, as_sensitive, number_of, truth_of


def _bool(data: Any) -> bool:
    truth = truth_of(data)
    if truth is None:
        raise TypeError("not a bool")
    return truth


def _tostring(value: Value) -> Value:
    return value if value.data is None else joined([value])


def _nonsensitive(value: Value) -> Value:
    """The mark stays: what a run may print is not always fit for a comment on a PR."""
    return value


FUNCTIONS: dict[str, Function] = {
    "!": on_data(lambda data: not _bool(data)),
    "nonsensitive": _nonsensitive,
    "sensitive": as_sensitive,
    "tobool": on_data(lambda data: None if data is None else _bool(data)),
    "tonumber": on_data(lambda data: None if data is None else number_of(data)),
    "tostring": _tostring,
}
