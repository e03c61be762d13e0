"""Makes a target of each unit, with the files that go into it."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from mergeops.apps.catalog.finder import Finder
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.hcl import file_names
from mergeops.apps.own_repository import origin_name
from mergeops.apps.targets import NO_ENVIRONMENT, Source, Target
from mergeops.apps.tree import ancestors, files_behind
from mergeops.core.caching import cached_property
from mergeops.core.environments import Environments
from mergeops.integrations.terraform.render.reach import Reach
from mergeops.integrations.terraform.render.scan import Outline, outline
from mergeops.integrations.terragrunt.config.reader import Reader
from mergeops.integrations.terragrunt.module_source import ModulePlace, module_place
from mergeops.integrations.terragrunt.stacks import GENERATED_FOLDER, Stack
from mergeops.integrations.terragrunt.survey import Survey, survey
from mergeops.integrations.terragrunt.unit import STACK_FILE, UNIT_FILE, Entry, TerragruntUnit

COPIES = {".terragrunt-cache", GENERATED_FOLDER}
# Only generated text that has one of these can lead to further files.
LEADS_TO_FILES = re.compile(r'source\s*=\s*"\.|file\w*\(')
MAX_ENVIRONMENTS = 32


class TerragruntFinder(Finder):
    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self._outline = cache(lambda folder: outline(self.tree, folder))
        self._own_name = cache(lambda: origin_name(self.tree))

    def declared(self) -> list[TargetNode]:
        return [replace(each) for each in self._nodes]

    @cached_property
    def _nodes(self) -> list[TargetNode]:
        self.tree.preload(path for path in self.tree.files if path.endswith((".hcl", *file_names.CONFIGURATION)))
        stacks = [Stack(self.tree, path) for path in self._named(STACK_FILE)]
        templates = {folder for each in stacks for folder in each.templates}
        entries = [Entry(path, posixpath.dirname(path)) for path in self._named(UNIT_FILE)]
        entries = [each for each in entries if each.folder not in templates]
        # The deepest come first, so that a file which they include is never evaluated as a unit.
        nodes, included = list[TargetNode](), set[str]()
        for entry in sorted(entries, key=lambda each: -each.path.count("/")):
            if entry.path not in included:
                included |= survey(self.tree, entry).included
                nodes += self._unit_nodes(entry, entry.folder, entry.path)
        nodes = [each for each in nodes if each.target.home not in included]
        nodes += (node for each in stacks if each.folder not in templates for node in self._stack_nodes(each))
        return sorted(nodes, key=lambda each: each.target.key)

    def _named(self, name: str) -> list[str]:
        paths = (path for path in self.tree.files if posixpath.basename(path) == name)
        return [path for path in paths if COPIES.isdisjoint(path.split("/"))]

    def _stack_nodes(self, stack: Stack) -> Iterator[TargetNode]:
        for path, member in stack.members.items():
            folder = posixpath.normpath(posixpath.join(stack.folder, path))
            if isinstance(member, Entry):
                yield from self._unit_nodes(member, folder, stack.path)
            else:
                yield _node(member, folder, stack.path, NO_ENVIRONMENT)

    def _unit_nodes(self, entry: Entry, folder: str, home: str) -> Iterator[TargetNode]:
        for environment, bound in self._environments(entry, folder):
            found = survey(self.tree, bound)
            place = module_place(Reader(self.tree, bound), found.sources, self._own_name)
            if found.sources or found.generated or found.is_broken or self._outline(place.folder).files:
                inputs = frozenset(self._inputs(bound, found, place))
                unit = TerragruntUnit(
                    place.folder, (), None, inputs, entry=bound, module=place.kind, address=place.address
                )
                yield _node(unit, folder, home, environment)

    def _environments(self, entry: Entry, folder: str) -> list[tuple[str, Entry]]:
        """An environment variable that picks a file is taken to name one of the unit's folders, where one fits.

        If the unit lies in no environment's folder, there is a target for each environment that has a file.
        """
        names, environments = folder.split("/"), self.layout.structure.environments
        while choices := survey(self.tree, entry).choices:
            fitting = {variable: _implied_value(names, values, environments) for variable, values in choices.items()}
            if not (implied := [(variable, value) for variable, value in fitting.items() if value]):
                break
            entry = replace(entry, environment=(*entry.environment, *sorted(implied)))
        if len(choices) != 1 or any(map(environments.classify, names)):
            return [(NO_ENVIRONMENT, entry)]
        ((variable, values),) = choices.items()
        if len(values) > MAX_ENVIRONMENTS or not any(map(environments.classify, values)):
            return [(NO_ENVIRONMENT, entry)]
        return [(each, replace(entry, environment=(*entry.environment, (variable, each)))) for each in sorted(values)]

    def _inputs(self, entry: Entry, found: Survey, place: ModulePlace) -> set[str]:
        tree, own = self.tree, self._outline(entry.own_folder)
        module = self._outline(place.folder)
        root = Outline([*module.files, *own.files], module.calls | own.calls, reads=module.reads | own.reads)
        for text in filter(LEADS_TO_FILES.search, found.generated):
            root.add(tree, place.folder, text)
        files = Reach(tree, place.folder, lambda each: root if each == place.folder else self._outline(each)).files
        if place.folder != entry.own_folder:
            # Terragrunt copies the unit's files over the module's, so the module may read those.
            files |= Reach(tree, entry.own_folder, {entry.own_folder: Outline([], reads=root.reads)}.get).files
        beside = (path for each in (place.folder, entry.own_folder) for path in tree.folders.get(each, ()))
        files.update(found.files, found.handed_on, filter(file_names.is_automatic, beside))
        if place.kind == "unknown":
            files.update(self._modules_named_in(found.sources))
        return files.union(*(files_behind(tree, path) for path in files & tree.links))

    def _modules_named_in(self, sources: list[str]) -> Iterator[str]:
        """The files of each module that a source with unknown parts may lead to."""
        names = {posixpath.basename(each.partition("?")[0].rstrip("/")) for each in sources}
        return (path for path in self.layout.terraform if posixpath.basename(next(ancestors(path))) in names)


def _implied_value(folders: list[str], values: set[str], environments: Environments) -> str | None:
    """Of a variable for which only some values give a file. `folders` are the names in the unit's path."""
    for name in reversed(folders):
        if same := [name] if name in values else sorted(each for each in values if environments.same(each, name)):
            return same[0]
    own = next(filter(environments.named, reversed(folders)), None)
    # If it picks among other environments alone, this one's file is kept out of git.
    others = [environments.classify(each) for each in values]
    return own if own and all(others) and environments.classify(own) not in others else None


def _node(source: Source, folder: str, home: str, environment: str) -> TargetNode:
    key = (home, "terragrunt", folder, environment)
    return TargetNode(Target("", environment, (source,), key=key, home=home, defined_by=frozenset({home})), folder)
