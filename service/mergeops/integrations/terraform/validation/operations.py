"""Explains the operations that failed in an evaluation, such as an index that a known list does not have.

mergeops' functions refuse some arguments that Terraform's accept. So a failure counts only if its cause is one of
those that are spelled out here.
"""

import json
import posixpath
from collections.abc import Iterator

from mergeops.apps.hcl import file_names, syntax
from mergeops.apps.hcl.parser import parse
from mergeops.core.resources import SourceLine
from mergeops.integrations.terraform.render import blocks
from mergeops.integrations.terraform.render.expressions import EvaluationScope, Failure
from mergeops.integrations.terraform.render.files import Files
from mergeops.integrations.terraform.render.modules import Module
from mergeops.integrations.terraform.render.values import Set, Value, lines_of, make, origins, text_of
from mergeops.integrations.terraform.validation.cidr import parsed_network
from mergeops.integrations.terraform.validation.expressions import address_of
from mergeops.integrations.terraform.validation.mistake import (
    DUPLICATE,
    INVALID_CIDR,
    INVALID_JSON,
    MISSING_FILE,
    MISSING_KEY,
    REFERENCE,
    Mistake,
    assignment_of,
    nearest,
)
from mergeops.integrations.terraform.validation.references import split
from mergeops.repo.snapshot import is_within

MAX_FAILURES = 200


def evaluate_the_rest(module: Module) -> None:
    """Terraform evaluates every local and output, and rendering only those that a resource needs."""
    for name in module.configuration.locals:
        module.resolve("local", [make(name)])
    for path, block in module.configuration.declarations if module.prefix else ():
        if block.type == "output" and "value" in block.attributes:
            EvaluationScope(module, path).attribute(block.attributes["value"])


def operation_mistakes(module: Module) -> Iterator[Mistake]:
    for failure in module.failures[:MAX_FAILURES]:
        address = _address_at(module, failure.line)
        # An error in a check is only a warning, and an import is skipped once it is done.
        if not address.startswith(("check.", "import")) and (mistake := _explained(failure, address, module)):
            yield mistake


def _explained(failure: Failure, address: str, module: Module) -> Mistake | None:
    match failure.operation, failure.operands:
        case "index" | "lookup", (collection, key):
            return _missing_key(failure, address, module, collection, key)
        case "for", (key, other, collection) if collection.is_known and not key.is_sensitive:
            problem = f"A `for` in `{address}` gives the key `{key.data}` twice."
            return Mistake(DUPLICATE, address, problem, [*lines_of(key, other), failure.line], inputs=(key, other))
        case "cidrsubnet" | "cidrhost", (prefix, *rest) if type(prefix.data) is str:
            return _bad_network(failure, address, prefix, rest)
        case "jsondecode", (text,) if isinstance(text.data, str):
            return _bad_json(failure, address, text)
        case "file" | "templatefile", (named, *rest) if type(named.data) is str:
            return _bad_file(failure, address, module, named, rest)
    return None


def _address_at(module: Module, line: SourceLine) -> str:
    if not file_names.is_configuration(line.path):
        return posixpath.basename(line.path)
    file = parse(module.sources.tree.content(line.path))
    block = next((each for each in reversed(file.blocks) if each.line <= line.line), file)
    names = [name for name, attribute in block.attributes.items() if attribute.line <= line.line]
    return f"local.{names[-1]}" if block.type == "locals" and names else address_of(block)


def _missing_key(failure: Failure, address: str, module: Module, collection: Value, key: Value) -> Mistake | None:
    if key.is_sensitive or not isinstance(key.data, str | int) or isinstance(collection.data, Set):
        return None
    repetition = _repetition(failure.reference, module)
    keys = list(collection.data) if isinstance(collection.data, dict) else []
    # A list with an unknown item may be longer than it looks, and a key with a secret or unknown part is disguised.
    is_list_in_doubt = isinstance(collection.data, list) and not (collection.is_known or repetition)
    if is_list_in_doubt or any("${" in each or "sensitive(" in each for each in keys):
        return None
    name = text_of(key.data)
    spelled = blocks.address(failure.reference) if failure.reference and failure.reference.name != "*" else None
    held = f"`{spelled}`" if spelled else "a value"
    if isinstance(collection.data, dict):
        lack = "has no such instance" if repetition else "has no such key"
    elif isinstance(collection.data, list):
        count, noun = len(collection.data), "instance" if repetition else "item"
        lack = f"is a list of {count} {noun}{'' if count == 1 else 's'}"
    else:
        lack = "is null" if collection.data is None else "is no map and no list"
    problem = f"`{address}` looks up `{name}` in {held}, which {lack}."
    lines = [failure.line, *lines_of(key), *origins(collection, ()), *lines_of(*repetition)]
    meant = None if collection.is_sensitive else nearest(name, keys)
    removed = assignment_of(name, *blocks.REPETITION)
    return Mistake(MISSING_KEY, address, problem, lines, removed, meant, inputs=(key, collection, *repetition))


def _repetition(reference: syntax.Reference | None, module: Module) -> list[Value]:
    """The `count` or `for_each` of the block whose instances a reference stands for."""
    key, rest = split(reference) if reference else ((), ())
    if rest or key not in module.configuration.named:
        return []
    path, block = module.configuration.named[key]
    scope = EvaluationScope(module, path).uncertain
    return [scope.attribute(block.attributes[name]) for name in blocks.REPETITION if name in block.attributes]


def _bad_network(failure: Failure, address: str, prefix: Value, rest: list[Value]) -> Mistake | None:
    if not (network := parsed_network(prefix.data)):
        problem = f"`{address}` gives `{failure.operation}` the range `{prefix.data}`, which is no valid CIDR."
    elif all(type(each.data) is int for each in rest) and str(network.network_address) in prefix.data:
        problem = f"`{address}` asks `{failure.operation}` for more than `{prefix.data}` has room for."
    else:
        return None
    return Mistake(
        INVALID_CIDR, address, problem, [*lines_of(*failure.operands), failure.line], inputs=failure.operands
    )


def _bad_json(failure: Failure, address: str, text: Value) -> Mistake | None:
    try:
        json.loads(text.data)
    except json.JSONDecodeError as error:
        problem = f"`{address}` decodes a text that is not JSON ({error.msg.lower()})."
        return Mistake(INVALID_JSON, address, problem, [*lines_of(text), failure.line], inputs=(text,))
    return None


def _bad_file(failure: Failure, address: str, module: Module, named: Value, rest: list[Value]) -> Mistake | None:
    tree, root = module.sources.tree, module.folders[0]
    path, lines = module.sources.locate(root, named.data) or "", [failure.line, *lines_of(named)]
    if path in tree.files:
        first, *_ = Files(module.sources, root).missing_variables(failure.operation, path, rest)
        problem = f"The template `{path}` uses `{first.name}`, which `{address}` does not give it."
        lines = [SourceLine(path, first.line), *lines]
        meant = nearest(first.name, rest[0].data)
        return Mistake(REFERENCE, address, problem, lines, assignment_of(first.name), meant, inputs=(named,))
    if ".terraform" in path.split("/") or any(is_within(path, each) for each in tree.submodules):
        return None
    # A step before Terraform may write the file, but hardly a template, or one with a twin in git.
    beside = tree.folders.get(posixpath.dirname(path), [])
    meant = nearest(posixpath.basename(path), map(posixpath.basename, beside), cutoff=0.85)
    problem = f"`{address}` reads `{path}`, which is not in the repository."
    is_likely = meant or failure.operation == "templatefile"
    return Mistake(MISSING_FILE, address, problem, lines, "", meant, "high" if is_likely else "low", (named,))
