"""The folder in which Terragrunt runs Terraform: the module, the unit's own files over it, and the generated files."""

import posixpath
from functools import partial

from mergeops.apps.hcl import file_names
from mergeops.core.errors import InputError
from mergeops.core.resources import SourceLine
from mergeops.integrations.terraform.render.sources import Sources
from mergeops.integrations.terraform.render.values import Value, lines_of, make, origins, truth_of
from mergeops.integrations.terragrunt.config.entry import member
from mergeops.integrations.terragrunt.config.file import Config
from mergeops.integrations.terragrunt.render.generated import generated_file
from mergeops.integrations.terragrunt.unit import TerragruntUnit
from mergeops.repo.snapshot import is_within


def lay_out(sources: Sources, unit: TerragruntUnit, config: Config, directory: str) -> dict[str, Value]:
    """Adds the files to the tree of `sources`. Returns the `generate` blocks whose files were not understood."""
    files: dict[str, bytes | None] = {}
    own = unit.entry.own_folder
    for path in sorted(unit.inputs) if directory != own else ():
        if is_within(path, own) and path in sources.tree.files and not (directory and is_within(path, directory)):
            copy = posixpath.join(directory, path.removeprefix(own).lstrip("/"))
            files[copy], sources.copies[copy] = sources.tree.content(path), partial(_same_line, path)
    blocks, unread = config.section("generate") or make({}), {}
    if not isinstance(blocks.data, dict):
        return {"*": blocks}
    for name, block in blocks.data.items():
        if not _generate(sources, files, directory, block):
            unread[name] = block
    sources.tree = sources.tree.edited(files) if files else sources.tree
    return unread


def _same_line(path: str, line: int) -> list[SourceLine]:
    return [SourceLine(path, line)]


def _generate(sources: Sources, files: dict[str, bytes | None], directory: str, block: Value) -> bool:
    """Whether its effect is understood."""
    named, contents = member(block, "path"), member(block, "contents")
    disable, if_exists = member(block, "disable") or make(False), member(block, "if_exists") or make("")
    if truth_of(disable.data):
        return True
    if not (named and contents and isinstance(named.data, str) and disable.is_known):
        return False
    path = file_names.locate(sources.tree, directory, named.data)
    if not path or posixpath.dirname(path) != directory or not _is_read_by_terraform(path):
        return False
    if if_exists.data == "skip" and (path in files or path in sources.tree.files):
        return True
    lines = [*origins(block, ()), *lines_of(named, disable, if_exists)]
    try:
        generated = generated_file(contents, lines, sources.holes)
    except InputError as error:
        if contents.is_known:
            raise InputError(f"{lines[0].path}: the generated file {named.data} is no valid HCL. {error}") from error
        return False
    files[path], sources.copies[path] = generated.content, generated.lines_behind
    return True


def _is_read_by_terraform(path: str) -> bool:
    return path.endswith(file_names.CONFIGURATION) or (path.endswith(".tfvars") and file_names.is_automatic(path))
