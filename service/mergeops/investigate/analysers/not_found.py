"""A name that nothing in the namespace has."""

from collections.abc import Iterator

from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, Cause, Suspect
from mergeops.investigate.result import Degraded
from mergeops.investigate.signals.query import Query
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import hint, near_miss
from mergeops.kube.workloads import WORKLOAD_KINDS


def names_not_found(signals: Signals) -> Iterator[Cause | Degraded]:
    for wanted in signals.names:
        if any(
            wanted.fits(each)
            for query, found in signals.found.items()
            if query.kind in (wanted.kind, *WORKLOAD_KINDS, "Pod")
            for each in found or ()
        ):
            continue
        kinds = [wanted.kind] if wanted.kind else WORKLOAD_KINDS
        nearest = hint(near_miss(wanted.name, (name for kind in kinds for name in signals.names_of(kind))))
        title = f"{wanted.kind}/{wanted.name}" if wanted.kind else wanted.name
        if not wanted.kind or wanted.kind in ("Pod", "Job"):
            # Pods and Jobs come and go, and a bare name may be a slip of the asker's. Neither is a fault.
            if all(signals.lacks(kind, wanted.name) for kind in kinds):
                reason = (
                    f"There is no {wanted.kind or 'workload'} called {wanted.name} in {signals.namespace}.{nearest}"
                )
                yield Degraded(source=title, reason=reason)
        elif signals.lacks(wanted.kind, wanted.name):
            yield Cause(
                "not-found",
                title,
                f"{title} does not exist in {signals.namespace}.{nearest}",
                [facts.absent(Query(wanted.kind, signals.namespace, wanted.name))],
                missing=[Suspect(wanted.kind, wanted.name, ())],
                confidence=INFERRED,
            )
        elif Query(wanted.kind, signals.namespace) not in signals.found:
            yield Degraded(source=title, reason=f"A {wanted.kind} cannot be investigated. Name its workload.")
