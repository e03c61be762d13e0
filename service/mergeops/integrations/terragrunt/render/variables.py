"""What Terragrunt gives to each of a module's variables."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from mergeops.apps.hcl import file_names, syntax
from mergeops.integrations.terraform.render import functions
from mergeops.integrations.terraform.render.expressions import EvaluationScope
from mergeops.integrations.terraform.render.merging import known_keys, layers_of, merged_member
from mergeops.integrations.terraform.render.modules import Module, marked_secret, variable_value
from mergeops.integrations.terraform.render.sources import Declaration
from mergeops.integrations.terraform.render.values import Value, describe, make, text_of, unknown
from mergeops.integrations.terraform.render.variants import in_order
from mergeops.integrations.terragrunt.config.arguments import ExtraArguments
from mergeops.integrations.terragrunt.config.file import Config

SCALAR_TYPES = ("string", "number", "bool")


class Layer(NamedTuple):
    values: Value
    """A map, which may be unknown."""
    is_text: bool
    """Whether its values travel as text, which Terraform reads according to the variable's type."""


def variable_layers(module: Module, config: Config, arguments: ExtraArguments) -> list[Layer]:
    """A later one wins."""
    sources, inputs = module.sources, config.section("inputs") or make({})
    automatic = in_order(list(filter(file_names.is_automatic, sources.tree.folders.get(module.folders[0], ()))))
    assigned = sources.variables(tuple(automatic)).items()
    in_files = make({name: EvaluationScope(module, path).attribute(each) for name, (path, each) in assigned})
    return [
        *(Layer(each, is_text=True) for each in (*layers_of(inputs), *arguments.environment)),
        Layer(in_files, is_text=False),
        *(Layer(*each) for each in arguments.command_line),
    ]


def variable_inputs(module: Module, layers: list[Layer]) -> dict[str, Callable[[], Value]]:
    """For each variable that is given a value, or may be, how to work it out."""
    is_open = any(each.values.is_opaque for each in layers)
    names = {name for each in layers for name in known_keys(each.values)}
    variables = (each for key, each in module.configuration.named.items() if key[0] == "variable" and key[1:])
    return {
        each.block.labels[0]: partial(_given, module, each, layers)
        for each in variables
        if is_open or each.block.labels[0] in names
    }


def all_inputs(layers: list[Layer]) -> dict[str, Value]:
    """For a module that was not read, so that nothing is known of its variables."""
    found: dict[str, Value | None] = {name: None for each in layers for name in known_keys(each.values)}
    for layer in layers:
        found = {name: merged_member(layer.values, name, value) for name, value in found.items()}
    unseen = [each.values for each in layers if each.values.is_opaque]
    return {name: value for name, value in found.items() if value} | ({"*": make(unseen)} if unseen else {})


def _given(module: Module, variable: Declaration, layers: list[Layer]) -> Value:
    block, name = variable.block, variable.block.labels[0]
    value: Value | None = None
    for values, is_text in layers:
        if isinstance(values.data, dict) and name in values.data:
            given: Value = values.data[name].via(values.trace)
            value = _as_terraform_reads(given, block.expression("type")) if is_text else given
        elif values.is_opaque:
            if value is None and "default" in block.attributes:
                value = variable_value(block, None, EvaluationScope(module, variable.path))
            # The unknown's spelling holds what it may override, which must not show a secret.
            value = merged_member(values, name, value and marked_secret(block, value))
    assert value
    return value


def _as_terraform_reads(value: Value, type: syntax.Expression | None) -> Value:
    """Terragrunt writes all but a string as JSON, and Terraform parses that only for a variable of a complex type."""
    if type and not (isinstance(type, syntax.Reference) and type.name in SCALAR_TYPES):
        if isinstance(value.data, str) and not (isinstance(type, syntax.Reference) and type.name == "any"):
            decoded = functions.call("jsondecode", [value])
            return unknown(f"parse({describe(value)})", value) if decoded.has_failed else decoded
        return value
    if isinstance(value.data, dict | list):
        return functions.call("jsonencode", [value])
    return value._replace(data=text_of(value.data)) if not type and isinstance(value.data, int | float) else value
