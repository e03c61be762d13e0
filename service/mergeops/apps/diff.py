"""Compares resources by identity, so that moving one to another file changes nothing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from mergeops.apps.field_change import FieldChange
from mergeops.apps.field_diff import diff_values
from mergeops.core.resources import Resource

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
        fields = list(diff_values(was.body, now.body, now)) if was and now else []
        if fields or not (was and now):
            changes.append(ResourceChange(was, now, fields))
    return changes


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
