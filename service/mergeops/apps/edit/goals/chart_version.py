"""A release is to install another version of a remote chart."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mergeops.apps.chart_reference import RemoteChart
from mergeops.apps.edit.goals.goal import LIKELY, NEW_OVERRIDE, PLAUSIBLE, Candidate, Goal, Guess
from mergeops.apps.edit.overlays import new_patch, overlays_for
from mergeops.apps.edit.places import Assignment, Sources
from mergeops.apps.edit.releases import releases_of
from mergeops.apps.render.rendered import Rendered
from mergeops.core.resources import dig, leaves

VERSION_KEYS = ("version", "targetRevision", "tag", "semver")
IN_HELM_RELEASE = ("spec", "chart", "spec", "version")


@dataclass(frozen=True)
class ChartVersion(Goal):
    chart: RemoteChart
    wanted: str

    def describe(self) -> str:
        return f"the version of the chart {self.chart.name}"

    def is_met(self, sources: Sources, rendered: Rendered) -> bool:
        return {each.version for each in remote_charts(sources, rendered) if each.name == self.chart.name} == {
            self.wanted
        }

    def guesses(self, data: Any) -> Iterator[Guess]:
        for path, value in leaves(data):
            if path and str(value) == self.chart.version:
                yield Guess(LIKELY if path[-1] in VERSION_KEYS else PLAUSIBLE, {path: self.wanted})

    def in_manifests(self, sources: Sources) -> Iterator[Candidate]:
        release = self.slot.resource
        if dig(release.body, *IN_HELM_RELEASE[:-1]):
            for place in sources.definitions_of(release):
                yield Candidate(PLAUSIBLE, [Assignment(place.at(*IN_HELM_RELEASE), self.wanted)])
            for overlay in overlays_for(sources, release):
                yield Candidate(NEW_OVERRIDE, [new_patch(sources, overlay, release, {IN_HELM_RELEASE: self.wanted})])


def remote_charts(sources: Sources, rendered: Rendered) -> list[RemoteChart]:
    return [each.source.chart for each in releases_of(sources, rendered) if isinstance(each.source.chart, RemoteChart)]
