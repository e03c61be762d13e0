"""What an analyser finds, before it is folded and checked."""

from collections.abc import Sequence
from dataclasses import dataclass

from mergeops.apps.fields import Selector, Steps, value_at
from mergeops.core.severity import Severity
from mergeops.investigate.diagnosis import Suspect
from mergeops.investigate.facts import Fact, field
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.signals import Log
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
class Blame:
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
    blamed: Sequence[Blame] = ()
    missing: Sequence[Suspect] = ()
    """Whole objects that should exist."""
    events: Sequence[Object] = ()
    log: Log | None = None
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
        return [*self.facts, *(field(each.body, *each.steps) for each in self.blamed)]


def mere_effect(about: str, effect: str, fact: Fact, of: Sequence[str]) -> Cause:
    """Worth saying beside its cause, and no finding without one."""
    return Cause("", about, "", [fact], severity="low", follows=of, effect=effect)


def blame_template(workload: Workload, pod: Object | None, steps: Steps, better: object = None) -> list[Blame]:
    """Nothing, if the template did not give the pod that field: it was injected, or has been changed since."""
    at = (*spec_path(workload.body), *steps)
    if not workload.pod_spec or (workload.kind in ("Pod", "ReplicaSet") and controller_of(workload.body)):
        return []
    if len(steps) > 1 and isinstance(steps[1], Selector) and not value_at(workload.pod_spec, steps[:2]):
        return []
    is_outdated = pod and not workload.is_current(pod) and value_at(pod["spec"], steps) != value_at(workload.body, at)
    return [] if is_outdated else [Blame(workload.body, at, better)]


def blame_container(
    workload: Workload, container: Container, *steps: str | int | Selector, better: object = None
) -> list[Blame]:
    return blame_template(workload, container.pod, (*container.steps, *steps), better)
