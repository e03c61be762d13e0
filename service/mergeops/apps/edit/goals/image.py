"""Sets the image of one container, through whichever keys spell it."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.goal import (
    CERTAIN,
    LIKELY,
    NEW_OVERRIDE,
    PLAUSIBLE,
    REMOTE,
    Candidate,
    Goal,
    Guess,
    SideEffect,
)
from mergeops.apps.edit.images import DIGEST_KEY, REGISTRY_KEY, REPOSITORY_KEY, TAG_KEY, Image, key_in, text_of
from mergeops.apps.edit.overlays import Overlay, new_patch, overlays_for
from mergeops.apps.edit.places import PLACEHOLDER, Assignment, Sources
from mergeops.apps.edit.releases import EditableRelease
from mergeops.apps.edit.remote_bases import set_image_by_entry
from mergeops.apps.edit.text.data import Settings
from mergeops.apps.edit.workload_fields import BY_HAND, EditSubject, Slot, image_slots
from mergeops.apps.fields import Selector
from mergeops.apps.kustomize_edits import KEEP
from mergeops.apps.render.rendered import Rendered
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath, dig, leaves

VERSION_KEY = re.compile(r".*(tag|version)", re.IGNORECASE)
# Below a tag that is written out, and above an empty one that falls back on it.
APP_VERSION = LIKELY - 0.5


@dataclass(frozen=True)
class ImageChange:
    old: Image
    new: Image

    def guesses(self, data: Any) -> Iterator[Guess]:
        for path, value in leaves(data):
            if not path or isinstance(value, dict | list | bool):
                continue
            holder, text = dig(data, *path[:-1]), text_of(value)
            # With no tag to go by, any name or repository would look like the whole reference.
            may_be_whole = self.old.version or str(path[-1]).lower().endswith("image")
            if may_be_whole and (whole := self._respelled_whole(text)):
                yield Guess(LIKELY + 1, {path: whole})
            elif path == ("appVersion",):
                if (tag := self._respelled_tag(text)) and self.new == replace(self.old, tag=self.new.tag):
                    yield Guess(APP_VERSION, {path: tag})
            elif isinstance(holder, dict):
                yield from self._in_parts(holder, path, text)

    def _in_parts(self, holder: dict[str, Any], path: FieldPath, text: str) -> Iterator[Guess]:
        key, repository_key = str(path[-1]), self._repository_key(holder)
        if key == repository_key and not key_in(holder, VERSION_KEY):
            key, text = "tag", ""
        tag = self._respelled_tag(text)
        if tag is None and not (VERSION_KEY.fullmatch(key) and (repository_key or TAG_KEY.fullmatch(key))):
            return
        likelihood = REMOTE + (PLAUSIBLE - REMOTE) * ((tag is not None) + bool(repository_key))
        for version in self._versions(holder, key, self.new.tag if tag is None else tag):
            parts = version | self._repository(holder, repository_key)
            changed = {(*path[:-1], name): each for name, each in parts.items() if each != text_of(holder.get(name))}
            yield Guess(likelihood, changed)

    def _respelled_whole(self, text: str) -> str | None:
        """For `repository:tag`, perhaps without its registry, perhaps after `NAME=`."""
        name, equals, reference = text.rpartition("=")
        written = Image.parse(reference)
        if written.version != self.old.version:
            return None
        if not self._ends_repository(written.repository):
            has_variable_registry = PLACEHOLDER.match(written.repository) and written.name == self.old.name
            return (
                f"{name}{equals}{replace(self.new, repository=written.repository)}" if has_variable_registry else None
            )
        return f"{name}{equals}{replace(self.new, repository=self._shortened(written.repository))}"

    def _respelled_tag(self, text: str) -> str | None:
        """What to write where this text stands for the old tag. A template may add to it, as in `v1.2-alpine`."""
        if not text:
            return None
        if text in (self.old.tag, self.old.version):
            return self.new.tag
        around = re.fullmatch(rf"(v?){re.escape(text)}(-.*|)", self.old.tag) if len(text) > 2 else None
        if around and self.new.tag.startswith(around[1]) and self.new.tag.endswith(around[2]):
            return self.new.tag.removeprefix(around[1]).removesuffix(around[2])
        return None

    def _versions(self, holder: dict[str, Any], tag_key: str, tag: str) -> Iterator[dict[str, str]]:
        """A digest goes where the old one was. With none before, its own key is tried first, then the tag's."""
        digest_key, digest = key_in(holder, DIGEST_KEY), self.new.digest
        inline = {tag_key: f"{tag}@{digest}" if digest else tag}
        if not digest_key:
            yield inline
        elif not digest or "@" in text_of(holder.get(tag_key)):
            yield inline | {digest_key: ""}
        else:
            pinned = text_of(holder[digest_key])
            has_algorithm = ":" in pinned if pinned else "digest" in digest_key.lower()
            tag_part = {} if tag == self.old.tag else {tag_key: tag}
            yield tag_part | {digest_key: digest if has_algorithm else digest.partition(":")[2]}
            yield inline | {digest_key: ""}

    def _repository(self, holder: dict[str, Any], key: str | None) -> dict[str, str]:
        if not key or self.new.repository == self.old.repository:
            return {}
        shortened, registry_key = self._shortened(holder[key]), key_in(holder, REGISTRY_KEY)
        if shortened != self.new.repository or not (registry_key and holder[registry_key]):
            return {key: shortened}
        host, _, rest = self.new.repository.partition("/")
        has_host = rest and re.search(r"[.:]|^localhost$", host)
        return {registry_key: host, key: rest} if has_host else {registry_key: "docker.io", key: self.new.repository}

    def _repository_key(self, holder: dict[str, Any]) -> str | None:
        keys = [key for key, each in holder.items() if isinstance(each, str) and self._ends_repository(each)]
        return next((key for key in keys if REPOSITORY_KEY.fullmatch(key) or "/" in holder[key]), None)

    def _ends_repository(self, text: str) -> bool:
        return bool(text) and f"/{self.old.repository}".endswith(f"/{text}")

    def _shortened(self, written: str) -> str:
        """The new repository, without what a template puts before the written one."""
        return self.new.repository.removeprefix(self.old.repository.removesuffix(written))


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

    def conventions(self, release: EditableRelease) -> Iterator[Guess]:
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

    def is_mirrored(self, before: Rendered, after: Rendered) -> bool:
        # Not slot by slot, since a Job's name may hold the tag.
        old, new = (Counter(each.image for each in image_slots(side, "")) for side in (before, after))
        return set(old - new) == {self.slot.image} and all(each.satisfies(self.wanted) for each in new - old)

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


def set_image(draft: Draft, subject: EditSubject, request: Image) -> Draft:
    if by_entry := set_image_by_entry(draft, subject, request):
        return by_entry
    draft.require_rendering()
    slot, *rivals = subject.likeliest(image_slots(draft.rendered, subject.target.app), request)
    if not rivals:
        return with_image(draft, slot, request, is_alone=bool(subject.parts))
    # There is nothing to ask if one line sets them all.
    if all(each.image == slot.image and not each.obstacle for each in (slot, *rivals)):
        with suppress(InputError):
            edited, wanted = with_image(draft, slot, request), slot.image.updated(request)
            if all(RunImage(each, wanted).is_met(edited.sources, edited.rendered) for each in rivals):
                return edited
    raise subject.question([slot, *rivals])


def with_image(draft: Draft, slot: Slot, request: Image, *, is_alone: bool = False) -> Draft:
    old, new = slot.image, slot.image.updated(request)
    if not slot.is_rendered and new.repository != old.repository and "." not in old.repository.partition("/")[0]:
        raise InputError(
            f"The chart of {slot.resource.name} was not rendered, and its values do not show which keys make up the "
            f"image's address. Give just a tag. {BY_HAND}"
        )
    edited = draft.meeting(RunImage(slot, new, is_alone))
    if old.digest and not new.digest:
        return edited.warning(f"{slot.label} is no longer pinned to a digest. To pin it, ask for `{new.tag}@sha256:…`.")
    return edited
