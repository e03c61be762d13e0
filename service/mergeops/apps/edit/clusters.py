"""Makes one change on every cluster of an environment.

The clusters take turns. An edit for one may reach the others, so the line that they share is edited once, and a
cluster that overrides that line gets its own edit when its turn comes.
"""

from collections.abc import Callable, Iterator, Sequence

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.edit.choice import BY_HAND, Subject
from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.slots import image_slots, replica_slots
from mergeops.apps.render.rendered import Rendered
from mergeops.core.errors import ChoiceNeededError, InputError

Change = Callable[[Draft, Subject], Draft]
"""It returns the draft with no further edit if the subject is already as asked."""


def on_every_cluster(catalog: Catalog, subjects: Sequence[Subject], change: Change) -> Draft:
    targets = [each.target for each in subjects]
    catalog.render_all(targets)
    draft = Draft.of_all(catalog, targets)
    if len(subjects) == 1:
        return change(draft, subjects[0])

    intended: set[str] = set()
    for subject in subjects:
        before = draft.turned_to(subject.target)
        draft = _naming_the_cluster(change, before, subject)
        intended.update(_changed_fields(before.rendered, draft.rendered))

    for subject in subjects:
        final = draft.turned_to(subject.target)
        if final.rendered.error or _naming_the_cluster(change, final, subject).files != draft.files:
            raise InputError(f"The edit for another cluster undoes the one for {subject.target.label}. {BY_HAND}")
        changed = _changed_fields(catalog.rendered(subject.target), final.rendered)
        if unintended := [each for each in changed if each not in intended]:
            draft = draft.warning(f"For {subject.target.label}, this changes {', '.join(unintended)}.")
    return draft


def _naming_the_cluster(change: Change, draft: Draft, subject: Subject) -> Draft:
    try:
        return change(draft, subject)
    except ChoiceNeededError:
        raise
    except InputError as error:
        if subject.target.label in str(error):
            raise
        raise InputError(f"{subject.target.label}: {error}") from error


def _changed_fields(before: Rendered, after: Rendered) -> Iterator[str]:
    for what, slots in (("image", image_slots(before, "")), ("replica count", replica_slots(before, ""))):
        for slot in slots:
            if (now := slot.within(after)) and now.value != slot.value:
                yield f"the {what} of {slot.label}"
