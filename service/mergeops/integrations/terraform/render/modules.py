"""One instance of a module. Variables, locals and outputs come in any order, so each is evaluated when first needed."""

import posixpath
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import quote

from mergeops.apps.hcl import syntax
from mergeops.apps.hcl.file_names import configuration_files, is_local, locate
from mergeops.apps.hcl.syntax import LimitError
from mergeops.integrations.terraform.render import blocks
from mergeops.integrations.terraform.render.blocks import Instance
from mergeops.integrations.terraform.render.expressions import EvaluationScope, Failure
from mergeops.integrations.terraform.render.files import Files, reads_files
from mergeops.integrations.terraform.render.functions.collections import as_set
from mergeops.integrations.terraform.render.limits import MAX_MODULE_DEPTH, SIZE_PER_STEP, Budget
from mergeops.integrations.terraform.render.remote.downloads import Unread
from mergeops.integrations.terraform.render.sources import Declaration, Sources
from mergeops.integrations.terraform.render.values import (
    Trace,
    Value,
    as_sensitive,
    make,
    number_of,
    text_of,
    truth_of,
    unknown,
)
from mergeops.secrets.in_value import secret_sign
from mergeops.secrets.names import SECRET_MEANINGS, meaning_of
from mergeops.secrets.places import Place

ORIGIN = ("source", "version")


def is_remote(call: Declaration) -> bool:
    return not is_local(str(call.block.literal("source")))


@dataclass
class Module:
    sources: Sources
    budget: Budget
    folders: tuple[str, ...]
    """The root's folder first, its own last."""
    inputs: Mapping[str, Callable[[], Value]]
    prefix: str = ""
    trace: Trace = ()
    """The lines that make it exist."""
    is_certain: bool = True
    """False if only a run could tell whether it exists."""
    installed_at: str = ""
    """For a module in a fetched package, the path under which Terraform would see that package."""
    names_own_folder: bool = False
    """Whether `path.module` was needed, so that the other files there may matter."""
    failures: list[Failure] = field(default_factory=list)
    _values: dict[str, Value] = field(default_factory=dict)
    _pending: set[str] = field(default_factory=set)
    _instances: dict[tuple[str, ...], list[Instance]] = field(default_factory=dict)
    _children: dict[str, "Module"] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.configuration = self.sources.configuration(self.folders[-1])

    def instances(self, declaration: Declaration) -> list[Instance]:
        key = (declaration.block.type, *declaration.block.labels)
        if key not in self._instances:
            self._instances[key] = blocks.instances(declaration.block, EvaluationScope(self, declaration.path))
        return self._instances[key]

    @property
    def is_fetched(self) -> bool:
        return self.sources.tree.mount_of(self.folders[-1]) is not None

    def called(self, call: Declaration) -> str | Unread | None:
        """The module's folder, which for a remote one is in a mount. None if a local path leads to no module."""
        source, version = (call.block.literal(name) for name in ORIGIN)
        if not isinstance(source, str) or (version is None and "version" in call.block.attributes):
            return Unread("its address is computed", "limit")
        if is_remote(call):
            return self.sources.remote_module(source, str(version or ""))
        folder = locate(self.sources.tree, self.folders[-1], source)
        return folder if folder is not None and configuration_files(self.sources.tree, folder) else None

    def called_folder(self, call: Declaration) -> str | None:
        """None unless the module can be read."""
        return folder if isinstance(folder := self.called(call), str) else None

    def child(self, call: Declaration, instance: Instance, folder: str) -> "Module":
        prefix = f"{self.prefix}module.{call.block.labels[0]}{instance.suffix}."
        if prefix not in self._children:
            if folder in self.folders:
                raise LimitError("the module calls itself")
            if len(self.folders) > MAX_MODULE_DEPTH:
                raise LimitError(f"modules are nested more than {MAX_MODULE_DEPTH} deep")
            self.budget.spend(SIZE_PER_STEP * len(call.block.attributes))
            inputs = {name: partial(instance.scope.attribute, given) for name, given in call.block.attributes.items()}
            # Whatever a fetched module holds is there because of its `source` and `version`.
            origin = tuple(inputs[name]() for name in ORIGIN if name in inputs) if is_remote(call) else ()
            trace = (instance.scope.at(call.block.line), origin, instance.trace, self.trace)
            folders, is_certain = (*self.folders, folder), self.is_certain and not instance.undecided
            child = Module(self.sources, self.budget, folders, inputs, prefix, trace, is_certain)
            child.installed_at = self._install(prefix, folder) if is_remote(call) else self.installed_at
            self._children[prefix] = child
        return self._children[prefix]

    def _install(self, prefix: str, folder: str) -> str:
        """Gives a package a path like the one that Terraform would, which is the same for all of its versions."""
        mount, path = self.sources.tree.mount_of(folder), f".terraform/modules/{quote(prefix[:-1], safe='')}"
        assert mount
        self.sources.aliases[path] = mount.root
        return path

    def _path(self, label: str) -> str:
        self.names_own_folder |= label == "module"
        if label == "module" and self.installed_at:
            return self.installed_at + self.folders[-1].removeprefix(self.sources.aliases[self.installed_at])
        return posixpath.relpath(f"/{self.folders[-1 if label == 'module' else 0]}", f"/{self.folders[0]}")

    def call_on_files(self, call: syntax.Call, arguments: list[Value], caller: EvaluationScope) -> Value | None:
        if reads_files(call.name) and arguments:
            return Files(self.sources, self.folders[0]).call(call.name, arguments, caller, call.line)
        return None

    def resolve(self, name: str, keys: list[Value]) -> tuple[Value, list[Value]]:
        count = 2 if name in ("data", "ephemeral") else 1
        labels = tuple(key.data for key in keys[:count] if isinstance(key.data, str))
        if len(labels) < count:
            return unknown(name), keys
        label, rest, spelled = labels[0], keys[count:], ".".join((name, *labels))
        match name:
            case "var" if variable := self.configuration.named.get(("variable", label)):
                return self._once(variable.path, spelled, partial(self._variable, variable)), rest
            case "local" if label in self.configuration.locals:
                return self._once(self.configuration.locals[label].path, spelled, partial(self._local, label)), rest
            case "terraform" if label in self.sources.holes:
                return self.sources.holes[label], rest
            case "path":
                return make(self._path(label)), rest
            case "module" if call := self.configuration.named.get(("module", label)):
                return self._module(call, rest)
        key = (name, *labels) if count == 2 else ("resource", name, label)
        if resource := self.configuration.named.get(key):
            return self._once(resource.path, spelled, partial(self._placeholders, resource, spelled)), rest
        return unknown(spelled), rest

    def _once(self, path: str, name: str, compute: Callable[[], Value]) -> Value:
        if name not in self._values:
            if name in self._pending:
                self.sources.note(path, f"{name} depends on itself.")
                return unknown(self.prefix + name)
            self._pending.add(name)
            try:
                # An error in a named value would stop Terraform, so no `try` elsewhere may take it for its own.
                self._values[name] = compute()._replace(has_failed=False)
            finally:
                self._pending.remove(name)
        return self._values[name]

    def _variable(self, variable: Declaration) -> Value:
        given = self.inputs.get(variable.block.labels[0])
        return variable_value(variable.block, given() if given else None, EvaluationScope(self, variable.path))

    def _local(self, name: str) -> Value:
        path, attribute = self.configuration.locals[name]
        return sensitive_by_name(name, EvaluationScope(self, path).attribute(attribute))

    def _placeholders(self, declaration: Declaration, name: str) -> Value:
        """A resource's attributes come from its provider, but which instances there are may be known."""
        return self._collected(declaration, name, lambda instance: unknown(self.prefix + name + instance.suffix))

    def _collected(self, declaration: Declaration, name: str, value_of: Callable[[Instance], Value]) -> Value:
        found, attributes = self.instances(declaration), declaration.block.attributes
        if any(instance.undecided for instance in found):
            return unknown(self.prefix + name)
        if "count" in attributes:
            return make([value_of(instance).via(instance.trace) for instance in found])
        if "for_each" in attributes:
            return make({str(instance.key): value_of(instance).via(instance.trace) for instance in found})
        return value_of(found[0])

    def _module(self, call: Declaration, keys: list[Value]) -> tuple[Value, list[Value]]:
        name, folder = f"module.{call.block.labels[0]}", self.called_folder(call)
        if folder is None:
            return self._once(call.path, name, partial(self._placeholders, call, name)), keys
        # Two modules may use each other's outputs, so only the output that is asked for is evaluated.
        position = int(any(argument in call.block.attributes for argument in blocks.REPETITION))
        wanted = keys[position].data if len(keys) > position and isinstance(keys[position].data, str) else None

        def outputs(instance: Instance) -> Value:
            return self.child(call, instance, folder)._outputs(wanted)

        return self._once(call.path, f"{name}.{wanted or '*'}", partial(self._collected, call, name, outputs)), keys

    def _outputs(self, wanted: str | None) -> Value:
        outputs = {}
        for name in [wanted] if wanted else [key[-1] for key in self.configuration.named if key[0] == "output"]:
            output = self.configuration.named.get(("output", name))
            if output and "value" in output.block.attributes:
                compute = partial(EvaluationScope(self, output.path).attribute, output.block.attributes["value"])
                outputs[name] = self._once(output.path, f"output.{name}", compute)
        return make(outputs)


def variable_value(variable: syntax.Block, given: Value | None, scope: EvaluationScope) -> Value:
    name, default = variable.labels[0], variable.attributes.get("default")
    if default and (given is None or (given.data is None and variable.literal("nullable") is False)):
        given = scope.attribute(default)
    if given is None:
        return unknown(f"var.{name}").via(scope.at(variable.line))
    scope.surroundings.budget.spend(given.size)
    return marked_secret(variable, _converted(given, variable.expression("type"), scope))


def marked_secret(variable: syntax.Block, value: Value) -> Value:
    """As far as the variable's declaration or its name says so."""
    is_declared_so = variable.literal("sensitive") is True
    return as_sensitive(value) if is_declared_so else sensitive_by_name(variable.labels[0], value)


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


def _converted(value: Value, type: syntax.Expression | None, scope: EvaluationScope) -> Value:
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


def _field(given: Value | None, type: syntax.Expression, scope: EvaluationScope) -> Value:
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
