"""One instance of a module. Variables, locals and outputs come in any order, so each is evaluated when first needed."""

import posixpath
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from mergeops.apps.hcl.file_names import configuration_files, is_local, locate
from mergeops.apps.hcl.syntax import LimitError
from mergeops.integrations.terraform.render import blocks
from mergeops.integrations.terraform.render.blocks import Instance
from mergeops.integrations.terraform.render.expressions import Scope
from mergeops.integrations.terraform.render.files import Files, reads_files
from mergeops.integrations.terraform.render.limits import MAX_MODULE_DEPTH, SIZE_PER_STEP, Budget
from mergeops.integrations.terraform.render.sources import Declaration, Sources
from mergeops.integrations.terraform.render.unknowns import unknown
from mergeops.integrations.terraform.render.values import Trace, Value, make
from mergeops.integrations.terraform.render.variables import sensitive_by_name, variable_value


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
    _values: dict[str, Value] = field(default_factory=dict)
    _pending: set[str] = field(default_factory=set)
    _instances: dict[tuple[str, ...], list[Instance]] = field(default_factory=dict)
    _children: dict[str, "Module"] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.configuration = self.sources.configuration(self.folders[-1])

    def instances(self, declaration: Declaration) -> list[Instance]:
        key = (declaration.block.type, *declaration.block.labels)
        if key not in self._instances:
            self._instances[key] = blocks.instances(declaration.block, Scope(self, declaration.path))
        return self._instances[key]

    def called_folder(self, call: Declaration) -> str | None:
        """None unless the module is in the repository."""
        source = call.block.literal("source")
        if not isinstance(source, str) or not is_local(source):
            return None
        folder = locate(self.sources.tree, self.folders[-1], source)
        return folder if folder is not None and configuration_files(self.sources.tree, folder) else None

    def child(self, call: Declaration, instance: Instance, folder: str) -> "Module":
        prefix = f"{self.prefix}module.{call.block.labels[0]}{instance.suffix}."
        if prefix not in self._children:
            if folder in self.folders:
                raise LimitError("the module calls itself")
            if len(self.folders) > MAX_MODULE_DEPTH:
                raise LimitError(f"modules are nested more than {MAX_MODULE_DEPTH} deep")
            self.budget.spend(SIZE_PER_STEP * len(call.block.attributes))
            inputs = {name: partial(instance.scope.attribute, given) for name, given in call.block.attributes.items()}
            trace = (instance.scope.at(call.block.line), instance.trace, self.trace)
            self._children[prefix] = Module(self.sources, self.budget, (*self.folders, folder), inputs, prefix, trace)
        return self._children[prefix]

    def call_on_files(self, name: str, arguments: list[Value], caller: Scope) -> Value | None:
        if reads_files(name) and arguments:
            return Files(self.sources, self.folders[0]).call(name, arguments, caller)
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
            case "path":
                folder = self.folders[-1 if label == "module" else 0]
                return make(posixpath.relpath(f"/{folder}", f"/{self.folders[0]}")), rest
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
        return variable_value(variable.block, given() if given else None, Scope(self, variable.path))

    def _local(self, name: str) -> Value:
        path, attribute = self.configuration.locals[name]
        return sensitive_by_name(name, Scope(self, path).attribute(attribute))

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
                compute = partial(Scope(self, output.path).attribute, output.block.attributes["value"])
                outputs[name] = self._once(output.path, f"output.{name}", compute)
        return make(outputs)
