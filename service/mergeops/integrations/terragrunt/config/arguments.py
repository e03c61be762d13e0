"""Sorts a unit's `extra_arguments` into the variables that they set and all else."""

import re
from dataclasses import dataclass, field

from mergeops.integrations.terraform.render.values import Value, describe, innermost_pieces, known_text, make, unknown
from mergeops.integrations.terragrunt.config.entry import member
from mergeops.integrations.terragrunt.config.file import Config
from mergeops.integrations.terragrunt.config.tfvars import tfvars

OPTION = re.compile(r"--?(var|var-file)(?:=(.*))?", re.DOTALL)
FROM_ENVIRONMENT = "TF_VAR_"


@dataclass
class ExtraArguments:
    environment: list[Value] = field(default_factory=list)
    """Maps of variables that reach Terraform as environment variables."""
    command_line: list[tuple[Value, bool]] = field(default_factory=list)
    """Maps of variables that win over tfvars files, a later over an earlier, each with whether it holds only text."""
    others: dict[str, Value] = field(default_factory=dict)
    """By the block's name, what sets no variable of a plan or an apply."""


def extra_arguments(config: Config) -> ExtraArguments:
    found, blocks = ExtraArguments(), member(config.section("terraform"), "extra_arguments")
    for name, block in blocks.data.items() if blocks and isinstance(blocks.data, dict) else ():
        commands = member(block, "commands") or make([])
        if commands.is_known and not any(each.data in ("plan", "apply") for each in commands.members):
            found.others[name] = block
            continue
        others = [*_read_options(config, _items(block, "arguments"), found), *_read_environment(block, found)]
        for key in ("required_var_files", "optional_var_files"):
            for named in _items(block, key):
                found.command_line += _var_file(config, named, is_required=key == "required_var_files")
        if others:
            found.others[name] = make(others, block.trace)
    return found


def _items(block: Value, key: str) -> list[Value]:
    """An unknown list is one unknown item."""
    items = member(block, key) or make([])
    return [items] if items.is_opaque else [each.via(items.trace) for each in items.members]


def _read_options(config: Config, arguments: list[Value], found: ExtraArguments) -> list[Value]:
    """Returns the arguments that set no variable."""
    others, remaining = [], iter(arguments)
    for argument in remaining:
        if not (option := OPTION.fullmatch(_text(argument))):
            others.append(argument)
            continue
        operand = next(remaining, make("")) if option[2] is None else argument
        text = _text(operand) if option[2] is None else option[2]
        if option[1] == "var":
            name, _, value = text.partition("=")
            given = make(type(operand.data)(value), operand) if isinstance(operand.data, str) else operand
            found.command_line.append((make({name: given}), True))
        elif operand.is_known:
            found.command_line += _var_file(config, make(text, operand), is_required=True)
        else:
            config.reader.consider([config.folder], operand, text)
            found.command_line.append((_unread(operand), False))
    return others


def _read_environment(block: Value, found: ExtraArguments) -> list[Value]:
    """Returns the environment variables that set no variable."""
    variables = member(block, "env_vars") or make({})
    if not isinstance(variables.data, dict):
        found.environment.append(variables)
        return [variables]
    own = {name: value for name, value in variables.data.items() if name.startswith(FROM_ENVIRONMENT)}
    found.environment.append(make({name.removeprefix(FROM_ENVIRONMENT): value for name, value in own.items()}))
    return [make({name: value}) for name, value in variables.data.items() if name not in own]


def _var_file(config: Config, named: Value, *, is_required: bool) -> list[tuple[Value, bool]]:
    if path := config.reader.find(config.folder, named):
        return [(tfvars(config.reader.tree, path).via(named), False)]
    if named.is_known and not is_required:
        return []
    config.reader.note(config.path, f"The var file {describe(named)} was not found in the repository.")
    return [(_unread(named), False)]


def _unread(named: Value) -> Value:
    return unknown(f"var_file({describe(named)})", named)


def _text(argument: Value) -> str:
    return argument.data if isinstance(argument.data, str) else "".join(map(known_text, innermost_pieces(argument)))
