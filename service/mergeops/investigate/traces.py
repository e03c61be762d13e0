"""What traces and logs say about a subject: how slow it is, where a slow request's time went, and what was logged."""

from dataclasses import dataclass
from datetime import timedelta
from functools import partial

import anyio

from mergeops.apps.pod_secrets import guarding_pods
from mergeops.core.clusters import Cluster, LokiEndpoint, TempoEndpoint
from mergeops.core.evidence import EvidenceRef, EvidenceType
from mergeops.core.query_tokens import one_of, quoted
from mergeops.core.window import Window, spell_time
from mergeops.integrations.loki.client import LogLine, Loki, log_text
from mergeops.integrations.tempo.client import Tempo
from mergeops.investigate.result import Finding, Subject
from mergeops.investigate.steps import STEP_SECONDS, StepRunner
from mergeops.kube.cluster import Reader
from mergeops.secrets.redactor import Redactor

RECENT_MINUTES = 15
RECENT, BEFORE = timedelta(minutes=RECENT_MINUTES), timedelta(hours=1)
SLOW_SECONDS, NOTICEABLE_SECONDS = 1, 0.1
SURGE = 3
MANY_ERRORS = 10
MAX_TRACES, MAX_LINES = 10, 20
ERROR_LINE = quoted(r"(?i)\b(error|fatal|panic)\b")


async def read_traces_and_logs(
    cluster: Cluster, subject: Subject, steps: StepRunner, redactor: Redactor, pods: Reader | None = None
) -> list[Finding]:
    """Only the subject's namespace is read. Many clusters have neither system, so one that is absent goes unsaid.

    `pods` reads the pods that wrote a log, so that their own secrets are hidden in it.
    """
    telemetry = _Telemetry(subject, steps, redactor, pods)
    of_traces, of_logs = list[Finding](), list[Finding]()

    async def traces(tempo: TempoEndpoint) -> None:
        of_traces.extend(await telemetry.slowness(tempo, cluster.loki))

    async def logs(loki: LokiEndpoint) -> None:
        of_logs.extend(await steps.read("Loki", partial(telemetry.error_surge, loki)) or ())

    async with anyio.create_task_group() as group:
        if cluster.tempo:
            group.start_soon(traces, cluster.tempo)
        if cluster.loki:
            group.start_soon(logs, cluster.loki)
    return [*of_traces, *of_logs]


@dataclass(frozen=True)
class _Telemetry:
    subject: Subject
    steps: StepRunner
    redactor: Redactor
    pods: Reader | None

    async def slowness(self, endpoint: TempoEndpoint, loki: LokiEndpoint | None) -> list[Finding]:
        """Every busy service has a few slow requests, so they are looked for only once its percentile is slow."""
        tempo, recent = Tempo(endpoint, [self.subject.namespace], STEP_SECONDS), Window.last(RECENT)
        if not (slowest := await self.steps.read("Tempo", partial(self._slowest_service, tempo))):
            return []
        service, seconds, latency = slowest
        # The percentile may be up to twice the true one.
        matches = await self.steps.read("Tempo", partial(tempo.slow_requests, service, seconds / 2, recent, MAX_TRACES))
        if not matches:
            return [latency]
        trace_id = matches[0].trace_id
        if not (described := await self.steps.read("Tempo", partial(tempo.trace_text, trace_id, self.redactor))):
            return [latency]
        drawn = self._evidence("trace", f"Tempo, trace {trace_id}", described.text)
        evidence = [drawn.model_copy(update={"diagram": described.diagram})]
        if loki:
            logged = partial(self._log_of_trace, self._loki(loki), trace_id, recent)
            if text := await self.steps.read("Loki", logged):
                evidence.append(self._evidence("log", f"Loki, logs of trace {trace_id}", text))
        return [latency, Finding(rule="traces/slow", severity="medium", message=described.headline, evidence=evidence)]

    def error_surge(self, endpoint: LokiEndpoint) -> list[Finding]:
        loki, recent = self._loki(endpoint), Window.last(RECENT)
        ours = f"{endpoint.service_label}=~{quoted(self._names)}" if self._names else ""
        errors = f"{{{ours}}} |~ {ERROR_LINE}"

        def count(window_end: timedelta) -> float:
            found = loki.samples(f"sum(count_over_time({errors} [{RECENT_MINUTES}m]))", recent.end - window_end)
            return sum(each.number for each in found)

        if (now := count(timedelta())) < MANY_ERRORS or now < SURGE * (before := count(RECENT)):
            return []
        message = f"{now:.0f} lines report an error in the last {RECENT_MINUTES} minutes, up from {before:.0f}."
        text = self._log_text(loki, loki.lines(errors, recent, MAX_LINES))
        evidence = self._evidence("log", f"Loki, errors of {self.subject.label}", f"{text}\n{message}")
        return [Finding(rule="logs/errors", severity="medium", message=message, evidence=[evidence])]

    def _log_of_trace(self, loki: Loki, trace_id: str, window: Window) -> str:
        return self._log_text(loki, loki.lines_of_trace(trace_id, None, window, MAX_LINES))

    def _log_text(self, loki: Loki, lines: list[LogLine]) -> str:
        redactor = guarding_pods(self.redactor, self.pods, loki.pods_of(lines)) if self.pods else self.redactor
        return log_text(lines, redactor)

    def _slowest_service(self, tempo: Tempo) -> tuple[str, float, Finding] | None:
        recent = tempo.latencies(self._names, Window.last(RECENT))
        now = {name: each for name, each in recent.items() if each >= NOTICEABLE_SECONDS}
        before = tempo.latencies(self._names, Window.last(BEFORE, RECENT)) if now else {}
        slow = [name for name, each in now.items() if each >= min(SLOW_SECONDS, SURGE * before.get(name, each))]
        if not slow:
            return None
        service = max(slow, key=now.__getitem__)
        message = (
            f"One in twenty requests to {self.redactor.one_line(service)} took about {spell_time(now[service] * 1e9)}"
            f" or more in the last {RECENT_MINUTES} minutes"
            + (f", against {spell_time(before[service] * 1e9)} in the hour before." if service in before else ".")
        )
        evidence = self._evidence("metric", f"Tempo, latency of {self.subject.label}", message)
        finding = Finding(rule="traces/latency", severity="medium", message=message, evidence=[evidence])
        return service, now[service], finding

    @property
    def _names(self) -> str:
        return one_of([each.rpartition("/")[2] for each in self.subject.workloads])

    def _loki(self, endpoint: LokiEndpoint) -> Loki:
        return Loki(endpoint, [self.subject.namespace], STEP_SECONDS)

    def _evidence(self, type: EvidenceType, what: str, text: str) -> EvidenceRef:
        return EvidenceRef.record(type, f"{self.subject.cluster}: {what}", text, self.redactor)
