"""A release's values and manifests as Helm stored them, and what differs between two revisions.

A secret is said to have changed, and never how.
"""

from collections.abc import Iterator, Sequence
from difflib import unified_diff
from typing import Any

from pydantic import PositiveInt

from mergeops.apps.diff import diff_values
from mergeops.apps.documents import overlay
from mergeops.apps.edit.text.data import read
from mergeops.apps.fields import Steps, merge_key, path_in, spell, steps_to
from mergeops.apps.yaml_text import as_yaml
from mergeops.contracts.output import Output
from mergeops.contracts.workspace import Workspace
from mergeops.core.resources import FieldPath, Resource, dig, leaves
from mergeops.integrations.helm.client import Contents
from mergeops.integrations.helm.release_secrets import Mask
from mergeops.integrations.helm.tools.parts import (
    MAX_VALUE_CHARS,
    chosen,
    in_brief,
    listing,
    manifests,
    matching_keys,
    path_of,
    whole_or_outline,
)
from mergeops.integrations.helm.tools.releases import ReleaseTool

ABSENT = "(not set)"


class RevisionTool(ReleaseTool):
    revision: PositiveInt | None = None
    """By default, the latest."""
    since: PositiveInt | None = None
    """Show only what differs from this other revision."""


class GetReleaseValues(RevisionTool):
    """The values that a release was given, or how they differ between two revisions."""

    name = "get_release_values"
    narrow_hint = "Ask for a `key`."

    computed: bool = False
    """Include the chart's defaults."""
    key: str | None = None
    """Such as `image.tag`."""
    matching: str | None = None
    """List only the keys whose path holds this word."""

    def run(self, workspace: Workspace, output: Output) -> None:
        release = self._open(workspace)
        number = release.revision(self.revision).number
        now = self._values(release.contents(number))
        was = self._values(release.contents(self.since)) if self.since else {}
        # A key is looked up in what may be shown, or `env[value=guess]` would confirm a guess.
        values = release.mask.values(now)
        path = path_of(overlay(release.mask.values(was), values), self.key)
        source = f"{release.label}, {'computed' if self.computed else 'given'} values of revision {number}"
        source += f" since revision {self.since}" if self.since else ""
        if self.since:
            lines = _value_differences(was, now, release.mask, path)
            text = listing([each for each in lines if (self.matching or "").lower() in each.partition(": ")[0].lower()])
        elif self.matching:
            text = matching_keys(values, path, self.matching)
        else:
            text = whole_or_outline(as_yaml(read(values, path)), read(values, path))
        asked = (f": {spell(path)}" if path else "") + (f", keys with {self.matching}" if self.matching else "")
        output.evidence("object", source + asked, text)

    def _values(self, contents: Contents) -> dict[str, Any]:
        return _computed(contents.chart.defaults, contents.values) if self.computed else contents.values


class GetReleaseManifest(RevisionTool):
    """The objects and hooks that Helm rendered for a release, or how they differ between two revisions. This is what
    Helm applied, and not what is live now."""

    name = "get_release_manifest"
    narrow_hint = "Ask for a `kind` and an `object_name`."

    kind: str | None = None
    object_name: str | None = None

    def run(self, workspace: Workspace, output: Output) -> None:
        release = self._open(workspace)
        number = release.revision(self.revision).number
        now = release.objects(number, with_hooks=True)
        was = release.objects(self.since, with_hooks=True) if self.since else []
        wanted = set(chosen([*now, *was], self.kind, self.object_name))
        now, was = ([each for each in side if each in wanted] for side in (now, was))
        asked = "/".join(filter(None, (self.kind, self.object_name))) or "manifest"
        source = f"{release.label}, {asked} of revision {number}"
        if self.since:
            differences = listing(object_differences(was, now, release.mask))
            output.evidence("object", f"{source} since revision {self.since}", differences)
        else:
            output.evidence("object", source, manifests(now, release.mask))


def _computed(defaults: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """As in Helm, a null takes a default away."""
    values = dict(defaults)
    for key, value in given.items():
        if value is None and key in defaults:
            del values[key]
        elif isinstance(value, dict) and isinstance(defaults.get(key), dict):
            values[key] = _computed(defaults[key], value)
        else:
            values[key] = value
    return values


def _value_differences(before: dict[str, Any], after: dict[str, Any], mask: Mask, under: FieldPath) -> list[str]:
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
