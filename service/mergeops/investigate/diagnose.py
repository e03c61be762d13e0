"""The cluster's side of an investigation: signals, then causes, then an independent check.

Each cause leaves here as a finding, and everything that was read is redacted on the way.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import anyio
import anyio.to_thread
import yaml

from mergeops.apps.display import guarding, shown
from mergeops.core.evidence import EvidenceRef
from mergeops.core.resources import Resource
from mergeops.core.text import shortened
from mergeops.investigate.analysers import analyse
from mergeops.investigate.cause import Cause, CheckedCause, Diagnosis
from mergeops.investigate.clues.services import served
from mergeops.investigate.facts import Fact, doubts
from mergeops.investigate.folding import FoldedCause, fold
from mergeops.investigate.result import DOUBTED_CONFIDENCE, Degraded, Finding, Subject
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.handoff import Handoff
from mergeops.investigate.signals.query import Query
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.signals.worker import Worker
from mergeops.investigate.steps import READS_AT_ONCE, StepRunner
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object, has_condition
from mergeops.kube.workloads import lacks_pods
from mergeops.secrets.redactor import Redactor

MAX_EVIDENCE = 8
MAX_MESSAGE_CHARS = 1000
NOT_STARTING = frozenset({"image-pull", "missing-configmap", "missing-secret", "missing-key", "container-config"})


async def diagnose(reader: Reader, subject: Subject, redactor: Redactor, *, at_once: int = READS_AT_ONCE) -> Diagnosis:
    """A namespace outside the reader's scope is refused. Any other failure to read is only noted."""
    steps = StepRunner(at_once)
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
        ruled_out=_ruled_out(signals, analysis.causes),
        degraded=[Degraded(source=source, reason=reason) for source, reason in sorted(unknown)],
        objects=list(_objects(signals)),
    )


async def _collect(
    reader: Reader, subject: Subject, redactor: Redactor, steps: StepRunner, at_once: int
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


def _checked(folded: FoldedCause, doubt: str | None, cluster: str, redactor: Redactor) -> CheckedCause:
    cause = folded.cause
    return CheckedCause(
        _finding(folded, cluster, redactor),
        suspects=(*(each.suspect for each in cause.blamed), *cause.missing),
        confidence=min(cause.confidence, DOUBTED_CONFIDENCE) if doubt else cause.confidence,
        doubt=doubt and redactor.text(doubt),
        about=cause.about,
    )


def _objects(signals: Signals) -> Iterator[Object]:
    for workload in signals.workloads:
        owned = [workload.body, *workload.children, *(each for each in workload.pods if each is not workload.body)]
        yield from (each for each in owned if "apiVersion" in each)
        yield from (event for each in owned for event in signals.found.get(Query.events_of(each)) or ())


def _finding(folded: FoldedCause, cluster: str, redactor: Redactor) -> Finding:
    cause, causes = folded.cause, (folded.cause, *folded.symptoms)
    evidence = [_of_fact(each, cluster, redactor) for each in cause.all_facts]
    if log := next((each.log for each in causes if each.log and each.log.text.strip()), None):
        evidence.append(EvidenceRef.record("log", f"{cluster}: {log.source}", log.text, redactor))
    evidence += (_of_event(each, cluster, redactor) for each in cause.events[:2])
    evidence += (_of_fact(each.facts[0], cluster, redactor) for each in folded.effects[:MAX_EVIDENCE])
    message = redactor.text(folded.message)
    return Finding(
        rule=cause.rule,
        severity=cause.severity,
        message=shortened(message, MAX_MESSAGE_CHARS),
        evidence=list({each.id: each for each in evidence}.values())[:MAX_EVIDENCE],
    )


def _of_fact(fact: Fact, cluster: str, redactor: Redactor) -> EvidenceRef:
    text = f"{fact.claim}."
    if fact.seen is not None:
        value = shown(Resource("kubernetes", fact.query.kind, fact.query.name, {}), fact.steps, fact.seen, redactor)
        written = yaml.safe_dump(value, sort_keys=False, allow_unicode=True, width=1000).removesuffix("...\n")
        text = f"{fact.claim}:\n{written.strip()}"
    return EvidenceRef.record("object", f"{cluster}: {fact.query}", text, redactor)


def _of_event(event: Object, cluster: str, redactor: Redactor) -> EvidenceRef:
    about = event["involvedObject"]
    source = f"{cluster}: Events of {about['kind']}/{about['name']} in {event['metadata']['namespace']}"
    return EvidenceRef.record("event", source, f"{event.get('reason')}: {event.get('message')}", redactor)


def _ruled_out(signals: Signals, causes: Sequence[Cause]) -> list[str]:
    """What was read and found in order. Nothing is ruled out by an absence of data."""
    checks = (*_of_pods(signals, causes), *_of_traffic(signals, causes))
    return [phrase for phrase, is_cleared in checks if is_cleared]


def _of_pods(signals: Signals, causes: Sequence[Cause]) -> Iterator[tuple[str, bool]]:
    pods = [pod for each in signals.workloads for pod in each.pods]
    if not pods or any(found is None for query, found in signals.found.items() if query.kind == "Pod"):
        return
    rules = {each.rule for each in causes}
    failing = [pod for each in signals.workloads for pod in each.failing_pods]
    containers = [each for pod in failing for each in Container.all_of(pod)]
    were_created = not any(lacks_pods(maker) for each in signals.workloads for maker in each.makers)
    have_started = were_created and all(each.is_running or each.last_exit for each in containers)
    yield "Quota and admission: every pod was created", were_created
    yield (
        "Scheduling: every pod has a node",
        were_created and all(has_condition(each, "PodScheduled") for each in failing),
    )
    yield "Images, ConfigMaps and Secrets: every container has started", have_started and not rules & NOT_STARTING
    yield "Memory: no container is being killed for it", have_started and "out-of-memory" not in rules
    yield (
        "Crashes: no container is restarting",
        have_started and not any(each.is_crashing(signals.now) for each in containers),
    )
    yield "Probes: every pod is ready", not any(each.is_troubled for each in signals.workloads)


def _of_traffic(signals: Signals, causes: Sequence[Cause]) -> Iterator[tuple[str, bool]]:
    rules = {each.rule for each in causes}
    if any(served(signals)):
        is_matched = not rules & {"service-selector", "service-port"}
        yield "Services: selectors and ports match the pods", is_matched and signals.knows("EndpointSlice")
        yield (
            "NetworkPolicies: none shuts a Service off",
            signals.knows("NetworkPolicy") and "network-policy" not in rules,
        )
        yield "Ingresses: their backends exist", bool(signals.all("Ingress")) and "ingress-backend" not in rules
