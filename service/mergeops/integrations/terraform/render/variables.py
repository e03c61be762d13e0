"""Gives an input the shape that its `variable` block declares."""

from contextlib import suppress

from mergeops.apps.hcl import syntax
from mergeops.integrations.terraform.render.expressions import Scope
from mergeops.integrations.terraform.render.functions.collections import as_set
from mergeops.integrations.terraform.render.unknowns import unknown
from mergeops.integrations.terraform.render.values import Value, as_sensitive, make, number_of, text_of, truth_of
from mergeops.secrets.in_value import secret_sign
from mergeops.secrets.names import SECRET_MEANINGS, meaning_of
from mergeops.secrets.places import Place


def variable_value(variable: syntax.Block, given: Value | None, scope: Scope) -> Value:
    name, default = variable.labels[0], variable.attributes.get("default")
    if default and (given is None or (given.data is None and variable.literal("nullable") is False)):
        given = scope.attribute(default)
    if given is None:
        return unknown(f"var.{name}").via(scope.at(variable.line))
    scope.surroundings.budget.spend(given.size)
    value = _converted(given, variable.expression("type"), scope)
    return as_sensitive(value) if variable.literal("sensitive") is True else sensitive_by_name(name, value)


def sensitive_by_name(name: str, value: Value) -> Value:
    """Once it is part of other text, nothing else would tell that a password is one."""
    return _sensitive_by_place(Place((name,)), value) if meaning_of(name) in SECRET_MEANINGS else value


def _sensitive_by_place(place: Place, value: Value) -> Value:
    match value.data:
        case dict(members):
            marked = {key: _sensitive_by_place(place.member(key), member) for key, member in members.items()}
            return make(marked, value.trace)
        case list(members):
            items = [_sensitive_by_place(place.item(None), member) for member in members]
            return make(type(members)(items), value.trace)
    return as_sensitive(value) if isinstance(value.data, str) and secret_sign(place, value.data) else value


def _converted(value: Value, type: syntax.Expression | None, scope: Scope) -> Value:
    match type, value.data:
        case syntax.Reference(_, name), str() | int() | float() if not value.is_sensitive:
            return _converted_scalar(value, name)
        case syntax.Call(_, "list" | "set" as kind, (member_type,)), list(members):
            converted = [_converted(member, member_type, scope) for member in members]
            return make(as_set(converted) if kind == "set" else converted, value.trace)
        case syntax.Call(_, "map", (member_type,)), dict(members):
            return make({key: _converted(member, member_type, scope) for key, member in members.items()}, value.trace)
        case syntax.Call(_, "object", (syntax.Object(_, fields),)), dict(members):
            types = {str(key.value): field for key, field in fields if isinstance(key, syntax.Literal)}
            return make({key: _field(members.get(key), field, scope) for key, field in types.items()}, value.trace)
    return value


def _field(given: Value | None, type: syntax.Expression, scope: Scope) -> Value:
    scope.surroundings.budget.spend()
    value = given or make(None)
    match type:
        case syntax.Call(_, "optional", (inner, default)) if value.data is None:
            return _converted(scope.evaluate(default).via(value.trace), inner, scope)
        case syntax.Call(_, "optional", (inner, *_)):
            return _converted(value, inner, scope)
    return _converted(value, type, scope)


def _converted_scalar(value: Value, type: str) -> Value:
    with suppress(TypeError, ValueError):
        if type == "number":
            return make(number_of(value.data), value.trace)
        if type == "bool" and truth_of(value.data) is not None:
            return make(truth_of(value.data), value.trace)
    return value._replace(data=text_of(value.data)) if type == "string" else value
