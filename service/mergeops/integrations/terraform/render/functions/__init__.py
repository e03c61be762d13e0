"""Terraform's functions and operators. One that is missing here, or that needs an unknown input, gives an unknown."""

from mergeops.integrations.terraform.render.functions import (
    choices,
    collections,
    conversions,
    encodings,
    numbers,
    strings,
)
from mergeops.integrations.terraform.render.functions.signature import Function, NotKnownError
from mergeops.integrations.terraform.render.merging import layers_of
from mergeops.integrations.terraform.render.values import Value, describe, unknown

FUNCTIONS: dict[str, Function] = {
    name: function
    for group in (choices, collections, conversions, encodings, numbers, strings)
    for name, function in group.FUNCTIONS.items()
}
BAD_ARGUMENTS = (TypeError, ValueError, LookupError, ArithmeticError, AttributeError)


def call(name: str, arguments: list[Value]) -> Value:
    has_failed = name not in choices.FUNCTIONS and any(argument.has_failed for argument in arguments)
    try:
        if name in FUNCTIONS and not has_failed:
            return FUNCTIONS[name](*arguments)
    except NotKnownError:
        pass
    except BAD_ARGUMENTS:
        has_failed = True
    result = unknown(_spelled(name, list(map(describe, arguments))), *arguments, has_failed=has_failed)
    if name == "merge" and all(each.is_opaque or isinstance(each.data, dict | None) for each in arguments):
        return result._replace(layers=tuple(layer for each in arguments for layer in layers_of(each)))
    return result


def _spelled(name: str, arguments: list[str]) -> str:
    if name[0].isalpha():
        return f"{name}({', '.join(arguments)})"
    if len(arguments) == 2:
        return f"({arguments[0]} {name} {arguments[1]})"
    return f"!{arguments[0]}" if name == "!" else f"{arguments[0]}{name}"
