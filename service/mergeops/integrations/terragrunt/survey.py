"""Finds out which files a unit reads and where its module is, without looking at the module.

A result is kept for as long as those files are unchanged, so the two sides of a pull request share most of them.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from mergeops.apps.facts import fact
from mergeops.apps.hcl import syntax
from mergeops.apps.hcl.traversal import parts_of
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.recent import Recent
from mergeops.integrations.terraform.render.files import reads_files
from mergeops.integrations.terraform.render.values import Value, known_text, make
from mergeops.integrations.terragrunt.config.arguments import extra_arguments
from mergeops.integrations.terragrunt.config.entry import member, open_unit
from mergeops.integrations.terragrunt.config.file import Config
from mergeops.integrations.terragrunt.config.functions import READING
from mergeops.integrations.terragrunt.config.reader import CHECKOUT
from mergeops.integrations.terragrunt.module_source import address_in
from mergeops.integrations.terragrunt.unit import Entry
from mergeops.repo.snapshot import File


@dataclass
class Survey:
    files: set[str] = field(default_factory=set)
    """Those that Terragrunt itself reads."""
    handed_on: set[str] = field(default_factory=set)
    """Those whose paths are inputs, so that the module may read them."""
    included: set[str] = field(default_factory=set)
    sources: list[str] = field(default_factory=list)
    """Each text that `terraform.source` may be, with a mark in place of what is unknown."""
    generated: list[str] = field(default_factory=list)
    """The text of each generated file, marked in the same way."""
    choices: dict[str, set[str]] = field(default_factory=dict)
    is_broken: bool = False


_surveys = Recent[tuple[Survey, dict[str, File | None]]](max_entries=8192, max_size=64_000_000)


@fact
def survey(tree: Tree, entry: Entry) -> Survey:
    key = (entry, tree.paths_digest)
    if (kept := _surveys.find(key)) and all(tree.files.get(path) == file for path, file in kept[1].items()):
        return kept[0]
    found = _surveyed(tree, entry)
    # Which files a broken one has read is not known.
    if not found.is_broken:
        read = {path: tree.files.get(path) for path in found.files}
        _surveys.keep(key, (found, read), sum(map(len, found.generated)))
    return found


def _surveyed(tree: Tree, entry: Entry) -> Survey:
    found, paths = Survey(), {entry.path, *(entry.stack or ())[:1]}
    try:
        config = open_unit(tree, entry)
        paths, found.choices = config.reader.files, config.reader.choices
        found.included = {each.path for each in config.included}
        if source := member(config.section("terraform"), "source"):
            found.sources = list(dict.fromkeys(map(address_in, _branches(source))))
        extra_arguments(config)
        generated = config.section("generate")
        contents = (member(each, "contents") for each in (generated.members if generated else ()))
        found.generated = [known_text(each) for each in contents if each]
        for each in (config, *config.included):
            _read_files(each)
        named = (config.reader.locate("", each) for each in _paths_in(config.section("inputs") or make({})))
        found.handed_on = {path for path in named if path and path in tree.files}
    except (InputError, RecursionError):
        found.is_broken = True  # Rendering says why.
    found.files = set(paths)
    return found


def _branches(value: Value) -> Iterator[Value]:
    if not value.branches:
        yield value
    for branch in value.branches:
        yield from _branches(branch)


def _read_files(config: Config) -> None:
    """Evaluates each attribute that reads a file."""
    for attribute in _attributes(config.file):
        calls = (part.name for part, _ in parts_of(attribute.expression) if isinstance(part, syntax.Call))
        if any(name in READING or reads_files(name) for name in calls):
            config.scope.attribute(attribute)


def _paths_in(value: Value) -> Iterator[str]:
    if isinstance(value.data, str) and value.data.startswith(CHECKOUT):
        yield value.data
    for inner in (*value.members, *value.layers):
        yield from _paths_in(inner)


def _attributes(block: syntax.Block) -> Iterator[syntax.Attribute]:
    yield from block.attributes.values()
    for child in block.blocks:
        yield from _attributes(child)
