"""A target with the edits that have been proven on it so far, and the same edit on each of its clusters.

The clusters take turns. An edit for one may reach the others, so the line that they share is edited once, and a
cluster that overrides that line gets its own edit when its turn comes.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.edit.candidates import candidates, is_own
from mergeops.apps.edit.goal import Candidate, Goal, SideEffect
from mergeops.apps.edit.places import PLACEHOLDER, Assignment, LineLocation, Sources
from mergeops.apps.edit.sharing import Sharing, changed_among, counterpart, others_than
from mergeops.apps.edit.text.data_file import DataFile
from mergeops.apps.edit.text.removal import REMOVED
from mergeops.apps.edit.text.template_file import with_line
from mergeops.apps.edit.workload_fields import BY_HAND, EditSubject, image_slots, replica_slots
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import Chain, Target
from mergeops.core.caching import cached_property
from mergeops.core.errors import ChoiceNeededError, InputError

MAX_EXPERIMENTS = 12
MAX_LISTED = 5
# Once an edit works but has side effects, only candidates this likely are still rendered.
WORTH_A_CLEANER_EDIT = 2.5


@dataclass(frozen=True)
class Draft:
    base: Catalog
    catalog: Catalog
    """With the edits."""
    target: Target
    files: Mapping[str, bytes] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    asked_for: frozenset[Chain] = frozenset()
    """The keys of all the targets that the edits are meant for."""

    @classmethod
    def of(cls, catalog: Catalog, target: Target) -> "Draft":
        draft = cls.of_all(catalog, [target])
        draft.require_rendering()
        return draft

    @classmethod
    def of_all(cls, catalog: Catalog, targets: Sequence[Target]) -> "Draft":
        """Start at the first of some targets that are to be edited together."""
        for target in targets:
            if tool := catalog.wrapping_tool(target):
                raise InputError(
                    f"{target.label} seems to be deployed through {tool}, which mergeops cannot run, so no edit can "
                    f"be proven. {BY_HAND}"
                )
            if error := catalog.rendered(target).error:
                raise InputError(
                    f"{target.label} does not render, so no edit can be proven: {error.rstrip('.')}. {BY_HAND}"
                )
        return cls(catalog, catalog, targets[0], asked_for=frozenset(each.key for each in targets))

    def require_rendering(self) -> None:
        if not self.rendered.resources and self.rendered.gaps:
            raise InputError(f"{self.target.label} was not rendered. {self.rendered.gaps[0].reason} {BY_HAND}")

    def turned_to(self, target: Target) -> "Draft":
        """Keep the edits, and go on with another of the targets that were asked for."""
        edited = counterpart(self.base, self.catalog, target, self.files)
        if not edited:
            raise InputError(f"After the edit, {target.label} would no longer be declared. {BY_HAND}")
        return replace(self, target=edited)

    @property
    def rendered(self) -> Rendered:
        return self.catalog.rendered(self.target)

    @cached_property
    def sources(self) -> Sources:
        return Sources(self.catalog, self.target, Sharing.of(self.base, self.target, self._peers))

    def warning(self, *warnings: str) -> "Draft":
        return replace(self, warnings=tuple(dict.fromkeys((*self.warnings, *warnings))))

    def meeting(self, goal: Goal) -> "Draft":
        """Tries the likeliest edits until one renders as wanted and leaves every other target alone."""
        if goal.is_met(self.sources, self.rendered):
            return self
        if PLACEHOLDER.search(goal.current):
            raise InputError(f"A variable that is not set in git decides {goal.describe()}. {BY_HAND}")
        if obstacle := next(filter(None, (each.obstacle(goal.slot) for each in self.sources.editors)), None):
            raise InputError(f"{obstacle} {BY_HAND}")
        second_best: Draft | None = None
        objection = f"No value in the repository was found to set {goal.describe()} in {self.target.label}."
        for candidate, files in self._experiments(goal):
            if second_best and (candidate.likelihood < WORTH_A_CLEANER_EDIT or not is_own(self.sources, candidate)):
                break
            draft = self.with_files(files)
            if not draft or draft.rendered.error or not goal.is_met(draft.sources, draft.rendered):
                continue
            others = draft.others_changed()
            if others and not draft._others_follow(goal, self):
                objection = (
                    f"Changing {goal.describe()} in {', '.join(files)} would also change {_listed(others)}, "
                    f"and there is nowhere to override it for {self.target.label} alone."
                )
                continue
            effects = list(goal.side_effects(self.rendered, draft.rendered))
            warnings = (warning for each in self.sources.editors for warning in each.warnings())
            draft = draft.warning(*_caveats(goal, effects), *warnings)
            if others:
                draft = draft.warning(f"This also changes {_listed(others)}, where the same value sets the same image.")
            elif all(each.is_natural for each in effects):
                return draft
            second_best = second_best or draft
        if second_best:
            return second_best
        raise InputError(f"{objection} {BY_HAND}")

    def _experiments(self, goal: Goal) -> Iterator[tuple[Candidate, dict[str, bytes]]]:
        tried: list[dict[str, bytes]] = []
        for candidate in candidates(self.sources, self.rendered, goal):
            if (files := self.written(candidate.assignments)) and files not in tried and len(tried) < MAX_EXPERIMENTS:
                tried.append(files)
                yield candidate, files

    def written(self, assignments: Iterable[Assignment]) -> dict[str, bytes]:
        """Empty if they cannot be written."""
        files: dict[str, bytes] = {}
        with suppress(InputError):
            for place, value in assignments:
                file = DataFile(place.file, files.get(place.file) or self.catalog.tree.content(place.file))
                if isinstance(place, LineLocation):
                    files[place.file] = with_line(file.content, place.line, value)
                elif value is REMOVED:
                    files[place.file] = file.without(place.document, place.path).content
                else:
                    files[place.file] = file.with_value(place.document, place.path, value).content
            return files
        return {}

    def with_files(self, files: Mapping[str, bytes]) -> "Draft | None":
        if any(each.holds_back(files) for each in self.sources.editors):
            return None
        catalog = self.catalog.at(self.catalog.tree.edited(files))
        target = counterpart(self.catalog, catalog, self.target, files)
        return replace(self, catalog=catalog, target=target, files={**self.files, **files}) if target else None

    @property
    def _peers(self) -> frozenset[Chain]:
        return self.asked_for - {self.target.key}

    def others_changed(self) -> list[str]:
        return [each.label for each in self._changed_others]

    @cached_property
    def _changed_others(self) -> list[Target]:
        return changed_among(others_than(self.base, self.target, self._peers), self.base, self.catalog, self.files)

    def _others_follow(self, goal: Goal, earlier: "Draft") -> bool:
        """Whether each other target that this edit changes was made to run the image that is being changed."""
        for other in self._changed_others:
            was, now = (counterpart(self.base, each.catalog, other, each.files) for each in (earlier, self))
            if not was or not now or not any(each.shares_values_with(other) for each in self.sources.editors):
                return False
            before, after = earlier.catalog.rendered(was), self.catalog.rendered(now)
            if before is not after and (after.error or not goal.is_mirrored(before, after)):
                return False
        return True


Change = Callable[[Draft, EditSubject], Draft]
"""It returns the draft with no further edit if the subject is already as asked."""


def on_every_cluster(catalog: Catalog, subjects: Sequence[EditSubject], change: Change) -> Draft:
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


def _naming_the_cluster(change: Change, draft: Draft, subject: EditSubject) -> Draft:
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


def _listed(labels: Sequence[str]) -> str:
    """Name the first few, and count the rest."""
    named, rest = ", ".join(labels[:MAX_LISTED]), len(labels) - MAX_LISTED
    return f"{named} and {rest} more" if rest > 0 else named


def _caveats(goal: Goal, effects: list[SideEffect]) -> Iterator[str]:
    if effects:
        yield f"This also changes {', '.join(each.label for each in effects)}."
    if not goal.slot.is_rendered:
        yield f"The chart of {goal.slot.resource.name} was not rendered, so the edit goes by the names of its keys."
