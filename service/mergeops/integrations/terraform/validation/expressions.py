"""Lists the expressions of a module that Terraform evaluates, each with the names that it may use."""

from collections.abc import Iterator
from typing import NamedTuple

from mergeops.apps.hcl import syntax
from mergeops.apps.hcl.traversal import free_references
from mergeops.integrations.terraform.render import blocks
from mergeops.integrations.terraform.render.sources import Configuration

EVALUATED_BLOCKS = ("resource", "data", "ephemeral", "module", "output", "provider", "check")
# These hold keywords, or the names of attributes, providers or events.
NOT_EVALUATED = {
    "": ("provider", "providers"),
    "lifecycle": ("ignore_changes",),
    "provisioner": ("when", "on_failure"),
    "dynamic": ("iterator",),
    "data": ("provider",),
    "action_trigger": ("events", "on_failure"),
}
ADDRESS_PREFIXES = {"resource": (), "variable": ("var",)}


class Use(NamedTuple):
    address: str
    """Of the top-level block."""
    path: str
    argument: str
    expression: syntax.Expression
    bound: frozenset[str] = frozenset()
    blocks: tuple[str, ...] = ()
    """The types of the nested blocks around it."""

    @property
    def references(self) -> Iterator[syntax.Reference]:
        return free_references(self.expression, self.bound)


def address_of(block: syntax.Block) -> str:
    return ".".join((*ADDRESS_PREFIXES.get(block.type, (block.type,)), *block.labels))


def uses_in(configuration: Configuration) -> Iterator[Use]:
    for name, (path, attribute) in configuration.locals.items():
        yield Use(f"local.{name}", path, name, attribute.expression)
    for path, block in configuration.declarations:
        if block.type == "variable":
            for validation in block.nested("validation"):
                yield from _in_block(address_of(block), path, validation, frozenset(), ("validation",))
        elif block.type in EVALUATED_BLOCKS:
            names = (
                name for name, argument in (("count", "count"), ("each", "for_each")) if argument in block.attributes
            )
            yield from _in_block(address_of(block), path, block, frozenset(names), ())


def _in_block(
    address: str, path: str, block: syntax.Block, bound: frozenset[str], around: tuple[str, ...]
) -> Iterator[Use]:
    path = block.path or path
    inside = bound
    if block.type == "dynamic" and block.labels:
        inside |= {blocks.address(block.expression("iterator")) or block.labels[0]}
    for name, attribute in block.attributes.items():
        if name not in NOT_EVALUATED.get(around[-1] if around else "", ()):
            names = bound if name == "for_each" else inside
            yield Use(address, attribute.path or path, name, attribute.expression, names, around)
    for child in block.blocks:
        yield from _in_block(address, path, child, inside, (*around, child.type))
