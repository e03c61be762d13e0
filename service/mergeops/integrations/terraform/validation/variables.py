"""Values that do not fit a variable's type, or that fail its `validation`."""

from collections.abc import Iterator
from typing import NamedTuple

from mergeops.apps.hcl import syntax
from mergeops.apps.hcl.traversal import parts_of
from mergeops.core.resources import SourceLine
from mergeops.integrations.terraform.render.expressions import EvaluationScope
from mergeops.integrations.terraform.render.modules import Module
from mergeops.integrations.terraform.render.sources import Declaration
from mergeops.integrations.terraform.render.values import Value, lines_of, make, number_of, origins
from mergeops.integrations.terraform.validation.declarations import variables_of
from mergeops.integrations.terraform.validation.mistake import (
    INVALID_VALUE,
    UNREAD,
    Mistake,
    assignment_of,
    nearest,
)

NOUNS = {
    "string": "a text",
    "number": "a number",
    "bool": "true or false",
    **dict.fromkeys(("list", "set", "tuple"), "a list"),
    **dict.fromkeys(("map", "object"), "a map"),
}


class Misfit(NamedTuple):
    problem: str
    value: Value
    type: syntax.Expression
    key: str = ""
    """The attribute that is missing, or that is one too many."""
    meant: str | None = None
    is_dropped: bool = False
    """Terraform drops an attribute that the type does not have, and says nothing."""


def variable_mistakes(module: Module) -> Iterator[Mistake]:
    for name, variable in variables_of(module.configuration).items():
        address, scope = f"{module.prefix}var.{name}", EvaluationScope(module, variable.path).uncertain
        default = variable.block.attributes.get("default")
        misfits = []
        if type := variable.block.expression("type"):
            given = [
                *([module.inputs[name]()] if name in module.inputs else []),
                *([scope.attribute(default)] if default else []),
            ]
            misfits = [each for value in given for each in _misfits(value, type, address, module)]
        yield from (_as_mistake(each, address, variable) for each in misfits)
        if all(each.is_dropped for each in misfits):
            yield from _failed_validations(module.resolve("var", [make(name)])[0], address, variable, scope)


def _as_mistake(misfit: Misfit, address: str, variable: Declaration) -> Mistake:
    # The value's own lines, and not those of its members.
    lines = [*origins(misfit.value, ()), SourceLine(variable.path, misfit.type.line)]
    removed = assignment_of(misfit.key) if misfit.key else ""
    if misfit.is_dropped:
        return Mistake(
            UNREAD, address, misfit.problem, lines, removed, misfit.meant, "medium" if misfit.meant else "low"
        )
    return Mistake(INVALID_VALUE, address, misfit.problem, lines, removed, misfit.meant)


def _misfits(value: Value, type: syntax.Expression, place: str, module: Module) -> Iterator[Misfit]:
    module.budget.spend()
    if value.data is None or value.is_opaque or not isinstance(type, syntax.Reference | syntax.Call):
        return
    if type.name in NOUNS and not _converts(value.data, type.name):
        yield Misfit(f"`{place}` has to be {NOUNS[type.name]}, but is {_noun_of(value.data)}.", value, type)
        return
    match type:
        case syntax.Call(_, "optional", (inner, *_)):
            yield from _misfits(value, inner, place, module)
        case syntax.Call(_, "list" | "set", (inner,)):
            yield from (each for member in value.data for each in _misfits(member, inner, f"{place}[*]", module))
        case syntax.Call(_, "map", (inner,)):
            for key, member in value.data.items():
                yield from _misfits(member, inner, f"{place}.{'*' if value.is_sensitive else key}", module)
        case syntax.Call(_, "tuple", (syntax.Tuple(_, items),)) if value.is_known:
            if len(items) != len(value.data):
                yield Misfit(f"`{place}` has to have {len(items)} items, but has {len(value.data)}.", value, type)
            for member, inner in zip(value.data, items, strict=False):
                yield from _misfits(member, inner, f"{place}[*]", module)
        case syntax.Call(_, "object", (syntax.Object(_, fields),)):
            types = {str(key.value): inner for key, inner in fields if isinstance(key, syntax.Literal)}
            yield from _object_misfits(value, types, place, module)


def _object_misfits(value: Value, types: dict[str, syntax.Expression], place: str, module: Module) -> Iterator[Misfit]:
    unset = [name for name in types if name not in value.data]
    required = [
        name for name in unset if not (isinstance(type := types[name], syntax.Call) and type.name == "optional")
    ]
    for name, member in value.data.items():
        if name in types:
            yield from _misfits(member, types[name], f"{place}.{name}", module)
        elif (meant := nearest(name, unset)) in required:
            required.remove(meant)
            yield Misfit(
                f"`{place}` has `{name}`, but lacks an attribute that it requires.", member, types[meant], name, meant
            )
        elif types and (meant or not module.prefix):
            # A module is often handed a whole object of which it needs a part.
            problem = f"The type of `{place}` has no attribute `{name}`, so Terraform drops it."
            yield Misfit(problem, member, syntax.Expression(0), name, meant, is_dropped=True)
    for name in required:
        yield Misfit(f"`{place}` lacks the attribute `{name}`, which it requires.", value, types[name], name)


def _converts(data: object, type: str) -> bool:
    if type in ("list", "set", "tuple", "map", "object"):
        return isinstance(data, dict if type in ("map", "object") else list)
    if type == "bool":
        return isinstance(data, bool) or data in ("true", "false", "1", "0")
    if type == "number":
        try:
            number_of(data)
        except (TypeError, ValueError):
            return False
    return not isinstance(data, list | dict)


def _noun_of(data: object) -> str:
    nouns = ((bool, "a boolean"), (str, "a text"), (list, "a list"), (dict, "a map"))
    return next((noun for type, noun in nouns if isinstance(data, type)), "a number")


def _failed_validations(value: Value, address: str, variable: Declaration, scope: EvaluationScope) -> Iterator[Mistake]:
    type = variable.block.expression("type")
    # A number that is sensitive is kept as text here, so it would not compare as it does in Terraform.
    if value.is_sensitive and not (isinstance(type, syntax.Reference) and type.name == "string"):
        return
    for validation in variable.block.nested("validation"):
        condition, message = validation.attributes.get("condition"), validation.expression("error_message")
        if not condition or _compares_collections(condition.expression):
            continue
        if (result := scope.attribute(condition)).data is False:
            # An interpolation might quote the value.
            reason = message.value if isinstance(message, syntax.Literal) else None
            problem = f"`{address}` fails its validation" + (
                f": {str(reason).strip().removesuffix('.')}." if reason else "."
            )
            yield Mistake(INVALID_VALUE, address, problem, lines_of(value, result), inputs=(value, result))


def _compares_collections(condition: syntax.Expression) -> bool:
    """To Terraform a list never equals a tuple, and mergeops does not tell the two apart."""
    calls = (part for part, _ in parts_of(condition) if isinstance(part, syntax.Call) and part.name in ("==", "!="))
    return any(isinstance(operand, syntax.Tuple | syntax.Object) for call in calls for operand in call.arguments)
