"""How much of its arguments a function has to know."""

from collections.abc import Callable
from typing import Any

from mergeops.integrations.terraform.render.values import Value, as_sensitive, lift, make, plain

Function = Callable[..., Value]


class NotKnownError(Exception):
    """The result depends on something unknown."""


def on_data(function: Callable[..., Any]) -> Function:
    """For a function of plain data. Everything in its arguments goes into the result."""

    def call(*arguments: Value) -> Value:
        require_known(*arguments)
        result = lift(function(*map(plain, arguments)), arguments)
        return as_sensitive(result) if any(argument.is_sensitive for argument in arguments) else result

    return call


def on_members(function: Callable[..., Any]) -> Function:
    """For a function that only rearranges members, which stay values: they may be unknown, and keep their lines."""

    def call(*arguments: Value) -> Value:
        require_shape(*arguments)
        result = function(*(argument.data for argument in arguments))
        traces = tuple(argument.trace for argument in arguments)
        return result.via(traces) if isinstance(result, Value) else make(result, traces)

    return call


def require_known(*values: Value) -> None:
    if not all(value.is_known for value in values):
        raise NotKnownError


def require_shape(*values: Value) -> None:
    if any(value.is_opaque for value in values):
        raise NotKnownError
