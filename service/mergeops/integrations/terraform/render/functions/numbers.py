"""Arithmetic, comparisons and network addresses."""

import math
import operator
from collections.abc import Callable
from ipaddress import ip_network
from typing import Any

from mergeops.integrations.terraform.render.functions.signature import Function, on_data
from mergeops.integrations.terraform.render.values import number_of

MAX_RANGE = 1024  # Terraform's own.


def _numeric(function: Callable[..., Any]) -> Function:
    def call(*arguments: Any) -> Any:
        result = function(*map(number_of, arguments))
        # This makes `4 / 2` an integer, and keeps integers from growing without end.
        return result if isinstance(result, bool | list) else number_of(result)

    return on_data(call)


def _range(*bounds: int) -> list[int]:
    numbers = range(*bounds)
    if len(numbers) > MAX_RANGE:
        raise ValueError("too many numbers")
    return list(numbers)


def _cidrsubnet(prefix: str, new_bits: Any, position: Any) -> str:
    network = ip_network(prefix, strict=False)
    length = network.prefixlen + int(number_of(new_bits))
    if not network.prefixlen <= length <= network.max_prefixlen:
        raise ValueError("no room for the subnet")
    return f"{network[int(number_of(position)) << (network.max_prefixlen - length)]}/{length}"


FUNCTIONS: dict[str, Function] = {
    "+": _numeric(operator.add),
    "-": _numeric(operator.sub),
    "*": _numeric(operator.mul),
    "/": _numeric(operator.truediv),
    "%": _numeric(math.fmod),
    "<": _numeric(operator.lt),
    "<=": _numeric(operator.le),
    ">": _numeric(operator.gt),
    ">=": _numeric(operator.ge),
    "abs": _numeric(abs),
    "ceil": _numeric(math.ceil),
    "cidrhost": on_data(lambda prefix, host: str(ip_network(prefix, strict=False)[int(number_of(host))])),
    "cidrsubnet": on_data(_cidrsubnet),
    "floor": _numeric(math.floor),
    "max": _numeric(lambda *numbers: max(numbers)),
    "min": _numeric(lambda *numbers: min(numbers)),
    "pow": _numeric(math.pow),
    "range": _numeric(_range),
    "sum": on_data(lambda numbers: sum(map(number_of, numbers))),
}
