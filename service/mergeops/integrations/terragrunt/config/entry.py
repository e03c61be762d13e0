"""Opens a unit's own file, with the values that a stack hands to it."""

import posixpath

from mergeops.apps.tree import Tree
from mergeops.integrations.terraform.render.values import Value, make
from mergeops.integrations.terragrunt.config.file import Config
from mergeops.integrations.terragrunt.config.reader import Reader
from mergeops.integrations.terragrunt.config.tfvars import tfvars
from mergeops.integrations.terragrunt.unit import Entry

VALUES_FILE = "terragrunt.values.hcl"


def open_unit(tree: Tree, entry: Entry) -> Config:
    """Raises InputError."""
    reader = Reader(tree, entry)
    return Config(reader, entry.path, entry.folder, values=_values(reader))


def member(block: Value | None, *keys: str) -> Value | None:
    """What some keys lead to. If a map on the way is unknown, that map."""
    for key in keys:
        if block and not block.is_opaque:
            block = block.data.get(key) if isinstance(block.data, dict) else None
    return block if block and block.data is not None else None


def _values(reader: Reader) -> Value | None:
    if not reader.entry.stack:
        path = reader.find(reader.entry.folder, make(VALUES_FILE))
        return tfvars(reader.tree, path) if path else None
    path, name = reader.entry.stack
    stack = Config(reader, path, posixpath.dirname(path))
    blocks = (block for block in stack.file.nested("unit") if block.labels == (name,))
    return next((member(stack.block_value(block), "values") for block in blocks), None)
