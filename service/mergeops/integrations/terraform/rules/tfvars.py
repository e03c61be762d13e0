"""Edits to variables that have no effect, and variables that a change leaves without a value.

One tfvars file may serve several roots. An edit to it is idle only if it is so in every one of them.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.hcl import file_names
from mergeops.apps.hcl.traversal import parts_of
from mergeops.apps.targets import TerraformRoot
from mergeops.apps.trace import Tracer
from mergeops.apps.tree import Tree
from mergeops.contracts.rule import PlacedViolation, RuleSet
from mergeops.core.errors import InputError
from mergeops.core.resources import SourceLine
from mergeops.core.severity import Severity
from mergeops.integrations.terraform.render.expressions import EvaluationScope
from mergeops.integrations.terraform.render.limits import Budget
from mergeops.integrations.terraform.render.modules import Module
from mergeops.integrations.terraform.render.scan import outline
from mergeops.integrations.terraform.render.sources import Assignment, Sources
from mergeops.integrations.terraform.render.values import plain
from mergeops.integrations.terraform.render.variants import is_shared
from mergeops.integrations.terraform.rules.mistakes import earlier_root, placed, root_of
from mergeops.integrations.terraform.validation.declarations import variables_of
from mergeops.integrations.terraform.validation.mistake import (
    UNREAD,
    Mistake,
    assignment_of,
    header_of,
    nearest,
)

UNDECLARED, UNSET = "effect/undeclared-variable", "terraform/unset-variable"
OVERRIDDEN = "effect/overridden"
UNUSED = "nothing refers to the variable"


class RootVariables:
    """What a root declares and what its files set."""

    def __init__(self, tree: Tree, root: TerraformRoot) -> None:
        self.root, self._tree, self._sources = root, tree, Sources(tree)
        self._module = Module(self._sources, Budget(), (root.directory,), {})
        self.declared = variables_of(self._module.configuration)
        self.assigned = self._sources.variables(root.var_files)
        self.is_complete = self._sources.is_complete and not self._sources.problems

    @property
    def unset(self) -> list[str]:
        return [name for name in self.declared if name not in self.assigned]

    @property
    def missing(self) -> set[str]:
        return {name for name in self.unset if "default" not in self.declared[name].block.attributes}

    def in_file(self, path: str) -> dict[str, Assignment]:
        return self._sources.variables((path,)) if path in self.root.var_files else {}

    def default(self, name: str) -> Assignment | None:
        path, block = self.declared.get(name) or (None, None)
        return (
            Assignment(path, block.attributes["default"]) if path and block and "default" in block.attributes else None
        )

    def value(self, assignment: Assignment | None) -> object:
        """For comparing. It is wrapped in a list, so that a null differs from no assignment."""
        return (
            [plain(EvaluationScope(self._module, assignment.path).attribute(assignment.attribute))]
            if assignment
            else None
        )

    def uses(self, name: str) -> bool:
        """By the text alone, so that any kind of block counts."""
        files = file_names.configuration_files(self._tree, self.root.directory)
        reference = re.compile(rf'\bvar\s*(?:\.\s*|\[\s*"){re.escape(name)}(?![\w-])'.encode())
        return any(reference.search(self._tree.content(path)) for path in files)


class DeclaredNames:
    """The variables of each folder of one commit, by a quick look."""

    def __init__(self, layout: Layout) -> None:
        self.in_folder = cache(lambda folder: outline(layout.tree, folder).variables)


def idle_edits(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    root, catalog = root_of(target.after), comparison.head
    if not root or not root.var_files or target.now.error or target.was.error:
        return
    was, now = RootVariables(comparison.base.tree, earlier_root(comparison, target)), RootVariables(catalog.tree, root)
    if not now.is_complete:
        return
    found: list[Mistake] = []
    # A value that is too large to evaluate is one that nothing uses, or the root would not have rendered.
    with suppress(InputError):
        found += (each for path in root.var_files for each in _in_file(catalog, path, was, now))
        found += _overridden_defaults(catalog, was, now)
    meant = {f"var.{each.meant}" for each in found}
    found += [each for each in _left_unset(catalog, was if target.before else None, now) if each.address not in meant]
    yield from (placed(each, tracer) for each in found)


def _in_file(catalog: Catalog, path: str, was: RootVariables, now: RootVariables) -> Iterator[Mistake]:
    old = was.in_file(path)
    for name, assignment in now.in_file(path).items():
        is_edited = was.value(old.get(name)) != now.value(assignment)
        if name not in now.declared:
            if (is_edited or name in was.declared) and not _is_declared_elsewhere(catalog, path, name):
                yield _undeclared(name, assignment, now, is_edited=is_edited)
        elif is_edited and (reason := _why_idle(now, name, assignment)):
            sharers = (RootVariables(catalog.tree, each) for each in _roots(catalog) if path in each.var_files)
            if all(name not in each.declared or _why_idle(each, name, assignment) for each in sharers):
                problem = f"This value of `{name}` has no effect, because {reason}."
                # A new variable may be set ahead of its use.
                severity: Severity = "low" if reason == UNUSED and name not in old else "medium"
                rule = UNREAD if reason == UNUSED else OVERRIDDEN
                yield Mistake(rule, f"var.{name}", problem, _lines(assignment), doubt=severity)


def _undeclared(name: str, assignment: Assignment, now: RootVariables, *, is_edited: bool) -> Mistake:
    meant = nearest(name, now.unset) or nearest(name, now.declared, cutoff=0.85)
    # A value that is only left behind does no harm.
    severity: Severity = "high" if meant in now.missing else "medium" if is_edited or meant in now.unset else "low"
    problem = f"No variable `{name}` is declared, so this value has no effect."
    return Mistake(UNDECLARED, f"var.{name}", problem, _lines(assignment), header_of("variable", name), meant, severity)


def _why_idle(variables: RootVariables, name: str, assignment: Assignment) -> str | None:
    winner = variables.assigned[name]
    if variables.value(winner) != variables.value(assignment):
        return f"`{winner.path}` is read later and sets it too"
    return None if variables.uses(name) else UNUSED


def _is_declared_elsewhere(catalog: Catalog, path: str, name: str) -> bool:
    """Which roots take a shared file is a guess, so for that any root counts."""
    folders = {each.directory for each in _roots(catalog) if is_shared(path) or path in each.var_files}
    names = catalog.layout.shared(DeclaredNames)
    return any(name in names.in_folder(folder) for folder in sorted(folders))


def _overridden_defaults(catalog: Catalog, was: RootVariables, now: RootVariables) -> Iterator[Mistake]:
    for name in now.assigned:
        old, new = was.default(name), now.default(name)
        if old and new and was.value(old) != now.value(new):
            variants = _variants(catalog, now)
            if all(name in each.assigned and each.value(each.assigned[name]) != now.value(new) for each in variants):
                problem = f"The new default of `{name}` has no effect, because every tfvars file of the root sets it."
                yield Mistake(OVERRIDDEN, f"var.{name}", problem, _lines(new), doubt="low")


def _left_unset(catalog: Catalog, was: RootVariables | None, now: RootVariables) -> Iterator[Mistake]:
    """A run may be given a value in other ways. It counts if git used to give it, or does so in another environment."""
    for name in sorted(now.missing - (was.missing if was else set())):
        given_otherwise = was.missing if was else now.missing - {name}
        others = (each for each in _variants(catalog, now) if name in each.assigned and each.missing == given_otherwise)
        if (was and name in was.assigned) or any(others):
            (path, block), own_file = now.declared[name], now.root.var_files[-1]
            problem = f"`{name}` has no default and `{own_file}` does not set it, so Terraform will ask for it."
            lines = [SourceLine(path, block.line), *([] if was else [SourceLine(own_file, 1)])]
            yield Mistake(UNSET, f"var.{name}", problem, lines, assignment_of(name, "default"), doubt="medium")


def _variants(catalog: Catalog, of: RootVariables) -> list[RootVariables]:
    return [RootVariables(catalog.tree, each) for each in _roots(catalog) if each.directory == of.root.directory]


def _roots(catalog: Catalog) -> list[TerraformRoot]:
    return list(filter(None, map(root_of, catalog.targets)))


def _lines(assignment: Assignment) -> list[SourceLine]:
    path, attribute = assignment
    numbers = [attribute.line, *(part.line for part, _ in parts_of(attribute.expression))]
    return [SourceLine(attribute.path or path, number) for number in numbers]


RULES = RuleSet(
    "terraform",
    {
        UNDECLARED: "A tfvars file sets a variable that is not declared.",
        UNSET: "A required variable is left without a value in one environment.",
        UNREAD: "A Terraform variable that nothing uses is set, or an attribute that its type does not have.",
    },
)
