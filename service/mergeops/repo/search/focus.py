"""What the catalog knows about the apps and environments that a question names."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Subject:
    """An app or an environment."""

    words: str
    """As the question has it."""
    name: str
    files: Mapping[str, float]
    """The files that feed it: 1 for one of its own, and less for one that it shares."""


@dataclass(frozen=True)
class Focus:
    """Its paths are those of the main repository."""

    apps: list[Subject] = field(default_factory=list)
    places: list[Subject] = field(default_factory=list)
    elsewhere: Set[str] = frozenset()
    """The files that feed only environments that were not asked about."""
    other_apps: Set[str] = frozenset()
    """In a shared file, a block with one of these names is not about the app that was asked about."""


NO_FOCUS = Focus()
