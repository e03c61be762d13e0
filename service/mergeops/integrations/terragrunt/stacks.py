"""The units that a `terragrunt.stack.hcl` makes from templates in this repository."""

import posixpath
from collections.abc import Iterator

from mergeops.apps.hcl import syntax
from mergeops.apps.tree import Tree, ancestors
from mergeops.core.errors import InputError
from mergeops.integrations.terraform.render.values import make, truth_of
from mergeops.integrations.terragrunt.config.entry import member, open_unit
from mergeops.integrations.terragrunt.config.file import Config
from mergeops.integrations.terragrunt.module_source import REMOTE
from mergeops.integrations.terragrunt.unit import UNIT_FILE, Entry, UnreadUnit

GENERATED_FOLDER = ".terragrunt-stack"
UNDERSTOOD = {"source", "path", "values", "no_dot_terragrunt_stack", "no_validation"}


class Stack:
    def __init__(self, tree: Tree, path: str) -> None:
        self.path, self.folder = path, posixpath.dirname(path)
        self.files = {path}
        self.templates: set[str] = set()
        """The folders of this repository that it makes units and stacks from."""
        try:
            config = open_unit(tree, Entry(path, self.folder))
            self.files = config.reader.files
            self.members = dict(self._members(config))
        except (InputError, RecursionError) as error:
            reason = str(error) if isinstance(error, InputError) else f"{path} is nested too deeply."
            self.members = {"": UnreadUnit(reason, frozenset(self.files), is_rejected=True)}

    def _members(self, config: Config) -> Iterator[tuple[str, Entry | UnreadUnit]]:
        """By their paths in the stack."""
        for block in config.file.blocks:
            if block.type != "locals":
                name = "".join(block.labels)
                path = member(config.block_value(block), "path")
                yield (path.data if path and isinstance(path.data, str) else name), self._member(config, block, name)

    def _member(self, config: Config, block: syntax.Block, name: str) -> Entry | UnreadUnit:
        value, tree = config.block_value(block), config.reader.tree
        source, path = ((member(value, key) or make(None)).data for key in ("source", "path"))
        is_remote = isinstance(source, str) and REMOTE.match(source)
        template = config.reader.locate(self.folder, source) if isinstance(source, str) and not is_remote else None
        self.templates |= {template} if template else set()
        file = posixpath.join(template or "", UNIT_FILE)
        is_simple = block.type == "unit" and isinstance(path, str) and set(value.data) <= UNDERSTOOD
        if is_simple and template and file in tree.files:
            is_beside = truth_of((member(value, "no_dot_terragrunt_stack") or make(False)).data)
            folder = posixpath.join(self.folder, "" if is_beside else GENERATED_FOLDER, str(path))
            return Entry(file, posixpath.normpath(folder), stack=(self.path, name))
        reason = (
            f"The {block.type} `{name}` of the stack was not rendered, since only a plain unit with a template in this "
            "repository is. Check Terragrunt's own plan."
        )
        # A template finds the files that it includes and reads in the folders above the stack.
        above = (each for folder in ancestors(self.path) for each in tree.folders[folder] if each.endswith(".hcl"))
        inputs = {*self.files, *above, *(tree.under(template) if template else ())}
        return UnreadUnit(reason, frozenset(inputs), "remote" if is_remote else "limit")
