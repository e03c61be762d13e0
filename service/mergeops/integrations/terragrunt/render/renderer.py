"""Evaluates a unit's module with what Terragrunt gives to it."""

from collections.abc import Callable
from functools import partial

from mergeops.apps.hcl import file_names
from mergeops.apps.render.rendered import Gap, Rendered
from mergeops.apps.render.renderer import Renderer
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.integrations.terraform.render.evaluate import (
    MODULE_SOURCE,
    Evaluation,
    evaluate_root,
    resource_of,
    source_of,
)
from mergeops.integrations.terraform.render.limits import Budget
from mergeops.integrations.terraform.render.modules import Module
from mergeops.integrations.terraform.render.remote.downloads import Downloads, Unread
from mergeops.integrations.terraform.render.renderer import TerraformRenderer
from mergeops.integrations.terraform.render.sources import Sources
from mergeops.integrations.terraform.render.values import Arguments, Value, lines_of, make
from mergeops.integrations.terragrunt.config.arguments import extra_arguments
from mergeops.integrations.terragrunt.config.entry import member, open_unit
from mergeops.integrations.terragrunt.config.failures import problem_of
from mergeops.integrations.terragrunt.config.file import Config
from mergeops.integrations.terragrunt.config.reader import CHECKOUT
from mergeops.integrations.terragrunt.module_source import address_in
from mergeops.integrations.terragrunt.render import settings
from mergeops.integrations.terragrunt.render.folder import lay_out
from mergeops.integrations.terragrunt.render.variables import all_inputs, variable_inputs, variable_layers
from mergeops.integrations.terragrunt.unit import TerragruntUnit, UnreadUnit
from mergeops.remote.fetcher import Fetcher

SOURCE = "terraform.source"


def evaluate_unit(tree: Tree, unit: TerragruntUnit, downloads: Downloads) -> Evaluation:
    """Raises InputError if Terragrunt could not read the unit either."""
    tree.preload(path for path in unit.inputs if file_names.is_configuration(path))
    config, sources = open_unit(tree, unit.entry), Sources(tree.only(unit.inputs), downloads)
    sources.aliases[CHECKOUT] = ""
    source, arguments = member(config.section("terraform"), "source"), extra_arguments(config)
    fetched = sources.remote_module(unit.address, "") if unit.module == "remote" else None
    directory = fetched if isinstance(fetched, str) else unit.directory
    is_read = unit.module == "local" or isinstance(fetched, str)
    unread_blocks = lay_out(sources, unit, config, directory)
    if unit.module == "local" and not file_names.configuration_files(sources.tree, directory):
        raise InputError(f"{unit.entry.path}: its module, {directory or '.'}, has no Terraform files.")

    inputs: dict[str, Callable[[], Value]] = {}
    trace = (tuple(lines_of(source)) if source else (), config.scope.at(1))
    module = Module(sources, Budget(), (directory,), inputs, trace=trace)
    layers = variable_layers(module, config, arguments)
    inputs.update(variable_inputs(module, layers))
    found = evaluate_root(module)
    found.lacks_declarations = not is_read or any(map(_may_declare, unread_blocks.values()))

    add = partial(resource_of, sources)
    chosen = source if source and is_read and not source.is_known else None
    others = settings.settings_of(config, arguments, unread_blocks, chosen)
    found.resources.append(add(settings.KIND, settings.KIND, others))
    if source and not is_read:
        found.resources.append(add("module", SOURCE, make(Arguments(all_inputs(layers), source=source), trace)))
        found.gaps += _unread_module(unit, source, fetched)
    elif source and fetched:
        origin = source_of(sources, Arguments(source=source), [directory])
        found.resources.append(add(MODULE_SOURCE, SOURCE, make(origin, trace)))
    found.releases |= {SOURCE} if is_read else set()
    found.gaps += _gaps_of(config)
    return found


def _may_declare(block: Value) -> bool:
    path = member(block, "path")
    return not path or not isinstance(path.data, str) or file_names.is_configuration(path.data)


def _unread_module(unit: TerragruntUnit, source: Value, fetched: str | Unread | None) -> list[Gap]:
    if isinstance(fetched, Unread):
        return [fetched.gap(SOURCE, unit.entry.path)]
    address = address_in(source)
    reason = f"Only a run could tell which module `{address}` is, so only its inputs were read. Run a plan."
    candidates = sorted(filter(file_names.is_configuration, unit.inputs))
    return [Gap(reason, unit.entry.path, SOURCE), *(Gap(reason, path) for path in candidates)]


def _gaps_of(config: Config) -> list[Gap]:
    for failure in config.failures:
        if problem := problem_of(failure):
            config.reader.note(failure.line.path, f"{problem} What depends on it is not known.")
    return list(config.reader.gaps)


def _render_unread(tree: Tree, unit: UnreadUnit, namespace: str | None, fetcher: Fetcher) -> Rendered:
    return Rendered(error=unit.reason) if unit.is_rejected else Rendered(gaps=[Gap(unit.reason, cause=unit.cause)])


RENDERER = TerraformRenderer.of(evaluate_unit)
UNREAD_RENDERER = Renderer(_render_unread)
