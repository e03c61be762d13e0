"""Mistakes in Terragrunt's own files. They have the ids of the same mistakes in Terraform's."""

from collections.abc import Iterator
from contextlib import suppress

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.hcl import syntax
from mergeops.apps.hcl.file_names import is_configuration
from mergeops.apps.hcl.parser import parse
from mergeops.apps.targets import Target
from mergeops.apps.trace import Tracer
from mergeops.apps.tree import Tree
from mergeops.contracts.rule import PlacedViolation
from mergeops.core.errors import InputError
from mergeops.core.resources import SourceLine
from mergeops.core.severity import Severity
from mergeops.integrations.terraform.render.expressions import Failure
from mergeops.integrations.terraform.render.merging import known_keys, merged_member
from mergeops.integrations.terraform.render.values import Value, describe, lines_of, make
from mergeops.integrations.terraform.rules.mistakes import evaluation_of, placed
from mergeops.integrations.terraform.rules.tfvars import UNDECLARED, UNSET
from mergeops.integrations.terraform.validation import mistake
from mergeops.integrations.terraform.validation.declarations import variables_of
from mergeops.integrations.terraform.validation.mistake import Mistake, assignment_of, header_of, nearest
from mergeops.integrations.terragrunt.config.entry import open_unit
from mergeops.integrations.terragrunt.config.failures import is_missing_file, problem_of
from mergeops.integrations.terragrunt.unit import TerragruntUnit, unit_of


def new_mistakes(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    """References to a local, a dependency, a key or a file that is not there."""
    if target.now.error or set(target.now.gaps) <= set(target.was.gaps):
        return
    old = _failures(comparison.base.tree, target.before)
    for problem, failure in _failures(comparison.head.tree, target.after).items():
        found = _as_mistake(problem, failure)
        # A new unit inherits what its included files already lacked, such as secrets that are kept out of git.
        if problem not in old and (target.before or not is_missing_file(failure) or tracer.first_added(found.lines)):
            yield placed(found, tracer)


def idle_inputs(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    """Inputs in a unit's own file that its module does not declare, and required ones that are taken away."""
    unit = unit_of(target.after)
    if not unit or target.now.error or target.was.error or all(map(is_configuration, target.paths)):
        return
    now, was = _inputs(comparison.head.tree, target.after), _inputs(comparison.base.tree, target.before)
    spelled = _spelled_out(comparison.head.tree, unit)
    written = {
        name: [line] for name, line in spelled.items() if tracer.first_added([line]) and _differs(name, was, now)
    }
    if not written and was.keys() <= now.keys():
        return
    evaluation = evaluation_of(comparison.head, unit)
    if evaluation.lacks_declarations:
        return
    root = evaluation.modules[0]
    declared = variables_of(root.configuration)
    unset = [name for name in declared if name not in root.inputs]
    required = {name for name in unset if "default" not in declared[name].block.attributes}
    for name, lines in written.items():
        if name not in declared:
            meant = nearest(name, unset) or nearest(name, sorted(declared.keys() - spelled.keys()), cutoff=0.85)
            problem = f"The module declares no variable `{name}`, so this input has no effect."
            severity: Severity = "high" if meant in required else "medium" if meant else "low"
            yield placed(Mistake(UNDECLARED, f"var.{name}", problem, lines, "", meant, severity), tracer)
            required.discard(meant or "")
    for name in sorted(required & was.keys()):
        problem = f"`{name}` has no default and is no longer among the inputs, so Terraform will ask for it."
        lines = [SourceLine(unit.entry.path, 1)]
        yield placed(Mistake(UNSET, f"var.{name}", problem, lines, assignment_of(name), doubt="medium"), tracer)


def _failures(tree: Tree, target: Target | None) -> dict[str, Failure]:
    if unit := unit_of(target):
        with suppress(InputError, RecursionError):
            config = open_unit(tree, unit.entry)
            config.whole()
            return {problem: each for each in reversed(config.failures) if (problem := problem_of(each))}
    return {}


def _as_mistake(problem: str, failure: Failure) -> Mistake:
    if is_missing_file(failure):
        # A step before Terragrunt may write the file.
        lines = [failure.line, *lines_of(*failure.operands)]
        return Mistake(mistake.MISSING_FILE, "terragrunt", problem, lines, doubt="medium")
    collection, key = failure.operands
    meant = None if collection.is_sensitive else nearest(key.data, collection.data)
    removed = f"{assignment_of(key.data)}|{header_of('dependency', key.data)}"
    return Mistake(mistake.REFERENCE, "terragrunt", problem, [failure.line, *lines_of(key)], removed, meant)


def _inputs(tree: Tree, target: Target | None) -> dict[str, Value]:
    unit = unit_of(target)
    inputs = (unit and open_unit(tree, unit.entry).section("inputs")) or make({})
    return {name: value for name in known_keys(inputs) if (value := merged_member(inputs, name))}


def _differs(name: str, was: dict[str, Value], now: dict[str, Value]) -> bool:
    return name in now and (name not in was or describe(was[name]) != describe(now[name]))


def _spelled_out(tree: Tree, unit: TerragruntUnit) -> dict[str, SourceLine]:
    """The keys that the unit's own `inputs` names. An included file serves many modules, so its keys do not count."""
    inputs = parse(tree.content(unit.entry.path)).expression("inputs")
    maps = inputs.arguments if isinstance(inputs, syntax.Call) and inputs.name == "merge" else (inputs,)
    keys = (key for each in maps if isinstance(each, syntax.Object) for key, _ in each.items)
    return {str(key.value): SourceLine(unit.entry.path, key.line) for key in keys if isinstance(key, syntax.Literal)}
