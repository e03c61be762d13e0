"""Finds an argument that is new in the whole repository, and one slip away from one that its type has elsewhere.

mergeops loads no provider, so the repository's other resources are all that it knows of a type's arguments.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from mergeops.apps.catalog.layout import Layout
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.fields import steps_to
from mergeops.apps.trace import Tracer
from mergeops.contracts.rule import PlacedViolation, warning
from mergeops.core.resources import Resource
from mergeops.core.spelling import mistyped
from mergeops.integrations.terraform.validation.mistake import ARGUMENT
from mergeops.repo.snapshot import decode

RESOURCE = re.compile(r'^(?:resource|data)\s+"([\w-]+)"(?s:(.*?))^\}', re.MULTILINE)
NAME = re.compile(r"^\s*([a-z]\w*)\s*[={]", re.MULTILINE)
MIN_NAME_CHARS = 6


def misspelt_arguments(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    for change in (each for each in target.changes if each.after and each.resource.family == "terraform"):
        resource, earlier = change.resource, change.before.body if change.before else {}
        for name in (each for each in resource.body if each not in earlier and len(each) >= MIN_NAME_CHARS):
            meant = _meant(name, resource, earlier.keys() - resource.body.keys(), comparison)
            if meant and (cause := tracer.cause(change, steps_to(resource.body, (name,)))) and name in cause.row.text:
                message = f"`{name}` looks like a misspelling of `{meant}`. If so, Terraform will not plan this."
                violation = replace(warning(ARGUMENT, (name,), message, "medium"), fixed_key=meant)
                yield PlacedViolation(violation, resource, cause)


def _meant(name: str, resource: Resource, dropped: set[str], comparison: Comparison) -> str | None:
    by_type = comparison.base.layout.shared(_arguments_by_type)
    if any(name in names for names in by_type.values()):
        return None
    known = by_type.get(resource.kind.removeprefix("data."), set()) | dropped
    meant = mistyped(name, known - resource.body.keys())
    # Providers often have both, as `cidr_block` and `cidr_blocks`, or replace one by the other.
    is_plural = meant and name.rstrip("s") == meant.rstrip("s")
    is_opposite = meant and name.replace("min", "max") == meant.replace("min", "max")
    return None if is_opposite or (is_plural and meant in dropped) else meant


def _arguments_by_type(layout: Layout) -> dict[str, set[str]]:
    paths, found = list(filter(layout.is_readable, layout.terraform)), dict[str, set[str]]()
    layout.tree.preload(paths)
    for path in paths:
        for kind, block in RESOURCE.findall(decode(layout.tree.content(path))):
            found.setdefault(kind, set()).update(NAME.findall(block))
    return found
