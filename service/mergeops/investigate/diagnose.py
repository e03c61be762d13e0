"""The cluster's side of an investigation: signals, then causes, then an independent check."""

from collections.abc import Iterator
from dataclasses import replace

import anyio
import anyio.to_thread

from mergeops.apps.display import guarding
from mergeops.investigate.analysers import analyse
from mergeops.investigate.check import doubts
from mergeops.investigate.diagnosis import CheckedCause, Diagnosis
from mergeops.investigate.findings import finding
from mergeops.investigate.folding import Folded, fold
from mergeops.investigate.result import DOUBTED_CONFIDENCE, Degraded, Subject
from mergeops.investigate.ruled_out import ruled_out
from mergeops.investigate.signals.handoff import Handoff
from mergeops.investigate.signals.query import Query
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.signals.worker import Worker
from mergeops.investigate.steps import READS_AT_ONCE, Steps
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object
from mergeops.secrets.redactor import Redactor


async def diagnose(reader: Reader, subject: Subject, redactor: Redactor, *, at_once: int = READS_AT_ONCE) -> Diagnosis:
    """A namespace outside the reader's scope is refused. Any other failure to read is only noted."""
    steps = Steps(at_once)
    signals, degraded = await _collect(reader, subject, redactor, steps, at_once)
    analysis = await anyio.to_thread.run_sync(analyse, signals)
    folded = fold(analysis.causes)
    doubted = await doubts(reader, steps, [each.cause.all_facts for each in folded])

    troubled = (each for each in signals.workloads if each.is_troubled)
    redactor = guarding(redactor, *(body for each in troubled for body in (each.body, *each.sampled_pods)))
    checked = [_checked(each, doubt, reader.name, redactor) for each, doubt in zip(folded, doubted, strict=True)]
    degraded += [*steps.degraded, *analysis.unjudged]
    unknown = {(redactor.text(each.source), redactor.text(each.reason)) for each in degraded}
    return Diagnosis(
        causes=sorted(checked, key=lambda each: each.doubt is not None),
        ruled_out=ruled_out(signals, analysis.causes),
        degraded=[Degraded(source=source, reason=reason) for source, reason in sorted(unknown)],
        objects=list(_objects(signals)),
    )


async def _collect(
    reader: Reader, subject: Subject, redactor: Redactor, steps: Steps, at_once: int
) -> tuple[Signals, list[Degraded]]:
    """The worker only asks for what is outside its namespace. It is read here, and the worker never sees it."""
    confined = reader.within(subject.namespace)
    probed: dict[Query, list[Object] | None] = {}

    async def probe(query: Query) -> None:
        probed[query] = await query.read(reader, steps)

    async with anyio.create_task_group() as probes:

        def accept(request: Handoff) -> None:
            if request.query not in probed:
                probed[request.query] = None
                probes.start_soon(probe, request.query)

        worker = Worker(confined, subject, redactor, accept, at_once)
        signals = await worker.collect()
    return replace(signals, found={**signals.found, **probed}), worker.steps.degraded


def _checked(folded: Folded, doubt: str | None, cluster: str, redactor: Redactor) -> CheckedCause:
    cause = folded.cause
    return CheckedCause(
        finding(folded, cluster, redactor),
        suspects=(*(each.suspect for each in cause.blamed), *cause.missing),
        confidence=min(cause.confidence, DOUBTED_CONFIDENCE) if doubt else cause.confidence,
        doubt=doubt and redactor.text(doubt),
    )


def _objects(signals: Signals) -> Iterator[Object]:
    for workload in signals.workloads:
        owned = [workload.body, *workload.children, *(each for each in workload.pods if each is not workload.body)]
        yield from (each for each in owned if "apiVersion" in each)
        yield from (event for each in owned for event in signals.found.get(Query.events_of(each)) or ())
