"""What the cluster says is wrong. The coordinator connects it to git."""

from dataclasses import dataclass, field

from mergeops.apps.fields import Steps as FieldSteps
from mergeops.investigate.result import Degraded, Finding
from mergeops.kube.objects import Object


@dataclass(frozen=True)
class Suspect:
    """A field whose value, or whose absence, makes the failure. It is on an object that git may define: never on
    a Pod or a ReplicaSet that a controller made."""

    kind: str
    name: str
    steps: FieldSteps
    """Empty for the whole object, as when a ConfigMap is missing."""
    value: object = None
    """As it is live, and not redacted; None if it is absent."""
    better: object = None
    """A value that would repair it, where the evidence alone gives one."""


@dataclass(frozen=True)
class CheckedCause:
    finding: Finding
    suspects: tuple[Suspect, ...]
    confidence: float
    doubt: str | None
    """Why the independent check did not confirm it. If set, confidence is capped and no fix may be offered."""


@dataclass
class Diagnosis:
    causes: list[CheckedCause] = field(default_factory=list)
    """The likeliest root cause first. Symptoms are folded in."""
    ruled_out: list[str] = field(default_factory=list)
    """What was read and found in order, in a few words each."""
    degraded: list[Degraded] = field(default_factory=list)
    objects: list[Object] = field(default_factory=list)
    """The workloads that were found, with their ReplicaSets, ControllerRevisions, Jobs, Pods and Events. They are
    not redacted."""
