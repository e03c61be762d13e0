"""Copies a root and its local modules in a form that gives a pull request no say in how it is scanned.

A scanner takes its config from the folder that it scans, and that config can name code to run. It also passes over
folders with certain names, heeds comments that switch checks off, and follows a module's `source` wherever it leads.
So a copy holds only Terraform files, under names that mergeops chooses, with no such comment, and with sources that
lead to the other copies or nowhere. Every line keeps its number.
"""

import re
from dataclasses import dataclass, field

from mergeops.apps.hcl import file_names, syntax
from mergeops.apps.hcl.parser import parse, without_bom
from mergeops.apps.targets import TerraformRoot
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.repo.snapshot import is_binary

SKIP_COMMENT = re.compile(rb"(?:checkov|bridgecrew|cortex):skip=", re.IGNORECASE)
NO_MODULE = "not/downloaded/here"


@dataclass
class Copy:
    files: dict[str, bytes] = field(default_factory=dict)
    originals: dict[str, str] = field(default_factory=dict)
    """For each file, its path in the repository."""

    def add(self, name: str, original: str, content: bytes) -> None:
        self.files[name] = SKIP_COMMENT.sub(lambda found: b"_" * len(found[0]), content)
        self.originals[name] = original


def copy_of(tree: Tree, root: TerraformRoot, folder: str) -> Copy:
    """Raises InputError if a file cannot be read."""
    copy, modules = Copy(), [root.directory]
    # The list grows as calls are found.
    for number, module in enumerate(modules):
        for index, path in enumerate(file_names.configuration_files(tree, module)):
            content = _with_own_sources(tree, path, module, modules)
            copy.add(f"{folder}/module{number}/file{index}.tf", tree.resolve(path), content)
    # A scanner reads these unasked, in the order of their names.
    for index, path in enumerate(root.var_files):
        if not is_binary(content := tree.content(path)):
            suffix = ".json" if content.lstrip().startswith(b"{") else ""
            copy.add(f"{folder}/module0/{index:04}.auto.tfvars{suffix}", tree.resolve(path), content)
    return copy


def _with_own_sources(tree: Tree, path: str, folder: str, modules: list[str]) -> bytes:
    """Adds the folders that a file calls to `modules`."""
    content = without_bom(tree.content(path))
    calls = [block for block in parse(content).blocks if block.type == "module" and "source" in block.attributes]
    for call in reversed(calls):
        source = call.expression("source")
        if not isinstance(source, syntax.Literal | syntax.Template) or source.span == (0, 0):
            raise InputError(f"The `source` on line {call.line} of {path} is computed.")
        written = call.literal("source")
        is_local = isinstance(written, str) and file_names.is_local(written)
        called = file_names.locate(tree, folder, str(written)) if is_local else None
        if called is not None and called not in modules:
            modules.append(called)
        start, end = source.span
        address = NO_MODULE if called is None else f"../module{modules.index(called)}"
        content = content[:start] + f'"{address}"'.encode() + b"\n" * content.count(b"\n", start, end) + content[end:]
    return content
