"""A cause of a failure: as an analyser finds it, and as the diagnosis reports it once it has been checked."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from mergeops.apps.fields import Selector, Steps, value_at
from mergeops.core.severity import Severity
from mergeops.investigate import facts
from mergeops.investigate.facts import Fact
from mergeops.investigate.result import Degraded, Finding
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.signals import ContainerLog
from mergeops.investigate.signals.workload import Workload
from mergeops.kube.objects import Object, controller_of, name_of
from mergeops.kube.pod_specs import spec_path

SHOWN = 0.95
"""The cluster shows both the failure and the thing that makes it."""
INFERRED = 0.8
"""The cause follows from what the cluster shows."""
SYMPTOM = 0.6
"""The failure is certain, and its cause is not."""


@dataclass(frozen=True)
class Suspect:
    """A field whose value, or whose absence, makes the failure. It is on an object that git may define: never on
    a Pod or a ReplicaSet that a controller made."""

    kind: str
    name: str
    steps: Steps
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
    about: str = ""
    """What fails, as `Kind/name`, if that is one of the cluster's objects."""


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


@dataclass(frozen=True)
class FaultyField:
    """A field that is at fault. That it still has this value is one of the cause's facts."""

    body: Object
    steps: Steps
    better: object = None

    @property
    def suspect(self) -> Suspect:
        return Suspect(self.body["kind"], name_of(self.body), self.steps, value_at(self.body, self.steps), self.better)


@dataclass(frozen=True)
class Cause:
    rule: str
    about: str
    """What fails, as `Kind/name`."""
    message: str
    facts: Sequence[Fact]
    blamed: Sequence[FaultyField] = ()
    missing: Sequence[Suspect] = ()
    """Whole objects that should exist."""
    events: Sequence[Object] = ()
    log: ContainerLog | None = None
    confidence: float = SHOWN
    severity: Severity = "high"
    part: str = ""
    """Which part of it fails, such as a container. Of the causes for one part, the first is kept."""
    origin: str = ""
    """Causes of one origin, such as a missing Secret, are one cause."""
    follows: Sequence[str] = ()
    """If one of these has a cause too, this is only its effect."""
    effect: str = ""
    """This as a clause, for when it is only an effect."""

    @property
    def all_facts(self) -> list[Fact]:
        return [*self.facts, *(facts.field(each.body, *each.steps) for each in self.blamed)]


def mere_effect(about: str, effect: str, fact: Fact, of: Sequence[str]) -> Cause:
    """Worth saying beside its cause, and no finding without one."""
    return Cause("", about, "", [fact], severity="low", follows=of, effect=effect)


def blame_template(workload: Workload, pod: Object | None, steps: Steps, better: object = None) -> list[FaultyField]:
    """Nothing, if the template did not give the pod that field: it was injected, or has been changed since."""
    at = (*spec_path(workload.body), *steps)
    if not workload.pod_spec or (workload.kind in ("Pod", "ReplicaSet") and controller_of(workload.body)):
        return []
    if len(steps) > 1 and isinstance(steps[1], Selector) and not value_at(workload.pod_spec, steps[:2]):
        return []
    is_outdated = pod and not workload.is_current(pod) and value_at(pod["spec"], steps) != value_at(workload.body, at)
    return [] if is_outdated else [FaultyField(workload.body, at, better)]


def blame_container(
    workload: Workload, container: Container, *steps: str | int | Selector, better: object = None
) -> list[FaultyField]:
    return blame_template(workload, container.pod, (*container.steps, *steps), better)
