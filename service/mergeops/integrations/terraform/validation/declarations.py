"""Blocks that do not fit together: a call and its module, two with one name, a resource and its provider."""

from collections.abc import Iterator

from mergeops.apps.hcl import file_names, syntax
from mergeops.apps.hcl.parser import parse
from mergeops.apps.hcl.traversal import parts_of
from mergeops.apps.tree import Tree
from mergeops.core.resources import SourceLine
from mergeops.integrations.terraform.render import blocks
from mergeops.integrations.terraform.render.sources import Configuration, Declaration
from mergeops.integrations.terraform.validation.expressions import address_of, uses_in
from mergeops.integrations.terraform.validation.mistake import (
    ARGUMENT,
    DUPLICATE,
    DUPLICATE_KEY,
    REFERENCE,
    Mistake,
    assignment_of,
    header_of,
    nearest,
)

CALL_ARGUMENTS = ("source", "count", "for_each", "providers", "depends_on", "ignore_nested_deprecations")


def variables_of(configuration: Configuration) -> dict[str, Declaration]:
    return {key[1]: each for key, each in configuration.named.items() if key[0] == "variable" and len(key) == 2}


def call_mistakes(call: Declaration, callee: Configuration) -> Iterator[Mistake]:
    address, given, variables = address_of(call.block), call.block.attributes, variables_of(callee)
    unset = [name for name in variables if name not in given]
    meant = set()
    for name, attribute in given.items():
        if name not in variables and name not in CALL_ARGUMENTS:
            problem = f"`{address}` sets `{name}`, which the module does not declare."
            if name == "version":
                problem = f"`{address}` has a `version`, which only a module from a registry can have."
            near, lines = nearest(name, unset), [SourceLine(attribute.path or call.path, attribute.line)]
            meant.add(near)
            yield Mistake(ARGUMENT, address, problem, lines, header_of("variable", name), near)
    for name in unset:
        path, variable = variables[name]
        if "default" not in variable.attributes and name not in meant:
            lines = [SourceLine(call.path, call.block.line), SourceLine(path, variable.line)]
            problem = f"`{address}` does not set `{name}`, which the module requires."
            yield Mistake(ARGUMENT, address, problem, lines, assignment_of(name, "default"))


def repetition_mistakes(configuration: Configuration) -> Iterator[Mistake]:
    variables = variables_of(configuration)
    for path, block in configuration.declarations:
        if block.type not in ("resource", "data", "module") or "for_each" not in block.attributes:
            continue
        address, for_each = address_of(block), block.attributes["for_each"]
        lines = [SourceLine(for_each.path or path, for_each.line)]
        if count := block.attributes.get("count"):
            lines.append(SourceLine(count.path or path, count.line))
            yield Mistake(ARGUMENT, address, f"`{address}` has both `count` and `for_each`.", lines)
        elif (declared_at := _list_declaration(for_each.expression, variables)) is not None:
            problem = f"The `for_each` of `{address}` is a list, and has to be a map or a set. Put it in `toset()`."
            yield Mistake(ARGUMENT, address, problem, lines + declared_at)


def _list_declaration(expression: syntax.Expression, variables: dict[str, Declaration]) -> list[SourceLine] | None:
    """The further lines that make an expression a list. None unless it certainly is one."""
    match expression:
        case syntax.Tuple() | syntax.For(key=None):
            return []
        case syntax.Reference(_, "var", (syntax.Name(_, str(name)),)) if name in variables:
            path, variable = variables[name]
            if isinstance(type := variable.expression("type"), syntax.Call) and type.name == "list":
                return [SourceLine(path, type.line)]
    return None


def duplicates(tree: Tree, folder: str) -> Iterator[Mistake]:
    """Two resources, modules, variables or outputs of one name already keep a root from rendering."""
    seen: dict[str, SourceLine] = {}
    for path in file_names.configuration_files(tree, folder):
        if file_names.is_override(path):
            continue
        for name, line in (each for block in parse(tree.content(path)).blocks for each in _unique_names(block)):
            here = SourceLine(tree.resolve(path), line)
            if name in seen:
                yield Mistake(DUPLICATE, name, f"`{name}` is declared twice in one module.", [here, seen[name]])
            seen[name] = here


def _unique_names(block: syntax.Block) -> Iterator[tuple[str, int]]:
    if block.type == "locals":
        yield from ((f"local.{name}", attribute.line) for name, attribute in block.attributes.items())
    elif block.type == "provider" and ("alias" not in block.attributes or block.literal("alias")):
        yield f"provider.{_provider_name(block)}", block.line
    elif block.type == "terraform":
        unique = (child for child in block.blocks if child.type in ("backend", "cloud", "required_providers"))
        yield from ((f"terraform.{child.type}", child.line) for child in unique)


def _provider_name(provider: syntax.Block) -> str:
    alias = provider.literal("alias")
    return ".".join((*provider.labels, *([str(alias)] if alias else [])))


def missing_providers(root: Configuration) -> Iterator[Mistake]:
    """Only for a root with a state of its own. Any other folder may be a module that is handed its providers."""
    settings = [child for _, block in root.declarations if block.type == "terraform" for child in block.blocks]
    providers = [block for _, block in root.declarations if block.type == "provider"]
    if not any(child.type in ("backend", "cloud") for child in settings):
        return
    if any("alias" in block.attributes and not block.literal("alias") for block in providers):
        return
    names = sorted(map(_provider_name, providers))
    for path, block in root.declarations:
        passed = block.expression("providers") if block.type == "module" else None
        wanted = [value for _, value in passed.items] if isinstance(passed, syntax.Object) else []
        own = block.expression("provider") if block.type in ("resource", "data") else None
        for expression in filter(None, [*wanted, own]):
            name = (blocks.address(expression) or "").partition("[")[0]
            if "." in name and name not in names:
                address, lines = address_of(block), [SourceLine(path, expression.line)]
                problem = f"`{address}` uses the provider `{name}`, which is not configured."
                yield Mistake(REFERENCE, address, problem, lines, assignment_of("alias"), nearest(name, names))


def repeated_keys_in(configuration: Configuration) -> Iterator[Mistake]:
    for use in uses_in(configuration):
        yield from repeated_keys(use.address, use.path, use.expression)
    for name, (path, variable) in variables_of(configuration).items():
        if default := variable.expression("default"):
            yield from repeated_keys(f"var.{name}", path, default)


def repeated_keys(address: str, path: str, expression: syntax.Expression) -> Iterator[Mistake]:
    """Terraform takes the last of them, and says nothing."""
    for part, _ in parts_of(expression):
        seen: dict[syntax.Scalar, int] = {}
        for key, _ in part.items if isinstance(part, syntax.Object) else ():
            if isinstance(key, syntax.Literal):
                if key.value in seen:
                    lines = [SourceLine(path, seen[key.value]), SourceLine(path, key.line)]
                    problem = f"A map in `{address}` has the key `{key.value}` twice, so its first value is dropped."
                    yield Mistake(DUPLICATE_KEY, address, problem, lines, doubt="medium")
                seen[key.value] = key.line
