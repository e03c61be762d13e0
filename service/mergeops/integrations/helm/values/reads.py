"""The paths into a release's values that its templates may read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

ANY = "*"
"""In a path, this stands for each item of a list, or for a key that is not known before rendering."""

Keys = tuple[str, ...]


@dataclass
class Reads:
    """A tree of keys."""

    inside: "dict[str, Reads]" = field(default_factory=dict)
    is_whole: bool = False
    """The value is printed or passed on as it is, so every key in it counts as read."""
    whole_but: set[frozenset[str]] = field(default_factory=set)
    """The same, but for one of these sets of keys."""

    def add(self, path: Keys) -> "Reads":
        node = self
        for key in path:
            node = node.inside.setdefault(key, Reads())
        return node

    def first_unread(self, path: Sequence[str | int]) -> int | None:
        """The position in a path of the first key that nothing reads."""
        nodes = [self]
        for position, step in enumerate(path):
            # What a template only tests, as in `if .Values.extra`, may matter by any key that it has.
            is_only_tested = position > 0 and not any(each.inside or each.whole_but for each in nodes)
            is_passed_on = any(step not in omitted for each in nodes for omitted in each.whole_but)
            if is_only_tested or is_passed_on or any(each.is_whole for each in nodes):
                return None
            nodes = _following(nodes, step)
            if not nodes:
                return position if isinstance(step, str) else None
        return None

    def names_at(self, path: Sequence[str | int]) -> set[str]:
        """The keys that are read by name directly under a path."""
        nodes = [self]
        for step in path:
            nodes = _following(nodes, step)
        return {key for each in nodes for key in each.inside} - {ANY}

    def paths(self, above: Keys = ()) -> Iterator[Keys]:
        for key, each in self.inside.items():
            yield (*above, key)
            yield from each.paths((*above, key))


def _following(nodes: list[Reads], step: str | int) -> list[Reads]:
    return [each.inside[key] for each in nodes for key in {str(step), ANY} if key in each.inside]
