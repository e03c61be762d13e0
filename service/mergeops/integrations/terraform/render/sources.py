"""Reads a root's files from the tree, and keeps note of what could not be read."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple, TypeVar

from mergeops.apps.hcl import file_names
from mergeops.apps.hcl.parser import parse
from mergeops.apps.hcl.syntax import Attribute, Block, LimitError
from mergeops.apps.hcl.tfvars import assignments
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import SourceLine
from mergeops.integrations.terraform.render.remote.downloads import Downloads, Unread
from mergeops.integrations.terraform.render.values import Value
from mergeops.repo.snapshot import is_binary, is_within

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
    def __init__(self, tree: Tree, downloads: Downloads | None = None) -> None:
        self.tree, self.downloads = tree, downloads or Downloads()
        self.problems: dict[tuple[str, str], None] = {}
        self.is_complete = True
        self.copies: dict[str, Callable[[int], Sequence[SourceLine]]] = {}
        """The files that a tool writes before the run, each with the way from a line to those that wrote it."""
        self.holes: dict[str, Value] = {}
        """What such a tool puts in a file and mergeops does not know. The file has `terraform.NAME` in its place."""
        self.aliases: dict[str, str] = {}
        """Folders of the tree, by the paths under which Terraform would see them."""
        self.read: set[str] = set()
        """The files that functions have read."""
        self._remote: dict[tuple[str, str], str | Unread] = {}
        self._configurations: dict[str, Configuration] = {}

    def note(self, path: str, reason: str) -> None:
        if path in self.copies:
            path, reason = self.copies[path](1)[0].path, f"As {path}: {reason}"
        if not self.tree.mount_of(path):
            self.problems[path, self.tree.with_mount_names(reason)] = None

    def remote_module(self, source: str, version: str) -> str | Unread:
        """Its folder, once it is mounted in the tree."""
        if (source, version) not in self._remote:
            self.tree, self._remote[source, version] = self.downloads.mounted(self.tree, source, version)
        return self._remote[source, version]

    def locate(self, folder: str, path: str) -> str | None:
        """Where a path that a function is given leads. None is outside the repository."""
        for alias, real in self.aliases.items():
            if is_within(path, alias):
                return file_names.locate(self.tree, real, path.removeprefix(alias).lstrip("/"))
        return file_names.locate(self.tree, folder, path)

    def in_repository(self, lines: Iterable[SourceLine]) -> list[SourceLine]:
        """Without the lines of fetched files, and with those that wrote a copy in place of the copy's."""
        written = (self.copies[each.path](each.line) if each.path in self.copies else [each] for each in lines)
        return [each for each in dict.fromkeys(chain(*written)) if not self.tree.mount_of(each.path)]

    def fail(self, path: str, reason: str) -> None:
        """For a problem that may hide resources."""
        self.note(path, reason)
        self.is_complete = False
        if path not in self.copies and (mount := self.tree.mount_of(path)):
            self.downloads.set_aside.setdefault(mount.root, self.tree.with_mount_names(f"{path}: {reason}"))

    def variables(self, paths: tuple[str, ...]) -> dict[str, Assignment]:
        found = {}
        for path in paths:
            for name, attribute in (self._parsed(path, assignments) or {}).items():
                found[name] = Assignment(self.tree.resolve(path), attribute)
        return found

    def configuration(self, folder: str) -> Configuration:
        if folder not in self._configurations:
            configuration = self._configurations[folder] = Configuration()
            paths = sorted(file_names.configuration_files(self.tree, folder), key=file_names.is_override)
            self.tree.preload(paths)
            for path in paths:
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
