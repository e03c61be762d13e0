"""A release's values and manifests, as Helm stored them."""

from typing import Any

from pydantic import PositiveInt

from mergeops.apps.documents import overlay
from mergeops.apps.edit.text.data import read
from mergeops.apps.fields import spell
from mergeops.apps.yaml_text import as_yaml
from mergeops.contracts.output import Output
from mergeops.contracts.workspace import Workspace
from mergeops.integrations.helm.client import Contents
from mergeops.integrations.helm.tools.differences import object_differences, value_differences
from mergeops.integrations.helm.tools.parts import chosen, listing, manifests, matching_keys, path_of, whole_or_outline
from mergeops.integrations.helm.tools.release_tool import ReleaseTool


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
            lines = value_differences(was, now, release.mask, path)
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
