"""What a change to one root module breaks in another: an output that the other reads, or a range that it has."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.targets import Target
from mergeops.apps.trace import Tracer
from mergeops.contracts.rule import PlacedViolation, warning
from mergeops.core.resources import Resource
from mergeops.core.spelling import similar
from mergeops.integrations.terraform.rules.mistakes import root_of
from mergeops.integrations.terraform.rules.networks import is_in_same_vpc, overlap, subnet_range
from mergeops.integrations.terraform.validation.mistake import REFERENCE
from mergeops.repo.snapshot import decode

OUTPUT = re.compile(r'^output\s+"?([\w-]+)', re.MULTILINE)
STATE = re.compile(
    r'^data\s+"(?:terraform_remote_state|tfe_outputs)"\s+"([\w-]+)"\s*\{(?s:(.{0,2000}?))^\}', re.MULTILINE
)
READ = re.compile(
    r"^(?P<before>[^#\n]*?)data\.(?:terraform_remote_state|tfe_outputs)\.(?P<state>[\w-]+)(?:\[[^]\n]*\])?"
    r"\.(?:outputs|values|nonsensitive_values)\.(?P<output>[\w-]+)",
    re.MULTILINE,
)


class Read(NamedTuple):
    path: str
    output: str
    root: str
    """The folder whose state it reads."""


class States:
    """The outputs of one commit's folders, and where they are read. It goes by the files' text, to be quick."""

    def __init__(self, layout: Layout) -> None:
        paths = list(filter(layout.is_readable, layout.terraform))
        layout.tree.preload(paths)
        self._texts = {path: decode(layout.tree.content(path)) for path in paths}
        self.outputs: dict[str, set[str]] = {}
        self._settings: dict[tuple[str, str], str] = {}
        for path, text in self._texts.items():
            folder = posixpath.dirname(path)
            self.outputs.setdefault(folder, set()).update(OUTPUT.findall(text))
            self._settings |= {(folder, name): settings for name, settings in STATE.findall(text)}

    def unresolved(self, roots: set[str]) -> set[Read]:
        return {each for each in self._reads(roots) if each.output not in self.outputs.get(each.root, ())}

    def _reads(self, roots: set[str]) -> Iterator[Read]:
        for path, text in self._texts.items():
            for read in READ.finditer(text) if "_state." in text or "tfe_outputs." in text else ():
                folder = posixpath.dirname(path)
                root = _root_named_in(self._settings.get((folder, read["state"]), ""), roots - {folder})
                if root and not re.search(r"\b(try|can)\(", read["before"]):
                    yield Read(path, read["output"], root)


def _root_named_in(settings: str, roots: set[str]) -> str | None:
    """A state's key or workspace is mostly named after its folder. It must fit one alone."""
    named = " ".join(re.findall(r'\b(?:key|workspace|name|prefix|path)\s*=\s*"(.*)"', settings))
    names = {each: posixpath.basename(each) for each in roots if each}
    fitting = [each for each, name in names.items() if re.search(rf"(?<![\w-]){re.escape(name)}(?![\w]|-[a-z])", named)]
    return fitting[0] if len(fitting) == 1 else None


def missing_outputs(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    root = root_of(target.after)
    if not root or not any(map(tracer.mentioning, ("output", "outputs", "values"))):
        return
    roots = {each.directory for each in map(root_of, comparison.head.targets) if each}
    old, new = (each.layout.shared(States) for each in (comparison.base, comparison.head))
    earlier = old.unresolved(roots)
    # A state that seems to lack outputs which are in use is probably not that folder's.
    misjudged = {(posixpath.dirname(each.path), each.root) for each in earlier}
    for read in sorted(new.unresolved(roots) - earlier):
        cause = tracer.mentioning(read.output)
        folder = posixpath.dirname(read.path)
        if cause and root.directory in (read.root, folder) and (folder, read.root) not in misjudged:
            message = f"{read.path} reads the output `{read.output}` of {read.root}, which does not have it."
            meant = similar(read.output, new.outputs.get(read.root, ()))
            sentences = [message, "Its plan will fail.", f"The nearest is `{meant}`." if meant else ""]
            violation = warning(REFERENCE, (), " ".join(filter(None, sentences)), "high")
            yield PlacedViolation(violation, Resource("terraform", "output", f"output.{read.output}", {}), cause)


def subnets_of_other_roots(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    """Two roots put subnets in one VPC if both look it up in the same way, or if the environment has only one."""
    new = [each for each in target.changes if subnet_range(each.after) not in (None, subnet_range(each.before))]
    others = list(_resources_beside(target.target, comparison.head)) if new else []
    everything = [*others, *target.now.resources]
    looked_up = {str(each.body["vpc_id"]) for each in filter(_has_looked_up_vpc, everything)}
    has_one_vpc = sum(each.kind == "aws_vpc" for each in everything) == 1 and len(looked_up) == 1
    for change in new:
        subnet = change.resource
        is_shared = _has_looked_up_vpc(subnet)
        in_same_vpc = (each for each in others if has_one_vpc or (is_shared and is_in_same_vpc(each, subnet)))
        if violation := overlap(subnet, in_same_vpc):
            cause = tracer.mentioning(str(subnet_range(subnet))) or tracer.cause(change, ("cidr_block",))
            yield PlacedViolation(violation, subnet, cause)


def _has_looked_up_vpc(resource: Resource) -> bool:
    return bool(subnet_range(resource)) and "data." in str(resource.body["vpc_id"])


def _resources_beside(own: Target, catalog: Catalog) -> Iterator[Resource]:
    for target in catalog.targets:
        if target.is_terraform and target.environment == own.environment and root_of(target) != root_of(own):
            paths = (each for each in catalog.existing_inputs(target) if each.endswith(".tf"))
            if any(b'"aws_subnet"' in catalog.tree.content(each) for each in filter(catalog.layout.is_readable, paths)):
                yield from catalog.rendered(target).resources
