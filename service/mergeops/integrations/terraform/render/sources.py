"""Reads a root's files from the tree, and keeps note of what could not be read."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from mergeops.apps.hcl import file_names
from mergeops.apps.hcl.parser import parse
from mergeops.apps.hcl.syntax import Attribute, Block, LimitError
from mergeops.apps.hcl.tfvars import assignments
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.repo.snapshot import is_binary

Parsed = TypeVar("Parsed")


class Declaration(NamedTuple):
    path: str
    block: Block


class Assignment(NamedTuple):
    path: str
    attribute: Attribute


@dataclass
class Configuration:
    """The files of one folder, taken together."""

    declarations: list[Declaration] = field(default_factory=list)
    named: dict[tuple[str, ...], Declaration] = field(default_factory=dict)
    """By type and labels."""
    locals: dict[str, Assignment] = field(default_factory=dict)


class Sources:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.problems: dict[tuple[str, str], None] = {}
        self.is_complete = True
        self._configurations: dict[str, Configuration] = {}

    def note(self, path: str, reason: str) -> None:
        self.problems[path, reason] = None

    def fail(self, path: str, reason: str) -> None:
        """For a problem that may hide resources."""
        self.note(path, reason)
        self.is_complete = False

    def variables(self, paths: tuple[str, ...]) -> dict[str, Assignment]:
        found = {}
        for path in paths:
            for name, attribute in (self._parsed(path, assignments) or {}).items():
                found[name] = Assignment(self.tree.resolve(path), attribute)
        return found

    def configuration(self, folder: str) -> Configuration:
        if folder not in self._configurations:
            configuration = self._configurations[folder] = Configuration()
            for path in sorted(file_names.configuration_files(self.tree, folder), key=file_names.is_override):
                if path.endswith(file_names.JSON_CONFIGURATION):
                    self.fail(path, "Terraform's JSON syntax is not read.")
                elif file := self._parsed(path, parse):
                    self._add(configuration, self.tree.resolve(path), file)
        return self._configurations[folder]

    def _add(self, configuration: Configuration, path: str, file: Block) -> None:
        for block in file.blocks:
            key, declaration = (block.type, *block.labels), Declaration(path, block)
            earlier = configuration.named.get(key)
            if block.type == "locals":
                configuration.locals |= {name: Assignment(path, found) for name, found in block.attributes.items()}
            elif not earlier or block.type not in ("resource", "data", "module", "variable", "output"):
                configuration.declarations.append(declaration)
                configuration.named[key] = declaration
            elif file_names.is_override(path):
                configuration.named[key] = earlier._replace(block=_overridden(earlier.block, block, path))
                configuration.declarations[configuration.declarations.index(earlier)] = configuration.named[key]
            else:
                self.fail(path, f"Line {block.line} declares {' '.join(key)} a second time.")

    def _parsed(self, path: str, parser: Callable[[bytes], Parsed]) -> Parsed | None:
        try:
            content = self.tree.content(path)
            if not is_binary(content):
                return parser(content)
            report = self.note if path.endswith(file_names.VARIABLES) else self.fail
            report(path, "The file is encrypted or is not text.")
        except LimitError as error:
            self.fail(path, f"Not read: {error}.")
        except InputError as error:
            self.fail(path, str(error))
        return None


def _overridden(block: Block, override: Block, path: str) -> Block:
    replaced = {child.type for child in override.blocks}
    attributes = {name: replace(found, path=path) for name, found in override.attributes.items()}
    kept = [child for child in block.blocks if child.type not in replaced]
    blocks = (*kept, *(replace(child, path=path) for child in override.blocks))
    return replace(block, attributes=block.attributes | attributes, blocks=blocks)
