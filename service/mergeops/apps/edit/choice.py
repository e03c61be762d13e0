"""Chooses the workload and the container that a request means, or asks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import find_on_every_cluster
from mergeops.apps.edit.images import Image
from mergeops.apps.edit.slots import Slot
from mergeops.apps.targets import Target
from mergeops.core.errors import ChoiceNeededError, InputError

MAIN_CONTAINERS = ("app", "main")
BY_HAND = "To name the key yourself, use `set KEY=VALUE in FILE`."


@dataclass(frozen=True)
class Subject:
    """What a request names: `APP`, `WORKLOAD`, or a choice that was offered, such as `APP/WORKLOAD/CONTAINER`."""

    target: Target
    name: str
    parts: tuple[str, ...]

    @classmethod
    def find(cls, catalog: Catalog, spelled: str, place: str | None, container: str | None = None) -> "list[Subject]":
        """Return one subject for each cluster that the place covers."""
        name, *parts = [*spelled.split("/"), *(container.split("/") if container else [])]
        return [cls(each, name.lower(), tuple(parts)) for each in find_on_every_cluster(catalog, name, place)]

    def likeliest(self, slots: Sequence[Slot], image: Image | None = None) -> list[Slot]:
        """More than one if nothing tells them apart."""
        if not slots:
            raise InputError(f"{self.target.label} has no workload that mergeops can see. {BY_HAND}")
        if not (found := self.named(slots)):
            raise self.question(slots, f"{self.target.label} has no {'/'.join(self.parts)}.")
        names = (self.name, self.target.app.lower())
        if image and image.repository:
            found = _preferring(found, lambda each: each.image.name == image.name)
            found = _preferring(found, lambda each: each.image.has_repository_of(image))
        found = _preferring(found, lambda each: each.workload.lower() == self.name)
        found = _preferring(found, lambda each: each.workload.lower() in names)
        found = _preferring(found, lambda each: not each.is_short_lived)
        found = _preferring(found, lambda each: not each.is_helper)
        found = _preferring(found, lambda each: each.container in names)
        if len({each.workload for each in found}) == 1:
            found = _preferring(found, lambda each: each.container == each.workload)
            found = _preferring(found, lambda each: bool(each.container) and each.image.name in names)
            found = _preferring(found, lambda each: each.container in MAIN_CONTAINERS)
        if len(found) == 1 and found[0].obstacle:
            others = self._choices(slots)
            raise InputError(
                f"{found[0].obstacle} {BY_HAND}" + (f" Or name one of: {'; '.join(others)}" if others else "")
            )
        return found

    def named(self, slots: Sequence[Slot]) -> list[Slot]:
        spelled = "/".join(self.parts)
        whole = [each for each in slots if spelled in ("", each.label, each.workload, _with_kind(each))]
        return whole or [each for each in slots if spelled == each.container]

    def question(self, slots: Sequence[Slot], reason: str = "") -> InputError:
        if not (choices := self._choices(slots)):
            return InputError(f"{slots[0].obstacle} {BY_HAND}")
        return ChoiceNeededError(f"{reason or f'{self.target.label} has several parts.'} Which do you mean?", choices)

    def _choices(self, slots: Sequence[Slot]) -> list[str]:
        settable = [each for each in slots if not each.obstacle]
        labels = [each.label for each in settable]
        told_apart = (_with_kind(each) if labels.count(each.label) > 1 else each.label for each in settable)
        return [f"{self.target.app}/{label}" for label in dict.fromkeys(told_apart)]


def _with_kind(slot: Slot) -> str:
    return f"{slot.resource.kind}/{slot.label}"


def _preferring(slots: Sequence[Slot], is_better: Callable[[Slot], bool]) -> list[Slot]:
    return list(filter(is_better, slots)) or list(slots)
