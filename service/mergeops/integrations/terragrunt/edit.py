"""Promotes a unit: carries the version of its module from one environment to another."""

import re

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.edit.workload_fields import BY_HAND
from mergeops.apps.targets import Target
from mergeops.apps.tree import Tree
from mergeops.contracts.action import Edited
from mergeops.core.errors import InputError
from mergeops.core.resources import UNKNOWN_PART, SourceLine
from mergeops.core.versions import is_older
from mergeops.integrations.terraform.render.remote.addresses import Address, split_address
from mergeops.integrations.terraform.render.values import lines_of
from mergeops.integrations.terragrunt.config.entry import member, open_unit
from mergeops.integrations.terragrunt.module_source import address_in
from mergeops.integrations.terragrunt.survey import survey
from mergeops.integrations.terragrunt.unit import unit_of


def promote(catalog: Catalog, source: Target, destination: Target) -> Edited:
    """Edits the one line that gives the destination its version, if no other unit takes its own from there."""
    (theirs, _), (ours, lines) = _module_of(catalog.tree, source), _module_of(catalog.tree, destination)
    if (theirs.package, theirs.folder) != (ours.package, ours.folder):
        raise InputError(f"{source.label} and {destination.label} do not use the same module. {BY_HAND}")
    old, new = _version(ours), _version(theirs)
    if not re.fullmatch(r"[\w.+/-]+", new):
        raise InputError(f"{source.label} has a range of versions, and not one version. {BY_HAND}")
    if old == new:
        return Edited({}, [])
    for line in lines:
        for files in _edits(catalog.tree, line, old, new):
            edited = catalog.tree.edited(files)
            if _version(_module_of(edited, destination)[0]) != new:
                continue
            if others := _others_moved(catalog, edited, destination, line.path):
                raise InputError(f"Line {line.line} of {line.path} also sets the version of {others[0]}. {BY_HAND}")
            downgrade = f"This is a downgrade: {destination.label} goes from {old} to {new}."
            return Edited(files, [downgrade] if is_older(new, than=old) else [])
    raise InputError(f"No one line sets the version of {destination.label}. {BY_HAND}")


def _module_of(tree: Tree, target: Target) -> tuple[Address, list[SourceLine]]:
    """Its address, and the lines that go into that."""
    unit = unit_of(target)
    source = member(open_unit(tree, unit.entry).section("terraform"), "source") if unit else None
    text = address_in(source) if source else ""
    if not source or UNKNOWN_PART in text or not _version(address := split_address(text)):
        raise InputError(f"Git shows no version of the module of {target.label}, so nothing can be promoted.")
    return address, lines_of(source)


def _version(address: Address) -> str:
    return address.query.get("ref") or address.query.get("version", "")


def _edits(tree: Tree, line: SourceLine, old: str, new: str) -> list[dict[str, bytes | None]]:
    """Each way to put the new version in a line. A leading `v` may be written elsewhere than the number."""
    lines, edits = tree.content(line.path).split(b"\n"), list[dict[str, bytes | None]]()
    before, text, after = lines[: line.line - 1], lines[line.line - 1], lines[line.line :]
    for written, wanted in dict.fromkeys([(old, new), (old.removeprefix("v"), new.removeprefix("v"))]):
        for found in re.finditer(rb"(?<![\w.])%b(?![\w.])" % re.escape(written.encode()), text):
            edited = text[: found.start()] + wanted.encode() + text[found.end() :]
            edits.append({tree.resolve(line.path): b"\n".join([*before, edited, *after])})
    return edits


def _others_moved(catalog: Catalog, edited: Tree, destination: Target, path: str) -> list[str]:
    units = ((each, unit_of(each)) for each in catalog.targets if each.key != destination.key)
    readers = [(each, unit.entry) for each, unit in units if unit and path in unit.inputs]
    return [
        each.label for each, entry in readers if survey(catalog.tree, entry).sources != survey(edited, entry).sources
    ]
