"""What a root declares, as resources that a diff can compare and rules can judge."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

from mergeops.apps.hcl import file_names
from mergeops.apps.hcl.syntax import Block, LimitError
from mergeops.apps.render.rendered import Gap
from mergeops.apps.targets import TerraformRoot
from mergeops.apps.tree import Tree
from mergeops.core.resources import Resource, SourceLine
from mergeops.integrations.terraform.render import blocks
from mergeops.integrations.terraform.render.blocks import REPETITION, Instance
from mergeops.integrations.terraform.render.expressions import EvaluationScope
from mergeops.integrations.terraform.render.limits import MAX_RESOURCES, Budget, BudgetError, OutOfTimeError
from mergeops.integrations.terraform.render.modules import ORIGIN, Module, is_remote
from mergeops.integrations.terraform.render.remote.downloads import Downloads, Unread
from mergeops.integrations.terraform.render.sources import Declaration, Sources
from mergeops.integrations.terraform.render.unread_files import digest_of_unread_files
from mergeops.integrations.terraform.render.values import (
    Arguments,
    Value,
    as_sensitive,
    exported,
    lines_of,
    make,
    origins,
    unknown,
)

MAX_MOVES = 32
# The kind of the resource that holds a fetched module's `source` and `version`. Its inputs show in its resources.
MODULE_SOURCE = "module_source"
UNREAD_FILES = "other_files"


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
    gaps: list[Gap] = field(default_factory=list)
    """What else was not seen, such as a remote module, for which its arguments stand in."""
    releases: set[str] = field(default_factory=set)
    """The addresses of the remote modules that were read."""
    lacks_declarations: bool = False
    """True if the root has files that were not read, so that what it refers to may be declared there."""
    ran_out_of_time: bool = False


def evaluate(tree: Tree, root: TerraformRoot, downloads: Downloads | None = None) -> Evaluation:
    tree.preload(path for path in root.inputs if file_names.is_configuration(path) or path in root.var_files)
    sources, budget = Sources(tree, downloads), Budget()
    inputs: dict[str, Callable[[], Value]] = {}
    module = Module(sources, budget, (root.directory,), inputs)
    for name, (path, attribute) in sources.variables(root.var_files).items():
        inputs[name] = partial(EvaluationScope(module, path).attribute, attribute)
    return evaluate_root(module)


def evaluate_root(module: Module) -> Evaluation:
    sources = module.sources
    walk, ran_out_of_time = _Walk(sources), False
    try:
        walk.module(module)
    except BudgetError as error:
        ran_out_of_time = isinstance(error, OutOfTimeError)
        sources.fail(walk.path, f"Evaluation stopped, because {error}.")
        # No one module is to blame for the sum, so the next attempt goes without any.
        sources.downloads.set_aside |= dict.fromkeys(sources.tree.mounts, f"with its remote modules, {error}")
    moved = {old: _destination(old, walk.moved) for old in walk.moved}
    found = Evaluation(walk.resources, moved, walk.forgotten, list(sources.problems), sources.is_complete, walk.modules)
    return replace(found, gaps=walk.gaps, releases=walk.releases, ran_out_of_time=ran_out_of_time)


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
        self.gaps: list[Gap] = []
        self.releases: set[str] = set()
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
        folder, address = module.called(call), module.prefix + name
        if folder is None:
            source = call.block.literal("source")
            self._sources.fail(call.path, f"{name} calls {source}, which is no module in this repository.")
        elif isinstance(folder, Unread):
            caller, *_ = self._sources.in_repository([SourceLine(call.path, 1), *lines_of(make(None, module.trace))])
            self.gaps.append(folder.gap(address, caller.path))
        if not isinstance(folder, str):
            self._resource(module, call, "module", name)
            return
        first = len(self.modules)
        for instance in module.instances(call):
            # The inputs show in the module's resources. The call itself shows only for what does not.
            inputs = [argument for argument in call.block.attributes if argument not in blocks.ADDRESS_ARGUMENTS]
            arguments = blocks.body(call.block, instance.scope, skipping=inputs)
            if arguments or instance.undecided:
                self._add(module, call, instance, "module", name, arguments)
            self.module(module.child(call, instance, folder))
        if is_remote(call):
            self.releases.add(address)
            if self.modules[first:] and not module.is_fetched:
                self._source(module, call, name, self.modules[first:])

    def _source(self, module: Module, call: Declaration, name: str, inside: list[Module]) -> None:
        scope = EvaluationScope(module, call.path)
        written = {key: scope.attribute(each) for key, each in call.block.attributes.items() if key in ORIGIN}
        named = {each.folders[-1] for each in inside if each.names_own_folder}
        arguments = source_of(self._sources, Arguments(written), named)
        self._add(module, call, Instance(None, "", scope, tuple(written.values())), MODULE_SOURCE, name, arguments)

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
        self.resources.append(resource_of(self._sources, kind, address, body))


def resource_of(sources: Sources, kind: str, address: str, body: Value) -> Resource:
    return Resource(
        "terraform", kind, address, exported(body), origins=lambda field: sources.in_repository(origins(body, field))
    )


def source_of(sources: Sources, arguments: Arguments, folders: Iterable[str]) -> Arguments:
    """The body of the resource that says where a fetched module comes from. `folders` are those that it names."""
    digest = digest_of_unread_files(sources, folders)
    return Arguments(arguments | ({UNREAD_FILES: unknown(f"digest({digest})")} if digest else {}))
