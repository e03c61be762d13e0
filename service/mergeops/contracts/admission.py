"""What a cluster says to an object of a pull request in a server-side dry run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from pydantic import BaseModel

from mergeops.apps.diff import ResourceChange
from mergeops.core.resources import ResourceIdentity
from mergeops.kube.cluster import Reader, Ref
from mergeops.kube.objects import Object


class Verdict(BaseModel):
    """It is stored between two jobs, so a change must still read the old form."""

    outcome: Literal["accepted", "rejected", "rejected before", "not tried"]
    """`rejected before`: the cluster rejects the object for the same reasons without the change."""
    reason: str = ""
    """The cluster's message, or why it was not tried."""
    warnings: list[str] = []
    """Only those that the change brings about."""


def not_tried(reason: str) -> Verdict:
    return Verdict(outcome="not tried", reason=reason)


class ObjectVerdict(BaseModel):
    """A verdict, redacted, with the object that it is about."""

    target: str
    """The target's label."""
    identity: ResourceIdentity
    cluster: str | None
    verdict: Verdict


@dataclass(frozen=True)
class Candidate:
    """An added or modified object that is inside the binding."""

    change: ResourceChange
    ref: Ref
    exists: bool
    """Whether the cluster has it now."""
    alongside: Sequence[ResourceChange]
    """All that the pull request changes in the same cluster."""


class DryRunner(Protocol):
    """The applier, with no way to write. Each method gives the server's warnings."""

    def apply(self, ref: Ref, body: Object) -> list[str]: ...

    def patch(self, ref: Ref, patch: Object) -> list[str]: ...


AdmissionTest = Callable[[Candidate, Reader, DryRunner], Verdict]
"""Asks a cluster about one object. The reader is for the cluster's own definitions."""
