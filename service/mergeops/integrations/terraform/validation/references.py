"""References to what a module does not declare, to an instance that cannot exist, or in a circle."""

import graphlib
from collections.abc import Iterator
from itertools import pairwise

from mergeops.apps.hcl import syntax
from mergeops.apps.hcl.syntax import Reference
from mergeops.apps.hcl.traversal import parts_of
from mergeops.core.resources import SourceLine
from mergeops.integrations.terraform.render.blocks import REPETITION
from mergeops.integrations.terraform.render.expressions import FORGIVING_FUNCTIONS
from mergeops.integrations.terraform.render.functions import FUNCTIONS
from mergeops.integrations.terraform.render.sources import Configuration, Declaration
from mergeops.integrations.terraform.validation.expressions import Use, address_of, uses_in
from mergeops.integrations.terraform.validation.mistake import (
    CYCLE,
    REFERENCE,
    Mistake,
    assignment_of,
    header_of,
    nearest,
)

# Names that Terraform or OpenTofu provides, or whose blocks are not read.
BUILT_IN = ("action", "caller", "list", "path", "resource", "self", "terraform", "tofu")
REPETITION_NAMES = {"count": "count", "each": "for_each"}
BLOCK_TYPES = {"var": "variable", "local": "locals", "module": "module", "data": "data", "ephemeral": "ephemeral"}
# Those that mergeops does not evaluate.
OTHER_FUNCTIONS = """
    abspath base64gunzip base64gzip base64sha256 base64sha512 bcrypt chunklist cidrcontains cidrnetmask cidrsubnets
    convert csvdecode ephemeralasnull file filebase64 filebase64sha256 filebase64sha512 fileexists filemd5 fileset
    filesha1 filesha256 filesha512 formatdate issensitive log matchkeys parseint pathexpand plantimestamp rsadecrypt
    sha512 signum strrev templatefile templatestring textdecodebase64 textencodebase64 timeadd timecmp timestamp
    transpose urldecode urlencode uuid uuidv5
"""
FUNCTION_NAMES = {*FUNCTIONS, *OTHER_FUNCTIONS.split()}
# A reference in one of these does not have to be resolved before its own block is.
LATE_BLOCKS = {"provisioner", "connection", "lifecycle"}
UNDECLARED = "which its module does not declare"

Key = tuple[str, ...]


def reference_mistakes(configuration: Configuration, callees: dict[str, Configuration]) -> Iterator[Mistake]:
    """`callees` are the local modules that it calls, by the name of the call."""
    uses, declared = list(uses_in(configuration)), _declared(configuration)
    for use in uses:
        yield from _misspelt_functions(use)
        for reference in use.references:
            if reference.name in BUILT_IN:
                continue
            key, rest = split(reference)
            if reference.name in REPETITION_NAMES:
                yield _outside_repetition(use, reference)
            elif not reference.steps:
                problem = f"`{use.address}` has the bare word `{reference.name}`, which is no reference and no text."
                yield Mistake(REFERENCE, use.address, problem, [SourceLine(use.path, reference.line)])
            elif key and key not in declared:
                yield _undeclared(use, reference, key, declared)
            elif key in configuration.named and use.argument not in ("depends_on", "replace_triggered_by"):
                yield from _wrong_instance(use, reference, configuration.named[key], rest)
                if key[0] == "module" and key[1] in callees:
                    yield from _missing_output(use, reference, configuration.named[key], callees[key[1]])
    yield from _cycle(uses)


def split(reference: Reference) -> tuple[Key, tuple[syntax.Expression, ...]]:
    """The type and labels of the block that is referred to, and the steps that follow. No key if it is computed."""
    count = 2 if reference.name in ("data", "ephemeral") else 1
    labels = [str(step.value) for step in reference.steps[:count] if isinstance(step, syntax.Literal)]
    if len(labels) < count:
        return (), ()
    start = (BLOCK_TYPES[reference.name],) if reference.name in BLOCK_TYPES else ("resource", reference.name)
    return (*start, *labels), reference.steps[count:]


def _spelled(key: Key) -> str:
    start = {"resource": (), "variable": ("var",), "locals": ("local",)}.get(key[0], key[:1])
    return ".".join((*start, *key[1:]))


def _declared(configuration: Configuration) -> set[Key]:
    checks = (block for _, block in configuration.declarations if block.type == "check")
    scoped = {("data", *source.labels) for check in checks for source in check.nested("data")}
    return {*configuration.named, *scoped, *(("locals", name) for name in configuration.locals)}


def _undeclared(use: Use, reference: Reference, key: Key, declared: set[Key]) -> Mistake:
    # `var.x` may be meant as `local.x`, and a resource as the data source of the same name.
    namesakes = (each for each in declared if each[1:] == key[1:] and each[0] in (*BLOCK_TYPES.values(), "resource"))
    siblings = {".".join(each[1:]): _spelled(each) for each in sorted(declared) if each[0] == key[0]}
    same_type = {each[-1]: _spelled(each) for each in sorted(declared) if each[:-1] == key[:-1]}
    meant = (
        min(map(_spelled, namesakes), default=None)
        or same_type.get(nearest(key[-1], same_type) or "")
        or siblings.get(nearest(".".join(key[1:]), siblings, cutoff=0.9) or "")
    )
    problem = f"`{use.address}` refers to `{_spelled(key)}`, {UNDECLARED}."
    removed = assignment_of(key[1]) if key[0] == "locals" else header_of(*key)
    return Mistake(REFERENCE, use.address, problem, [SourceLine(use.path, reference.line)], removed, meant)


def _outside_repetition(use: Use, reference: Reference) -> Mistake:
    argument = REPETITION_NAMES[reference.name]
    problem = f"`{use.address}` uses `{reference.name}`, but has no `{argument}`."
    return Mistake(REFERENCE, use.address, problem, [SourceLine(use.path, reference.line)], assignment_of(argument))


def _wrong_instance(
    use: Use, reference: Reference, target: Declaration, rest: tuple[syntax.Expression, ...]
) -> Iterator[Mistake]:
    """Terraform checks this much before it evaluates, so no `try` catches it. It does not do so for a module."""
    if target.block.type not in ("resource", "data", "ephemeral") or not rest:
        return
    name, lines = address_of(target.block), [SourceLine(use.path, reference.line)]
    argument = next((each for each in REPETITION if each in target.block.attributes), None)
    if argument and isinstance(rest[0], syntax.Name):
        lines.append(SourceLine(target.path, target.block.attributes[argument].line))
        problem = f"`{name}` has `{argument}`, so `{use.address}` has to say which of its instances it means."
        yield Mistake(REFERENCE, use.address, problem, lines)
    elif not argument and _is_instance_key(rest[0]):
        problem = f"`{use.address}` picks an instance of `{name}`, which has no `count` or `for_each`."
        yield Mistake(REFERENCE, use.address, problem, lines, assignment_of(*REPETITION))


def _is_instance_key(step: syntax.Expression) -> bool:
    return isinstance(step, syntax.Literal) and not isinstance(step, syntax.Name)


def _missing_output(use: Use, reference: Reference, call: Declaration, callee: Configuration) -> Iterator[Mistake]:
    is_repeated = any(each in call.block.attributes for each in REPETITION)
    step = next(iter(reference.steps[2 if is_repeated else 1 :]), None)
    outputs = [key[1] for key in callee.named if key[0] == "output" and len(key) == 2]
    if isinstance(step, syntax.Name) and step.value not in outputs and not _may_be_caught(use, reference):
        name, lines = str(step.value), [SourceLine(use.path, reference.line)]
        problem = f"`{use.address}` uses the output `{name}`, which `{address_of(call.block)}` does not have."
        yield Mistake(REFERENCE, use.address, problem, lines, header_of("output", name), nearest(name, outputs))


def _may_be_caught(use: Use, reference: Reference) -> bool:
    """Whether an error in it may be caught, or lies in a branch that is not taken."""
    guards = (
        part
        for part, _ in parts_of(use.expression)
        if isinstance(part, syntax.Conditional) or (isinstance(part, syntax.Call) and part.name in FORGIVING_FUNCTIONS)
    )
    return any(inner is reference for guard in guards for inner, _ in parts_of(guard))


def _misspelt_functions(use: Use) -> Iterator[Mistake]:
    """A newer release may have more functions, so only a name that is nearly a known one counts."""
    for call in (part for part, _ in parts_of(use.expression) if isinstance(part, syntax.Call)):
        is_unknown = call.name.isidentifier() and call.name not in FUNCTION_NAMES
        if is_unknown and (meant := nearest(call.name, sorted(FUNCTION_NAMES), cutoff=0.8)):
            problem = f"`{use.address}` calls `{call.name}`, which is no function of Terraform's."
            yield Mistake(REFERENCE, use.address, problem, [SourceLine(use.path, call.line)], meant=meant, doubt="high")


def _cycle(uses: list[Use]) -> Iterator[Mistake]:
    """Among resources and locals. A module's inputs and outputs are resolved one by one, so calls are left out."""
    edges: dict[str, dict[str, SourceLine]] = {}
    for use in uses:
        if not use.address.startswith(("module.", "var.")) and LATE_BLOCKS.isdisjoint(use.blocks):
            for reference in use.references:
                if key := split(reference)[0]:
                    edges.setdefault(use.address, {})[_spelled(key)] = SourceLine(use.path, reference.line)
    try:
        graphlib.TopologicalSorter(edges).prepare()
    except graphlib.CycleError as error:
        circle = error.args[1]
        names = sorted(set(circle))
        lines = [edges[user][used] for used, user in pairwise(circle)]
        listed = " and ".join(f"`{name}`" for name in names)
        yield Mistake(
            CYCLE, names[0], f"{listed} {'depend on each other' if names[1:] else 'depends on itself'}.", lines
        )
