"""Terragrunt's own functions, and Terraform's that read files.

Any other function of Terragrunt's asks the machine or a cloud, as `get_aws_account_id` does. The evaluator does not
know it, and so gives an unknown value.
"""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

from mergeops.apps.hcl import syntax
from mergeops.apps.tree import ancestors
from mergeops.integrations.terraform.render import functions
from mergeops.integrations.terraform.render.expressions import EvaluationScope
from mergeops.integrations.terraform.render.files import Files, reads_files
from mergeops.integrations.terraform.render.modules import sensitive_by_name
from mergeops.integrations.terraform.render.values import Value, describe, lift, lines_of, make
from mergeops.integrations.terragrunt.config.merging import deep_merge
from mergeops.integrations.terragrunt.config.reader import CHECKOUT, Reader, absolute
from mergeops.integrations.terragrunt.config.tfvars import tfvars_as_json
from mergeops.integrations.terragrunt.unit import UNIT_FILE

COMMANDS = {
    "get_terraform_commands_that_need_vars": "apply console destroy import plan push refresh",
    "get_terraform_commands_that_need_locking": "apply destroy import plan refresh taint untaint",
    "get_terraform_commands_that_need_input": "apply import init plan refresh",
    "get_terraform_commands_that_need_parallelism": "apply plan destroy",
}


class Caller(ABC):
    """The file in which a function is called."""

    reader: Reader
    path: str
    folder: str

    @abstractmethod
    def included_folder(self, name: str | None) -> str | None:
        """The folder of the included file that the path functions are relative to."""

    @abstractmethod
    def read(self, path: str) -> Value:
        """Another file of Terragrunt's, evaluated."""


@dataclass(frozen=True)
class Invocation:
    config: Caller
    call: syntax.Call
    arguments: list[Value]
    scope: EvaluationScope

    @property
    def reader(self) -> Reader:
        return self.config.reader

    @property
    def unknown(self) -> Value:
        return functions.call(self.call.name, self.arguments)

    def text(self, position: int) -> str | None:
        data = self.arguments[position].data if position < len(self.arguments) else None
        return data if isinstance(data, str) else None

    def missing(self) -> Value:
        """The result for a file that git does not have. A step before Terragrunt may write it, so it is unknown."""
        if not self.arguments or self.arguments[0].is_known:
            self.scope.fail(self.call.name, self.arguments, self.call.line)
            return self.unknown._replace(has_failed=True)
        return self.unknown


def call_function(config: Caller, call: syntax.Call, arguments: list[Value], scope: EvaluationScope) -> Value | None:
    """None for a function that needs nothing of Terragrunt's."""
    invocation = Invocation(config, call, arguments, scope)
    if call.name in COMMANDS:
        return lift(COMMANDS[call.name].split())
    if call.name in PATHS:
        parent = config.included_folder(invocation.text(0)) if call.name in RELATIVE_TO_INCLUDE else ""
        return invocation.unknown if parent is None else make(PATHS[call.name](config, parent))
    if call.name == "find_in_parent_folders":
        return _find_in_parent_folders(invocation)
    function = _terraforms_own if reads_files(call.name) else WITH_ARGUMENTS.get(call.name)
    return function(invocation) if function and arguments else None


def _relative(folder: str, start: str) -> str:
    return posixpath.relpath(f"/{folder}", f"/{start}")


def _find_in_parent_folders(call: Invocation) -> Value:
    named, *fallback = call.arguments or [make(UNIT_FILE)]
    tree, parents = call.reader.tree, list(ancestors(call.config.folder))
    if not isinstance(named.data, str):
        call.reader.consider(parents, named)
        return call.unknown
    for parent in parents:
        path = posixpath.normpath(posixpath.join(parent, named.data or UNIT_FILE))
        if (real := call.reader.locate("", path)) in tree.files or real in tree.folders:
            return make(posixpath.normpath(absolute(path)), named)
    return fallback[0] if fallback else call.missing()


def _read_terragrunt_config(call: Invocation) -> Value:
    named, *default = call.arguments
    if isinstance(named.data, str) and call.reader.locate(call.config.folder, named.data) in call.reader.tree.folders:
        named = make(f"{named.data}/{UNIT_FILE}", named)
    if not (path := call.reader.find(call.config.folder, named)):
        return default[0] if default and named.is_known else call.missing()
    if path.endswith(".json"):
        return functions.call("jsondecode", [tfvars_as_json(call.reader.tree, path)]).via(named)
    return call.config.read(path).via(named)


def _read_tfvars_file(call: Invocation) -> Value:
    path = call.reader.find(call.config.folder, call.arguments[0])
    return tfvars_as_json(call.reader.tree, path).via(call.arguments[0]) if path else call.missing()


def _sops_decrypt_file(call: Invocation) -> Value:
    if path := call.reader.find(call.config.folder, call.arguments[0]):
        call.reader.cannot_judge(path, f"{path} is encrypted, so what it gives to Terraform is not known. Run a plan.")
    return call.unknown


def _terraforms_own(call: Invocation) -> Value:
    """These are relative to the file that calls them, even if that is an included one."""
    reader, (named, *rest), name = call.reader, call.arguments, call.call.name
    is_unit = call.config.path == reader.entry.path
    folder = call.config.folder if is_unit else posixpath.dirname(call.config.path)
    if not reader.find(folder, named) and (named.is_opaque or name not in ("fileexists", "fileset")):
        return call.missing()
    if not isinstance(named.data, str) or (path := reader.locate(folder, named.data)) is None:
        return call.unknown
    value = Files(reader.sources, "").call(name, [make(path, named), *rest], call.scope, call.call.line)
    if name == "fileset":
        reader.files.update(line.path for line in lines_of(*value.members))
    return value


def _get_env(call: Invocation) -> Value:
    (named, *default), name = call.arguments, call.text(0) or ""
    if implied := dict(call.reader.entry.environment).get(name):
        return make(implied, named)
    return functions.call("get_env", [named, *(sensitive_by_name(name, each) for each in default)])


def _run_cmd(call: Invocation) -> Value:
    return call.reader.commands.setdefault(describe(call.unknown), call.unknown.via(call.scope.at(call.call.line)))


def _abspath(call: Invocation) -> Value:
    path = call.text(0) or ""
    return make(posixpath.normpath(path), *call.arguments) if path.startswith("/") else call.unknown


RELATIVE_TO_INCLUDE = ("get_parent_terragrunt_dir", "path_relative_from_include", "path_relative_to_include")
# Each takes the calling file, and the folder of the included one.
PATHS: dict[str, Callable[[Caller, str], str]] = {
    "get_original_terragrunt_dir": lambda config, _: absolute(config.reader.entry.folder),
    "get_parent_terragrunt_dir": lambda _, parent: absolute(parent),
    "get_path_from_repo_root": lambda config, _: config.folder or ".",
    "get_path_to_repo_root": lambda config, _: _relative("", config.folder),
    "get_repo_root": lambda _, __: CHECKOUT,
    "get_terragrunt_dir": lambda config, _: absolute(config.folder),
    "path_relative_from_include": lambda config, parent: _relative(parent, config.folder),
    "path_relative_to_include": lambda config, parent: _relative(config.folder, parent),
}
READING: dict[str, Callable[[Invocation], Value]] = {
    "read_terragrunt_config": _read_terragrunt_config,
    "read_tfvars_file": _read_tfvars_file,
    "sops_decrypt_file": _sops_decrypt_file,
}
WITH_ARGUMENTS: dict[str, Callable[[Invocation], Value]] = {
    **READING,
    "abspath": _abspath,
    "deep_merge": lambda call: reduce(deep_merge, call.arguments),
    "get_env": _get_env,
    "mark_as_read": lambda call: call.arguments[0],
    "run_cmd": _run_cmd,
}
