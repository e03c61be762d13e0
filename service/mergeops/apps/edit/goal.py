"""What every goal can say: whether a rendering meets it, and which edits are worth a try."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from mergeops.apps.edit.places import Assignment, Sources
from mergeops.apps.edit.releases import EditableRelease
from mergeops.apps.edit.text.data import Settings
from mergeops.apps.edit.workload_fields import Slot
from mergeops.apps.render.rendered import Rendered

# How likely an edit is to be the right one. This only orders the tries; rendering decides.
CERTAIN = 9.0
LIKELY = 5.0
PLAUSIBLE = 3.0
NEW_OVERRIDE = 2.8
"""Always works, so it comes after any line that seems to set the field already."""
REMOTE = 1.0


class Guess(NamedTuple):
    likelihood: float
    settings: Settings


class Candidate(NamedTuple):
    likelihood: float
    assignments: list[Assignment]


class SideEffect(NamedTuple):
    label: str
    is_natural: bool
    """It would be expected to follow, as another container of the same image is."""


@dataclass(frozen=True)
class Goal(ABC):
    slot: Slot

    @property
    def current(self) -> str:
        """What is to be replaced."""
        return str(self.slot.value)

    @abstractmethod
    def describe(self) -> str:
        """The field, in words: "the replica count of checkout"."""

    @abstractmethod
    def is_met(self, sources: Sources, rendered: Rendered) -> bool: ...

    @abstractmethod
    def guesses(self, data: Any) -> Iterator[Guess]:
        """The keys in a document, or in a release's values, that look as if they set the field."""

    def conventions(self, release: EditableRelease) -> Iterable[Guess]:
        """Keys that a chart may read, though nothing sets them yet."""
        return ()

    def in_manifests(self, sources: Sources) -> Iterable[Candidate]:
        """Edits that follow from how Kubernetes and Kustomize name the field."""
        return ()

    def side_effects(self, before: Rendered, after: Rendered) -> Iterable[SideEffect]:
        return ()

    def is_mirrored(self, before: Rendered, after: Rendered) -> bool:
        """Whether another target has made the very change that is wanted here, and no other of its kind."""
        return False
