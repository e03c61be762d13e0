"""Judges a move from manifests to a chart that cannot be rendered, whose values are all there is to compare."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from mergeops.apps.diff import ResourceChange
from mergeops.contracts.rule import Transition, Violation
from mergeops.core.resources import Resource, dig, leaves
from mergeops.review.engine import new_violations


class Migration:
    """For a target with no such move, it changes nothing."""

    def __init__(self, changes: Iterable[ResourceChange]) -> None:
        changes = list(changes)
        self._values = [each.resource for each in changes if each.kind == "added" and each.resource.family == "values"]
        removed = (each.resource for each in changes if each.kind == "removed" and self._values)
        self._old = [
            _offence(each, violation)
            for each in removed
            for violation in new_violations(Transition(None, each, False, [], [each]))
        ]

    def judged(self, change: ResourceChange, violations: Iterable[Violation]) -> Iterator[Violation]:
        for violation in violations:
            offence = _offence(change.resource, violation)
            if change.resource in self._values and offence in self._old:
                # Each old one excuses one in the values, and no more.
                self._old.remove(offence)
            elif violation.rule == "loss/removed" and (heir := self._heir(change.resource)):
                message = f"{change.resource.label} is removed. The values of {heir.name} name its volume, "
                yield replace(violation, severity="medium", message=message + "so check that the chart takes it over.")
            else:
                yield violation

    def _heir(self, claim: Resource) -> Resource | None:
        volume = dig(claim.body, "spec", "volumeName")
        return next((each for each in self._values if volume and volume in dict(leaves(each.body)).values()), None)


def _offence(resource: Resource, violation: Violation) -> tuple[str, object]:
    return violation.rule, dig(resource.body, *violation.field)
