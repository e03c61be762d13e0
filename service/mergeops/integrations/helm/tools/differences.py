"""What differs between two revisions. A secret is said to have changed, and never how."""

from collections.abc import Iterator, Sequence
from difflib import unified_diff
from typing import Any

from mergeops.apps.diff import diff_values
from mergeops.apps.fields import Steps, merge_key, path_in, spell, steps_to
from mergeops.apps.secret_flows.releases import Mask
from mergeops.core.resources import FieldPath, Resource, dig, leaves
from mergeops.integrations.helm.tools.parts import MAX_VALUE_CHARS, in_brief

ABSENT = "(not set)"


def value_differences(before: dict[str, Any], after: dict[str, Any], mask: Mask, under: FieldPath) -> list[str]:
    old, new = (_by_steps(each, mask.values(each), under) for each in (before, after))
    reordered = _reorders(mask.values(before), mask.values(after), Resource("values", "HelmValues", "", after), under)
    return [*_differences(old, new), *reordered]


def object_differences(before: Sequence[Resource], after: Sequence[Resource], mask: Mask) -> list[str]:
    was, now = ({each.identity: each for each in side} for side in (before, after))
    lines = []
    for identity, each in (was | now).items():
        label = mask.text(each.label)
        if identity not in was or identity not in now:
            lines.append(f"{label} is {'added' if identity in now else 'removed'}")
        elif was[identity].body != each.body:
            old, new = (_by_steps(side.body, mask.object(side), ()) for side in (was[identity], each))
            lines += [f"{label} {line}" for line in _differences(old, new)]
            lines += [f"{label} {line}" for line in _reorders(mask.object(was[identity]), mask.object(each), each, ())]
    return lines


def _by_steps(raw: dict[str, Any], masked: dict[str, Any], under: FieldPath) -> dict[Steps, tuple[Any, Any]]:
    """Each value as it is and as it is shown. It is named from the masked side, as a list's item goes by a value."""
    found = (path for path, _ in leaves(masked) if path and path[: len(under)] == under)
    return {steps_to(masked, path): (dig(raw, *path), dig(masked, *path)) for path in found}


def _differences(old: dict[Steps, tuple[Any, Any]], new: dict[Steps, tuple[Any, Any]]) -> Iterator[str]:
    for steps in old | new:
        if steps not in old or steps not in new:
            was, now = (in_brief(side[steps][1]) if steps in side else ABSENT for side in (old, new))
            yield f"{spell(steps)}: {was} -> {now}"
        elif old[steps][0] != new[steps][0]:
            yield f"{spell(steps)}: {_change(old[steps][1], new[steps][1])}"


def _reorders(before: dict[str, Any], after: dict[str, Any], resource: Resource, under: FieldPath) -> Iterator[str]:
    """Only named items need a line of their own. Others show as a change at each index."""
    for each in diff_values(before, after, resource):
        key = merge_key(each.steps[-1], each.before, each.after) if each.is_reorder else None
        if key and path_in(after, each.steps)[: len(under)] == under:
            was, now = (in_brief(", ".join(str(item[key]) for item in items)) for items in (each.before, each.after))
            yield f"{spell(each.steps)} is reordered: {was} -> {now}"


def _change(was: Any, now: Any) -> str:
    if was == now:
        return "(changed; not shown)"
    if isinstance(was, str) and isinstance(now, str) and max(len(was), len(now)) > MAX_VALUE_CHARS:
        lines = unified_diff(was.split("\n"), now.split("\n"), lineterm="", n=0)
        return "\n  ".join(["(these lines differ)", *(line for line in list(lines)[2:] if not line.startswith("@@"))])
    return f"{in_brief(was)} -> {in_brief(now)}"
