"""What a root declares, as resources that a diff can compare and rules can judge."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from mergeops.apps.hcl import file_names
from mergeops.apps.hcl.syntax import Block, LimitError
from mergeops.apps.render.rendered import Gap, Rendered
from mergeops.apps.render.renderer import Renderer
from mergeops.apps.targets import TerraformRoot
from mergeops.apps.tree import Tree
from mergeops.core.resources import Resource
from mergeops.integrations.terraform.render import blocks
from mergeops.integrations.terraform.render.blocks import REPETITION, Instance
from mergeops.integrations.terraform.render.expressions import EvaluationScope
from mergeops.integrations.terraform.render.limits import MAX_RESOURCES, Budget, BudgetError
from mergeops.integrations.terraform.render.modules import Module
from mergeops.integrations.terraform.render.sources import Declaration, Sources
from mergeops.integrations.terraform.render.values import Arguments, Value, as_sensitive, exported, make, origins
from mergeops.remote.fetcher import Fetcher

MAX_MOVES = 32
IS_REMOTE = " is a remote module: only its arguments were read."


@dataclass
class Evaluation:
    resources: list[Resource] = field(default_factory=list)
    moved: dict[str, str] = field(default_factory=dict)
    """From old to new address prefixes, with chains of moves followed to their end."""
    forgotten: set[str] = field(default_factory=set)
    """Address prefixes that leave the state without being destroyed."""
    problems: list[tuple[str, str]] = field(default_factory=list)
    """A path and what about it could not be read."""
    is_complete: bool = True
    """False when a problem may hide resources. One that is missing has then not been removed."""
    modules: list[Module] = field(default_factory=list)
    """Each instance of a local module, the root first."""


def remote_module_in(problem: str) -> str | None:
    """The address of the remote module that a problem is about. Its arguments stand in for it."""
    return problem.removesuffix(IS_REMOTE) if problem.endswith(IS_REMOTE) else None


def evaluate(tree: Tree, root: TerraformRoot) -> Evaluation:
    tree.preload(path for path in root.inputs if file_names.is_configuration(path) or path in root.var_files)
    sources, budget = Sources(tree), Budget()
    inputs: dict[str, Callable[[], Value]] = {}
    module = Module(sources, budget, (root.directory,), inputs)
    for name, (path, attribute) in sources.variables(root.var_files).items():
        inputs[name] = partial(EvaluationScope(module, path).attribute, attribute)
    walk = _Walk(sources)
    try:
        walk.module(module)
    except BudgetError as error:
        sources.fail(walk.path, f"Evaluation stopped, because {error}.")
    moved = {old: _destination(old, walk.moved) for old in walk.moved}
    return Evaluation(walk.resources, moved, walk.forgotten, list(sources.problems), sources.is_complete, walk.modules)


def _destination(address: str, moved: dict[str, str]) -> str:
    for _ in range(MAX_MOVES):
        address = moved.get(address, address)
    return address


class _Walk:
    def __init__(self, sources: Sources) -> None:
        self.resources: list[Resource] = []
        self.moved: dict[str, str] = {}
        self.forgotten: set[str] = set()
        self.modules: list[Module] = []
        self.path = ""
        self._sources = sources

    def module(self, module: Module) -> None:
        self.modules.append(module)
        for declaration in module.configuration.declarations:
            self.path, block = declaration
            module.budget.spend()
            try:
                self._declaration(module, declaration)
            except (LimitError, RecursionError) as error:
                reason = error if isinstance(error, LimitError) else "it is nested too deeply"
                name = " ".join((block.type, *block.labels))
                self._sources.fail(declaration.path, f"{name} on line {block.line} was not evaluated: {reason}.")

    def _declaration(self, module: Module, declaration: Declaration) -> None:
        block = declaration.block
        match block.type, *block.labels:
            case "resource", kind, name:
                self._resource(module, declaration, kind, f"{kind}.{name}")
            case ("data" | "ephemeral") as mode, kind, name:
                self._resource(module, declaration, f"{mode}.{kind}", f"{mode}.{kind}.{name}")
            case "module", name:
                self._call(module, declaration, f"module.{name}")
            case "provider", name:
                alias = block.literal("alias")
                self._single(module, declaration, f"provider.{name}.{alias}" if alias else f"provider.{name}")
            case ("output" | "check") as kind, name if not module.prefix:
                self._single(module, declaration, f"{kind}.{name}")
            case ("terraform",) if declaration is module.configuration.named["terraform",]:
                self._settings(module)
            case ("import",) if target := blocks.address(block.expression("to")):
                self._single(module, declaration, f"import.{target}")
            case ("moved" | "removed",):
                self._refactoring(module.prefix, block)

    def _refactoring(self, prefix: str, block: Block) -> None:
        old, new = blocks.address(block.expression("from")), blocks.address(block.expression("to"))
        if old and new:
            self.moved[prefix + old] = prefix + new
        elif old and any(lifecycle.literal("destroy") is False for lifecycle in block.nested("lifecycle")):
            self.forgotten.add(prefix + old)

    def _resource(self, module: Module, declaration: Declaration, kind: str, name: str) -> None:
        for instance in module.instances(declaration):
            arguments = blocks.body(declaration.block, instance.scope, skipping=REPETITION)
            self._add(module, declaration, instance, kind, name, arguments)

    def _single(self, module: Module, declaration: Declaration, name: str) -> None:
        block, scope = declaration.block, EvaluationScope(module, declaration.path)
        arguments = blocks.body(block, scope)
        if block.literal("sensitive") is True and "value" in arguments:
            arguments["value"] = as_sensitive(arguments["value"])
        self._add(module, declaration, Instance(None, "", scope), block.type, name, arguments)

    def _call(self, module: Module, call: Declaration, name: str) -> None:
        folder, source = module.called_folder(call), call.block.literal("source")
        if folder is None:
            if isinstance(source, str) and file_names.is_local(source):
                self._sources.fail(call.path, f"{name} calls {source}, which is no module in this repository.")
            else:
                self._sources.note(call.path, module.prefix + name + IS_REMOTE)
            self._resource(module, call, "module", name)
            return
        for instance in module.instances(call):
            # The inputs show in the module's resources. The call itself shows only for what does not.
            inputs = [argument for argument in call.block.attributes if argument not in blocks.ADDRESS_ARGUMENTS]
            arguments = blocks.body(call.block, instance.scope, skipping=inputs)
            if arguments or instance.undecided:
                self._add(module, call, instance, "module", name, arguments)
            self.module(module.child(call, instance, folder))

    def _settings(self, module: Module) -> None:
        """All `terraform` blocks of a module make one resource, so that it does not matter how they are split."""
        found = [declared for declared in module.configuration.declarations if declared.block.type == "terraform"]
        merged = Arguments()
        for path, block in found:
            merged.update(blocks.body(block, EvaluationScope(module, path)))
        instance = Instance(None, "", EvaluationScope(module, found[0].path))
        self._add(module, found[0], instance, "terraform", "terraform", merged)

    def _add(
        self, module: Module, declaration: Declaration, instance: Instance, kind: str, name: str, arguments: Arguments
    ) -> None:
        if len(self.resources) >= MAX_RESOURCES:
            raise BudgetError(f"there are more than {MAX_RESOURCES:,} resources")
        arguments.update(instance.undecided)
        body = make(arguments, instance.scope.at(declaration.block.line), module.trace, instance.trace)
        module.budget.spend(body.size)
        address = module.prefix + name + instance.suffix
        self.resources.append(Resource("terraform", kind, address, exported(body), origins=partial(origins, body)))


def render_root(tree: Tree, root: TerraformRoot, namespace: str | None, fetcher: Fetcher) -> Rendered:
    found = evaluate(tree, root)
    if not found.is_complete:
        return Rendered(
            error="; ".join(f"{path}: {reason}" for path, reason in found.problems if not remote_module_in(reason))
        )
    gaps = [Gap(reason, path, remote_module_in(reason)) for path, reason in found.problems]
    return Rendered(found.resources, gaps, moved=found.moved, forgotten=found.forgotten)


RENDERER = Renderer(render_root)
