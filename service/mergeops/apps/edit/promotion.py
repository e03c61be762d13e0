"""Carries images and chart versions from one environment to another."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.declarations import is_release
from mergeops.apps.catalog.lookup import choices_among
from mergeops.apps.edit.draft import Draft, on_every_cluster
from mergeops.apps.edit.goal import LIKELY, NEW_OVERRIDE, PLAUSIBLE, Candidate, Goal, Guess
from mergeops.apps.edit.goals.image import with_image
from mergeops.apps.edit.overlays import new_patch, overlays_for
from mergeops.apps.edit.places import Assignment, Sources
from mergeops.apps.edit.releases import releases_of
from mergeops.apps.edit.workload_fields import BY_HAND, EditSubject, Slot, image_slots
from mergeops.apps.render.remote_files import shown_address
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import HelmSource, OpaqueSource, RemoteChart, Target
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import Resource, dig, leaves
from mergeops.core.versions import is_older

VERSION_KEYS = ("version", "targetRevision", "tag", "semver")
IN_HELM_RELEASE = ("spec", "chart", "spec", "version")

BY_TAG = "To name the version yourself, use `set image`."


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


def promote(catalog: Catalog, sources: Sequence[EditSubject], destinations: Sequence[EditSubject]) -> Draft:
    catalog.render_all(each.target for each in (*sources, *destinations))
    origins = [_as_deployed(catalog, each.target) for each in sources]
    if all(each in sources for each in destinations):
        raise InputError(f"The source and the destination are both {destinations[0].target.label}.")
    for origin in origins:
        _refuse_unknown_origin(origin)
    if len(sources) > 1 and len(set(map(_versions_run, origins, sources))) > 1:
        raise ChoiceNeededError(
            f"The clusters of {sources[0].target.environment} run different versions. Which is the source?",
            choices_among(catalog, (each.target for each in sources)),
        )
    return on_every_cluster(catalog, destinations, partial(_promote_one, origins[0], sources[0]))


def _as_deployed(catalog: Catalog, target: Target) -> Draft:
    """A source that is pinned to a tag or a commit runs what that revision has."""
    if not target.pin or not target.pin.is_fixed:
        return Draft.of(catalog, target)
    if gap := next((gap for gap in catalog.rendered(target.at_pin).gaps if gap.is_pin), None):
        raise InputError(
            f"Git does not show what {target.label} runs. It deploys {target.pin.revision}. {gap.reason} {BY_TAG}"
        )
    return Draft.of(catalog, target.at_pin)


def _versions_run(origin: Draft, subject: EditSubject) -> tuple[str, ...]:
    images = [str(each.image) for each in sorted(_slots(origin, subject), key=lambda each: each.label)]
    charts = sorted(f"{each.name} {each.version}" for each in remote_charts(origin.sources, origin.rendered))
    return (*images, *charts)


def _promote_one(origin: Draft, source: EditSubject, draft: Draft, destination: EditSubject) -> Draft:
    draft.require_rendering()
    versions, theirs = list(_chart_versions(origin, draft, destination)), _slots(origin, source)
    unfetched = [gap.reason for gap in origin.rendered.gaps if gap.remote and not gap.release]
    unfetched = list(map(origin.catalog.tree.snapshot.redactor.text, unfetched))
    if not theirs and not versions:
        raise InputError(
            " ".join([f"{source.target.label} shows no image or chart version to promote.", *unfetched, BY_HAND])
        )
    draft = draft.warning(*(f"{each} Its images are not carried." for each in unfetched))
    # A chart's version may bring its images with it, so it goes first.
    for goal in versions:
        draft = draft.meeting(goal)
    for slot in theirs:
        draft = _with_image_of(slot, draft, destination)
    if undone := [each.label for each in theirs if _with_image_of(each, draft, destination).files != draft.files]:
        raise InputError(f"In {destination.target.label}, one value sets {undone[0]} and another image. {BY_HAND}")
    return draft.warning(*_charts_left_behind(origin, draft), *_remotes_left_behind(origin, draft))


def _refuse_unknown_origin(origin: Draft) -> None:
    """What the source environment runs may differ from its files, and promoting those could be a downgrade."""
    for source in origin.target.sources:
        if isinstance(source, OpaqueSource) and source.hides_versions:
            raise InputError(f"Git does not show what {origin.target.label} runs. {source.reason} {BY_TAG}")
        if isinstance(source, HelmSource) and source.unseen_values and origin.rendered.omissions:
            unseen = ", ".join(source.unseen_values)
            raise InputError(f"What {origin.target.label} runs may be set in {unseen}, which was not read. {BY_TAG}")


def _charts_left_behind(origin: Draft, draft: Draft) -> Iterator[str]:
    """Such as a dependency in Chart.yaml, whose lock file only Helm can write."""
    theirs, ours = (
        {each.body["name"]: each.body["version"] for each in side.rendered.resources if each.family == "chart"}
        for side in (origin, draft)
    )
    for name in (name for name in ours if theirs.get(name, ours[name]) != ours[name]):
        yield f"The chart {name} stays at {ours[name]}, while {origin.target.label} has {theirs[name]}."


def _remotes_left_behind(origin: Draft, draft: Draft) -> Iterator[str]:
    """A new image may need the manifests that came with it."""
    theirs = dict(origin.rendered.fetched - draft.rendered.fetched)
    for address, revision in sorted(draft.rendered.fetched - origin.rendered.fetched):
        if address in theirs:
            yield (
                f"{shown_address(address)} stays at {revision or 'HEAD'}, "
                f"while {origin.target.label} has {theirs[address] or 'HEAD'}."
            )


def _slots(draft: Draft, subject: EditSubject) -> list[Slot]:
    """All of the app's, unless the request names one workload among others."""
    slots = [each for each in subject.named(image_slots(draft.rendered, subject.target.app)) if not each.obstacle]
    named = [each for each in slots if subject.name in (each.workload, each.resource.name)]
    return named if named and subject.name != subject.target.app.lower() else slots


def _chart_versions(origin: Draft, draft: Draft, subject: EditSubject) -> Iterator[ChartVersion]:
    theirs = remote_charts(origin.sources, origin.rendered)
    releases = {each.name: each for each in draft.rendered.resources if is_release(each.body)}
    one = releases.get(subject.name) if subject.name != subject.target.app.lower() else None
    for chart in remote_charts(draft.sources, draft.rendered):
        versions = {each.version for each in theirs if each.name == chart.name and each.version}
        installers = [
            each for each in releases.values() if dig(each.body, "spec", "chart", "spec", "chart") == chart.name
        ]
        if len(versions) == 1 and (not one or one in installers):
            holder = one or next(iter(installers), Resource("chart", "HelmChart", chart.name, {}))
            yield ChartVersion(Slot(holder, ("version",), holder.name), chart, versions.pop())


def _with_image_of(theirs: Slot, draft: Draft, subject: EditSubject) -> Draft:
    if not (ours := _counterpart(theirs, draft, subject)):
        missing = f"{subject.target.label} has nothing that matches {theirs.label}"
        if not theirs.is_rendered:
            raise InputError(f"{missing} in its values, and its chart was not rendered. {BY_HAND}")
        return draft.warning(f"{missing}, so that image is not carried.")
    image = theirs.image
    if ours.image.satisfies(image) or not image.version:
        return draft
    if image.name == ours.image.name and not image.has_repository_of(ours.image):
        # Environments often have registries of their own, and production should not pull from staging's.
        image = replace(image, repository="")
        if image.version != ours.image.version:
            draft = draft.warning(
                f"{ours.label} keeps its repository, {ours.image.repository}. The image must be there too."
            )
    if is_older(image.tag, than=ours.image.tag):
        draft = draft.warning(f"This is a downgrade: {ours.label} goes from {ours.image.tag} to {image.tag}.")
    return with_image(draft, ours, image)


def _counterpart(theirs: Slot, draft: Draft, subject: EditSubject) -> Slot | None:
    """Names may differ by their environment."""

    def neutral(slot: Slot) -> list[str]:
        return [word for word in re.split(r"[-/]", slot.label) if not draft.base.environments.named(word)]

    slots = _slots(draft, subject)
    same_name = [
        each for each in slots if neutral(each) == neutral(theirs) and each.resource.kind == theirs.resource.kind
    ]
    same_role = [each for each in slots if (each.container, each.image.name) == (theirs.container, theirs.image.name)]
    return next((found[0] for found in (same_name, same_role) if len(found) == 1), None)
