"""A container is to run an image."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from mergeops.apps.edit.goals.goal import CERTAIN, NEW_OVERRIDE, REMOTE, Candidate, Goal, Guess, SideEffect
from mergeops.apps.edit.goals.image_keys import ImageChange
from mergeops.apps.edit.images import Image
from mergeops.apps.edit.overlays import Overlay, new_patch, overlays_for
from mergeops.apps.edit.places import Assignment, Sources
from mergeops.apps.edit.releases import Release
from mergeops.apps.edit.slots import image_slots
from mergeops.apps.edit.text.data import Settings
from mergeops.apps.fields import Selector
from mergeops.apps.kustomize_edits import KEEP
from mergeops.apps.render.rendered import Rendered
from mergeops.core.resources import dig


@dataclass(frozen=True)
class RunImage(Goal):
    wanted: Image
    is_alone: bool = False
    """The request named this container, so others of the same image should stay as they are."""

    @property
    def current(self) -> str:
        return self.slot.image.version

    def describe(self) -> str:
        return f"the image of {self.slot.label}"

    def is_met(self, sources: Sources, rendered: Rendered) -> bool:
        now = self.slot.within(rendered)
        return bool(now and now.image.satisfies(self.wanted))

    def guesses(self, data: Any) -> Iterator[Guess]:
        return ImageChange(self.slot.image, self.wanted).guesses(data)

    def conventions(self, release: Release) -> Iterator[Guess]:
        keys = {path for path in release.keys_read_for("image") if "tag" in str(path[-1]).lower()} | {("image", "tag")}
        for path in sorted(keys) if self.slot.is_rendered else ():
            yield Guess(REMOTE, {path: self.wanted.version})

    def in_manifests(self, sources: Sources) -> Iterator[Candidate]:
        for overlay in overlays_for(sources, self.slot.resource):
            yield self._as_argument(overlay) if overlay.owner == "argocd" else self._as_entry(overlay)
            # `images` changes every container of that image; a patch changes just this one.
            yield Candidate(NEW_OVERRIDE - 0.1, [new_patch(sources, overlay, self.slot.resource, self._as_patch())])

    def side_effects(self, before: Rendered, after: Rendered) -> Iterator[SideEffect]:
        for other in image_slots(before, ""):
            if other != self.slot and (now := other.within(after)) and now.image != other.image:
                is_natural = other.image == self.slot.image and not self.is_alone
                yield SideEffect(f"the image of {other.label}", is_natural)

    def _as_entry(self, overlay: Overlay) -> Candidate:
        old, new = self.slot.image, self.wanted
        fields = {
            "newName": "" if new.repository == old.repository else new.repository,
            "newTag": new.tag,
            "digest": new.digest,
        }
        for entry in reversed(overlay.place.items("images")):
            if old.repository == (dig(entry.data, "newName") or dig(entry.data, "name")):
                fields["newName"] = fields["newName"] or dig(entry.data, "newName") or ""
                changed = {key: value for key, value in fields.items() if value != (dig(entry.data, key) or "")}
                return Candidate(CERTAIN, [Assignment(entry.at(key), value) for key, value in changed.items()])
        added = {"name": old.repository} | {key: value for key, value in fields.items() if value}
        return Candidate(NEW_OVERRIDE, [Assignment(overlay.place.after_last("images"), added)])

    def _as_argument(self, overlay: Overlay) -> Candidate:
        """Argo CD spells an entry as `kustomize edit set image` does. One that exists is rewritten under its name."""
        old, new = self.slot.image, self.wanted
        for written in reversed(overlay.place.items("images")):
            name, equals, reference = str(written.data).rpartition("=")
            repository = Image.parse(reference).repository
            if repository == old.repository or (repository == KEEP and Image.parse(reference).version == old.version):
                if new.repository == old.repository:
                    return Candidate(
                        CERTAIN, [Assignment(written, f"{name}{equals}{replace(new, repository=repository)}")]
                    )
                return Candidate(CERTAIN, [Assignment(written, f"{name or repository}={new}")])
        entry = str(new) if new.repository == old.repository else f"{old.repository}={new}"
        return Candidate(NEW_OVERRIDE, [Assignment(overlay.place.after_last("images"), entry)])

    def _as_patch(self) -> Settings:
        *holder, container, field = self.slot.steps
        if not isinstance(container, Selector):
            return {tuple(map(str, self.slot.steps)): str(self.wanted)}
        return {tuple(map(str, holder)): [{container.key: container.value, field: str(self.wanted)}]}
