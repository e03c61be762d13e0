"""Takes a whole object out of a target."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mergeops.apps.diff import diff_resources
from mergeops.apps.documents import load
from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.goal import LIKELY, NEW_OVERRIDE, REMOTE, Candidate, Goal, Guess
from mergeops.apps.edit.overlays import new_patch, overlays_for
from mergeops.apps.edit.places import Sources
from mergeops.apps.edit.workload_fields import Slot
from mergeops.apps.render.rendered import Rendered
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, leaves
from mergeops.repo.search.words import stems

BEFORE_DOCUMENT = re.compile(rb"^(?=---\s*$)", re.MULTILINE)


@dataclass(frozen=True)
class Absence(Goal):
    among: Rendered
    """The rendering that has the object. All else in it must stay."""

    @property
    def current(self) -> str:
        return ""

    def describe(self) -> str:
        return f"the presence of {self.slot.resource.label}"

    def is_met(self, sources: Sources, rendered: Rendered) -> bool:
        gone = [each.resource for each in diff_resources(self.among.resources, rendered.resources) if not each.after]
        return [each.identity for each in gone] == [self.slot.resource.identity]

    def guesses(self, data: Any) -> Iterator[Guess]:
        """A chart's switch, such as `ingress.enabled`."""
        words = set(stems(self.slot.resource.label))
        for path in (path for path, value in leaves(data) if path and value is True):
            is_named = not words.isdisjoint(stems(" ".join(map(str, path))))
            yield Guess(LIKELY if is_named else REMOTE, {path: False})

    def in_manifests(self, sources: Sources) -> Iterator[Candidate]:
        for overlay in overlays_for(sources, self.slot.resource):
            yield Candidate(NEW_OVERRIDE, [new_patch(sources, overlay, self.slot.resource, {("$patch",): "delete"})])


def without_object(draft: Draft, resource: Resource) -> Draft:
    """A file that it leaves empty is for the caller to delete."""
    goal = Absence(Slot(resource, (), resource.name), draft.rendered)
    for place in (each for each in draft.sources.definitions_of(resource) if draft.sources.is_own(each.file)):
        parts = BEFORE_DOCUMENT.split(draft.catalog.tree.content(place.file))
        edited = draft.with_files({place.file: b"".join(each for each in parts if not _is_just(each, place.data))})
        is_proven = edited and not edited.rendered.error and goal.is_met(edited.sources, edited.rendered)
        if edited and is_proven and not edited.others_changed():
            return edited
    return draft.meeting(goal)


def _is_just(text: bytes, document: Any) -> bool:
    with suppress(InputError, UnicodeDecodeError):
        return list(load(text.decode())) == [document]
    return False
