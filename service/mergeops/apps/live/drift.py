"""Drift is what would change in a live object if git's manifest were written over it, and every edit were undone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from mergeops.apps.diff import FieldChange, ResourceChange
from mergeops.apps.fields import path_in
from mergeops.apps.live.differences import change_by_write, writer_of
from mergeops.apps.live.prediction import Spared, WriteMethod
from mergeops.core.resources import FieldPath, Resource, dig
from mergeops.kube.objects import Object

RESTARTED_AT = ("spec", "template", "metadata", "annotations", "kubectl.kubernetes.io/restartedAt")


@dataclass(frozen=True)
class DesiredObject:
    """One object as git has it."""

    resource: Resource
    ignored: Spared = lambda live: ()
    """The fields that its deployer is told to leave alone, or that an autoscaler in git sets."""
    is_certain: bool = True
    """False if its deployer may render it differently. Then only an edit by hand is known to be drift."""

    def drift(self, live: Object | None) -> ResourceChange | None:
        """From the live object to what git says. A missing object is one that would be added."""
        if live is None:
            may_have_expired = dig(self.resource.body, "spec", "ttlSecondsAfterFinished") is not None
            return ResourceChange(None, self.resource, []) if self.is_certain and not may_have_expired else None
        change = change_by_write(self.resource, live, self._write_method)
        fields = [each for each in change.fields if self._counts(live, each)]
        return replace(change, fields=fields) if fields else None

    @property
    def restoring(self) -> WriteMethod:
        """A write that undoes the drift, and nothing else."""
        method = self._write_method

        def spares(live: Object) -> list[FieldPath]:
            return [*method.spares(live), *self._left_to_others(live, change_by_write(self.resource, live, method))]

        return replace(method, spares=spares)

    @property
    def _write_method(self) -> WriteMethod:
        def spares(live: Object) -> list[FieldPath]:
            return [*self.ignored(live), *([RESTARTED_AT] if dig(live, *RESTARTED_AT) else [])]

        return WriteMethod(previous=self.resource.body, spares=spares, undoes_edits=True)

    def _left_to_others(self, live: Object, change: ResourceChange) -> Iterator[FieldPath]:
        for field in (each for each in change.fields if not self._counts(live, each)):
            path = path_in(live, field.old_steps)
            yield path if len(path) == len(field.old_steps) else (*path, str(field.old_steps[len(path)]))

    def _counts(self, live: Object, field: FieldChange) -> bool:
        writer = writer_of(live, field)
        if not writer:
            return self.is_certain
        return writer.is_by_hand or (self.is_certain and not writer.is_controller)
