"""Compares resources by identity, so that moving one to another file changes nothing.

Within a body, the items of a list are matched by their merge key or, without one, by their content. What stays in a
list but comes in another order is a change of its own, unless `equivalence` knows that order to mean nothing.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from mergeops.apps import equivalence
from mergeops.apps.alignment import paired_items
from mergeops.apps.fields import Selector, Step, Steps, merge_key
from mergeops.core.caching import once_per_object
from mergeops.core.resources import Resource

# Stands for a key or an item that is not there, which a null is not.
ABSENT = object()


@dataclass(frozen=True)
class WholeBlock:
    """A mapping or a list item that only one side has."""

    steps: Steps
    ahead_of: Selector | None = None
    """The next item that was there already, for a named item that is inserted into an ordered list."""


@dataclass(frozen=True)
class FieldChange:
    steps: Steps
    before: Any
    after: Any
    is_reorder: bool = False
    """If so, `before` and `after` hold the items that both sides have, in each side's order."""
    null_side: Literal["before", "after"] | None = None
    """The side on which None is a null that means something, and not a missing key."""
    block: WholeBlock | None = None
    """What comes or goes as a whole, of which this field is a part."""
    old_steps: Steps = field(default=(), compare=False)
    """Where the field stands in the old body. An item with no merge key may have had another index."""


def diff_values(before: Any, after: Any, resource: Resource | None = None) -> Iterator[FieldChange]:
    """Yield each changed scalar, list of scalars and order, in two bodies of a resource.

    With no resource, they are taken for parts of a live object: a null is no value, and every list is ordered.
    """
    return _Place(resource).diff(before, after)


@dataclass(slots=True)
class _Place:
    """A position in both bodies."""

    resource: Resource | None
    steps: Steps = ()
    old_steps: Steps = ()
    block: WholeBlock | None = None

    def at(self, step: Step, old_step: Step | None = None) -> "_Place":
        old_steps = (*self.old_steps, step if old_step is None else old_step)
        return _Place(self.resource, (*self.steps, step), old_steps, self.block)

    def diff(self, before: Any, after: Any) -> Iterator[FieldChange]:
        if before is after or (type(before) is type(after) is str and before == after):
            return
        before, after = self._meant(before), self._meant(after)
        if isinstance(before, dict) and isinstance(after, dict):
            yield from self._diff_mappings(before, after)
        elif isinstance(before, list) and isinstance(after, list):
            yield from self._diff_lists(before, after)
        elif _is_unset(before) != _is_unset(after):
            yield from self._diff_one_sided(before, after)
        elif self._form(before) != self._form(after):
            yield self._change(before, after)

    def _diff_mappings(self, before: dict[str, Any], after: dict[str, Any]) -> Iterator[FieldChange]:
        for key in before | after:
            yield from self.at(key).diff(before.get(key, ABSENT), after.get(key, ABSENT))

    def _diff_one_sided(self, before: Any, after: Any) -> Iterator[FieldChange]:
        """Yield the fields inside a value that comes or goes, or the value itself if it has none."""
        value = after if _is_unset(before) else before
        inside: list[FieldChange] = []
        if isinstance(value, dict):
            place = replace(self, block=self.block or WholeBlock(self.steps))
            inside += place._diff_mappings(*(side if side is value else {} for side in (before, after)))
        elif isinstance(value, list) and _has_collections(value):
            inside += self._diff_lists(*(side if side is value else [] for side in (before, after)))
        elif value == [] and self.resource and equivalence.is_empty_list_absent(self.resource, self.steps):
            return
        yield from inside
        if not inside:
            yield self._change(before, after)
        elif before is None or after is None:
            yield self._change(*(ABSENT if side is value else side for side in (before, after)))

    def _diff_lists(self, before: list[Any], after: list[Any]) -> Iterator[FieldChange]:
        is_ordered = not self._is_unordered(before, after)
        if not _has_collections(before) and not _has_collections(after):
            old, new = self._item_forms(before), self._item_forms(after)
            if old != new and (is_ordered or sorted(old) != sorted(new)):
                yield self._change(before, after)
            return

        if key := merge_key(self.steps[-1] if self.steps else "", before, after):
            new_indexes = {item[key]: index for index, item in enumerate(after)}
            pairs = {index: new_indexes[item[key]] for index, item in enumerate(before) if item[key] in new_indexes}
            yield from self._diff_named_items(before, after, key, is_ordered)
        else:
            forms = self._item_forms(before), self._item_forms(after)
            pairs = paired_items(before, after, *forms, is_ordered=is_ordered)
            yield from self._diff_unnamed_items(before, after, pairs)

        kept = sorted(pairs)
        arrived = [pairs[index] for index in kept]
        if is_ordered and arrived != sorted(arrived):
            old_order, new_order = [before[index] for index in kept], [after[index] for index in sorted(arrived)]
            yield FieldChange(self.steps, old_order, new_order, is_reorder=True, old_steps=self.old_steps)

    def _diff_named_items(
        self, before: list[Any], after: list[Any], key: str, is_ordered: bool
    ) -> Iterator[FieldChange]:
        old, new = ({item[key]: item for item in items} for items in (before, after))
        next_kept: dict[object, Selector | None] = {}
        following = None
        for name in reversed(new):
            next_kept[name] = following
            following = Selector(key, name) if name in old else following
        for name in old | new:
            place = self.at(Selector(key, name))
            if name not in old and is_ordered and next_kept[name]:
                place.block = WholeBlock(place.steps, next_kept[name])
            yield from place.diff(old.get(name, ABSENT), new.get(name, ABSENT))

    def _diff_unnamed_items(self, before: list[Any], after: list[Any], pairs: dict[int, int]) -> Iterator[FieldChange]:
        """An item goes by its new index, or by its old one if it is removed."""
        old_indexes = {new_index: old_index for old_index, new_index in pairs.items()}
        for index, item in enumerate(after):
            old_index = old_indexes.get(index)
            yield from self.at(index, old_index).diff(ABSENT if old_index is None else before[old_index], item)
        for index, item in enumerate(before):
            if index not in pairs:
                yield from self.at(index).diff(item, ABSENT)

    def _change(self, before: Any, after: Any) -> FieldChange:
        return FieldChange(
            self.steps,
            None if before is ABSENT else before,
            None if after is ABSENT else after,
            null_side="before" if before is None else "after" if after is None else None,
            block=self.block,
            old_steps=self.old_steps,
        )

    def _meant(self, value: Any) -> Any:
        """A null that is known to mean nothing is absent. An item of a list is there even if it is null."""
        if value is not None or (self.steps and isinstance(self.steps[-1], int)):
            return value
        return ABSENT if not self.resource or equivalence.is_null_absent(self.resource, self.steps) else None

    def _is_unordered(self, *sides: list[Any]) -> bool:
        return bool(self.resource and equivalence.is_unordered(self.resource, self.steps, *sides))

    def _item_forms(self, items: list[Any]) -> list[str]:
        place = self.at(0)
        return [place._form(item) for item in items]

    def _form(self, value: Any) -> str:
        """Spell a value so that two with the same meaning are spelled alike."""
        if isinstance(value, dict):
            members = ((key, self.at(key), member) for key, member in value.items())
            entries = (f"{key!r}:{place._form(it)}" for key, place, it in members if place._meant(it) is not ABSENT)
            return f"{{{','.join(sorted(entries))}}}"
        if isinstance(value, list):
            forms = self._item_forms(value)
            return f"[{','.join(sorted(forms) if len(forms) > 1 and self._is_unordered(value) else forms)}]"
        is_whole = isinstance(value, float) and value.is_integer()
        if is_whole and (not self.resource or equivalence.has_one_number_type(self.resource, self.steps)):
            return repr(int(value))
        return repr(value)


__all__ = ["FieldChange", "ResourceChange", "diff_resources", "diff_values"]


@dataclass(frozen=True, eq=False)
class ResourceChange:
    before: Resource | None
    after: Resource | None
    fields: list[FieldChange]

    @property
    def resource(self) -> Resource:
        resource = self.after or self.before
        assert resource
        return resource

    @property
    def kind(self) -> Literal["added", "removed", "modified"]:
        return "added" if not self.before else "modified" if self.after else "removed"


def diff_resources(before: Sequence[Resource], after: Sequence[Resource]) -> list[ResourceChange]:
    old, new = _by_identity(before), _by_identity(after)
    changes = []
    for identity in sorted(old.keys() | new.keys()):
        was, now = old.get(identity), new.get(identity)
        fields = list(changed_fields(was, now)) if was and now else []
        if fields or not (was and now):
            changes.append(ResourceChange(was, now, fields))
    return changes


def changed_fields(before: Resource, after: Resource) -> Sequence[FieldChange]:
    """A review asks several times for one pair, so each object keeps its latest difference."""
    latest = _latest_difference(after)
    if (fields := latest.get(before)) is None:
        fields = tuple(diff_values(before.body, after.body, after))
        latest.clear()
        latest[before] = fields
    return fields


@once_per_object
def _latest_difference(_after: Resource) -> dict[Resource, Sequence[FieldChange]]:
    return {}


def _by_identity(resources: Sequence[Resource]) -> dict[tuple[object, ...], Resource]:
    """A second object of the same name is kept too, or it could hide behind the first."""
    found: dict[tuple[object, ...], Resource] = {}
    seen: Counter[object] = Counter()
    for resource in resources:
        group, kind, namespace, name = resource.identity
        # Spelling out the default namespace moves nothing.
        identity = group, kind, "" if namespace == "default" else namespace, name
        seen[identity] += 1
        found[*identity, seen[identity]] = resource
    return found


def _is_unset(value: Any) -> bool:
    return value is None or value is ABSENT


def _has_collections(items: list[Any]) -> bool:
    return any(isinstance(item, dict | list) for item in items)
