"""Reports what a change to a Terraform root does that will make Terraform refuse to plan it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.hcl import syntax
from mergeops.apps.render.renderer import renderer_named
from mergeops.apps.targets import Target, TerraformRoot
from mergeops.apps.trace import Tracer
from mergeops.contracts.rule import PlacedViolation, RuleSet, failure, warning
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, SourceLine
from mergeops.integrations.terraform.render.evaluate import Evaluation
from mergeops.integrations.terraform.render.modules import Module
from mergeops.integrations.terraform.render.renderer import TerraformRenderer
from mergeops.integrations.terraform.render.values import lines_of
from mergeops.integrations.terraform.validation import declarations, mistake, operations
from mergeops.integrations.terraform.validation.mistake import Mistake
from mergeops.integrations.terraform.validation.references import UNDECLARED, reference_mistakes
from mergeops.integrations.terraform.validation.variables import variable_mistakes

MAX_MISTAKES = 500


def new_mistakes(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    root = root_of(target.after)
    if not root or target.now.error or not (found := mistakes_in(comparison.head, root)):
        return
    old = {(each.rule, each.problem) for each in mistakes_in(comparison.base, earlier_root(comparison, target))}
    is_completed_elsewhere = _may_be_completed(comparison.head, found, old)
    refused_lines = set()
    for each in (each for each in found if (each.rule, each.problem) not in old):
        is_in_doubt = is_completed_elsewhere and each.rule in (mistake.REFERENCE, mistake.ARGUMENT)
        violation, resource, cause = placed(replace(each, doubt="low") if is_in_doubt else each, tracer)
        line = (cause.path, cause.side, cause.line)
        # Terraform stops at a wrong value or argument, before it looks anything up with it.
        if each.rule != mistake.MISSING_KEY or line not in refused_lines:
            yield PlacedViolation(violation, resource, cause)
        if each.rule != mistake.MISSING_KEY and violation.in_plan == "failure":
            refused_lines.add(line)


def root_of(target: Target | None) -> TerraformRoot | None:
    return next((each for each in target.sources if isinstance(each, TerraformRoot)), None) if target else None


def earlier_root(comparison: Comparison, target: TargetChange) -> TerraformRoot:
    """A new tfvars file makes a new target, but of a folder that may have been there all along."""
    root = root_of(target.before) or root_of(target.after)
    assert root
    return replace(root, var_files=tuple(path for path in root.var_files if path in comparison.base.tree.files))


def placed(found: Mistake, tracer: Tracer) -> PlacedViolation:
    sentences = [found.problem, *([f"Did you mean `{found.meant}`?"] if found.meant else [])]
    if found.doubt:
        violation = warning(found.rule, (), " ".join(sentences), found.doubt)
    else:
        violation = failure(found.rule, (), " ".join([found.problem, "Terraform will not plan this.", *sentences[1:]]))
    cause = tracer.first_added(found.lines) or (tracer.first_removed(found.removed) if found.removed else None)
    resource = Resource("terraform", found.address.partition(".")[0], found.address, {})
    return PlacedViolation(violation, resource, cause or tracer.nearest(*found.lines[0]))


def evaluation_of(catalog: Catalog, root: TerraformRoot) -> Evaluation:
    """As Terraform, or the tool that runs it there, would see it."""
    renderer = renderer_named(root.renderer)
    assert isinstance(renderer, TerraformRenderer)
    return renderer.evaluate(catalog.tree, root, catalog.fetcher)


def mistakes_in(catalog: Catalog, root: TerraformRoot) -> list[Mistake]:
    found: dict[tuple[str, str], Mistake] = {}
    # Rendering says so if a root is too large or cannot be read. What was found until then still holds.
    with suppress(InputError, RecursionError):
        evaluation = evaluation_of(catalog, root)
        modules = evaluation.modules
        in_text = () if evaluation.lacks_declarations or modules[0].is_fetched else _in_text(modules[0], root)
        for each in islice(in_text, MAX_MISTAKES):
            found.setdefault((each.rule, each.problem), each)
        # A reference that is wrong also fails when it is evaluated.
        explained = {each.lines[0] for each in found.values() if not each.doubt}
        for each in islice(_in_evaluation(modules), MAX_MISTAKES):
            if each.rule != mistake.MISSING_KEY or each.lines[0] not in explained:
                found.setdefault((each.rule, each.problem), each)
    placed_here = (replace(each, lines=modules[0].sources.in_repository(each.lines)) for each in found.values())
    return [each for each in placed_here if each.lines]


def _in_text(root_module: Module, root: TerraformRoot) -> Iterator[Mistake]:
    """Of each folder once, even of a module that has no instances."""
    sources = root_module.sources
    yield from declarations.missing_providers(root_module.configuration)
    for name, (path, attribute) in sources.variables(root.var_files).items():
        yield from declarations.repeated_keys(f"var.{name}", path, attribute.expression)
    folders = [root_module.folders[0]]
    for folder in folders:
        module = Module(sources, root_module.budget, (folder,), {})
        configuration, callees = module.configuration, {}
        for call in (each for each in configuration.declarations if each.block.type == "module" and each.block.labels):
            if (called := module.called_folder(call)) is not None:
                callees[call.block.labels[0]] = callee = sources.configuration(called)
                folders += [] if called in folders or sources.tree.mount_of(called) else [called]
                if sources.is_complete:
                    yield from declarations.call_mistakes(call, callee)
        if sources.is_complete:
            yield from reference_mistakes(configuration, callees)
            yield from declarations.repetition_mistakes(configuration)
            yield from declarations.duplicates(sources.tree, folder)
            yield from declarations.repeated_keys_in(configuration)


def _in_evaluation(modules: list[Module]) -> Iterator[Mistake]:
    root = modules[0]
    variables = declarations.variables_of(root.configuration)
    defaults = {
        SourceLine(default.path or path, default.line): (name, default)
        for name, (path, block) in variables.items()
        if name not in root.inputs and (default := block.attributes.get("default"))
    }
    # Of a fetched module, only what this repository hands to it is checked.
    fetched = root.sources.tree.mount_of
    certain = [each for each in modules if each.is_certain and not any(map(fetched, each.folders[:-1]))]
    own = [each for each in certain if not each.is_fetched]
    found: list[Mistake] = []
    for module in certain:
        if not module.is_fetched:
            operations.evaluate_the_rest(module)
        found += variable_mistakes(module)
    found += [each for module in own for each in operations.operation_mistakes(module)]
    for each in found:
        assumed = [defaults[line] for line in lines_of(*each.inputs) if line in defaults]
        if not assumed:
            yield each
        elif not any(_is_empty(default.expression) for _, default in assumed):
            problem = f"{each.problem[:-1]}, unless a run sets `var.{assumed[0][0]}` to something else."
            yield replace(each, problem=problem, doubt="low" if each.doubt == "low" else "medium")


def _is_empty(default: syntax.Expression) -> bool:
    """Such a default only stands in for the value that a run is given."""
    if isinstance(default, syntax.Tuple | syntax.Object):
        return not default.items
    return isinstance(default, syntax.Literal) and default.value in ("", None)


def _may_be_completed(catalog: Catalog, found: list[Mistake], old: set[tuple[str, str]]) -> bool:
    """Whether something may add files before Terraform runs, as Terramate does. A root that was broken shows it."""
    was_broken = any(
        each.rule == mistake.REFERENCE and UNDECLARED in each.problem and (each.rule, each.problem) in old
        for each in found
    )
    tools = (tool for each in found for tool in catalog.tools.around(each.lines[0].path))
    return was_broken or any(TerraformRoot in tool.wraps for tool in tools)


RULES = RuleSet(
    "terraform",
    {
        mistake.REFERENCE: "Terraform refers to a variable, local, resource, output or provider that is not declared.",
        mistake.ARGUMENT: "A module call has an argument too many or too few, or a `for_each` cannot work.",
        mistake.CYCLE: "Terraform resources or locals depend on each other.",
        mistake.DUPLICATE: "A local, a provider, a backend or a key is declared twice.",
        mistake.INVALID_VALUE: "A variable's value has the wrong type, or fails its validation.",
        mistake.MISSING_KEY: "A map, a list or a resource lacks the key, index or instance that is asked for.",
        mistake.MISSING_FILE: "Terraform reads a file that is not in the repository.",
    },
)
