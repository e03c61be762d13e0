"""Sets the image of one container."""

from contextlib import suppress

from mergeops.apps.edit.choice import BY_HAND, Subject
from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.goals.image import RunImage
from mergeops.apps.edit.images import Image
from mergeops.apps.edit.remote_bases import set_image_by_entry
from mergeops.apps.edit.slots import Slot, image_slots
from mergeops.core.errors import InputError


def set_image(draft: Draft, subject: Subject, request: Image) -> Draft:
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
