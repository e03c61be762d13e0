"""Reads bodies of any shape, and remembers where each value stands."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mergeops.apps.render.unstable import GENERATED
from mergeops.core.resources import FieldPath, Resource, dig, items_at

PLACEHOLDER_MARKS = ("${", "$(", "{{", GENERATED)


@dataclass(frozen=True, slots=True)
class Node:
    """A value and its path. Looking into one never fails: what is absent or of the wrong type reads as empty."""

    value: Any
    path: FieldPath = ()

    def at(self, *path: str | int) -> "Node":
        return Node(dig(self.value, *path), (*self.path, *path))

    def __iter__(self) -> Iterator["Node"]:
        """The members of a list or a mapping."""
        return (Node(member, (*self.path, *step)) for step, member in items_at(self.value))

    def __bool__(self) -> bool:
        return bool(self.value)

    @property
    def key(self) -> str:
        """The nearest key above the value, so for a list's item the list's."""
        return next((step for step in reversed(self.path) if isinstance(step, str)), "")

    @property
    def text(self) -> str:
        if isinstance(self.value, bool):
            return str(self.value).lower()
        return str(self.value) if isinstance(self.value, str | int | float) else ""

    @property
    def texts(self) -> list[str]:
        return [member.text for member in self]

    @property
    def is_true(self) -> bool:
        return self.text.lower() == "true"

    @property
    def is_false(self) -> bool:
        return self.text.lower() == "false"

    @property
    def is_placeholder(self) -> bool:
        """Whether something else fills the value in later, as Flux's substitution does."""
        return any(mark in self.text for mark in PLACEHOLDER_MARKS)


def body(resource: Resource | None) -> Node:
    return Node(resource.body if resource else None)


def annotations(resource: Resource | None) -> Node:
    return body(resource).at("metadata", "annotations")
