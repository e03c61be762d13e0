"""What monitoring says about a subject: its alerts, and the few metrics that explain most failures."""

from dataclasses import dataclass, field
from functools import partial

import anyio

from mergeops.core.clusters import Cluster
from mergeops.core.evidence import EvidenceRef
from mergeops.core.query_tokens import quoted
from mergeops.integrations.alertmanager.client import ActiveAlert, Alertmanager
from mergeops.integrations.prometheus.client import Prometheus, Sample
from mergeops.investigate.alert_labels import is_about, pods_pattern, severity_of
from mergeops.investigate.result import Degraded, Finding, Subject, TimelineEntry
from mergeops.investigate.steps import STEP_SECONDS, StepRunner
from mergeops.secrets.redactor import Redactor

MAX_ALERTS = 20
MAX_SERIES = 5
MAX_SUMMARY_CHARS = 200
NOT_CONFIGURED = "It is not configured for this cluster."
# As OpenTelemetry and Prometheus's client libraries name them, each counter with the label for its status.
REQUEST_COUNTERS = (
    ("http_server_request_duration_seconds_count", "http_response_status_code"),
    ("http_requests_total", "code"),
    ("http_requests_total", "status"),
)
REQUEST_TIMES = ("http_server_request_duration_seconds_bucket", "http_request_duration_seconds_bucket")


@dataclass
class Observed:
    timeline: list[TimelineEntry] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


@dataclass(frozen=True)
class Metric:
    rule: str
    promql: str
    """`{0}` stands for the selector, and `{1}` for its matchers. It gives a series for each container."""
    threshold: float
    message: str


METRICS = (
    Metric(
        "metrics/restarts",
        "max by (pod, container) (increase(kube_pod_container_status_restarts_total{0}[1h]))",
        3,
        "restarted {:.0f} times in the last hour",
    ),
    Metric(
        "metrics/memory",
        "max by (pod, container) (container_memory_working_set_bytes{0})"
        " / max by (pod, container) (container_spec_memory_limit_bytes{0} > 0)",
        0.9,
        "uses {:.0%} of its memory limit",
    ),
    Metric(
        "metrics/throttling",
        "sum by (pod, container) (rate(container_cpu_cfs_throttled_periods_total{0}[5m]))"
        " / sum by (pod, container) (rate(container_cpu_cfs_periods_total{0}[5m]) > 0)",
        0.5,
        "was held back by its CPU limit in {:.0%} of the last five minutes' periods",
    ),
    Metric(
        "metrics/errors",
        " or ".join(
            f'sum by (pod, container) (rate({name}{{{{{{1}},{status}=~"5.."}}}}[5m]))'
            f" / sum by (pod, container) (rate({name}{{0}}[5m]) > 0)"
            for name, status in REQUEST_COUNTERS
        ),
        0.05,
        "answered {:.0%} of the last five minutes' requests with a 5xx",
    ),
    Metric(
        "metrics/latency",
        " or ".join(
            f"histogram_quantile(0.95, sum by (pod, container, le) (rate({name}{{0}}[5m])))" for name in REQUEST_TIMES
        ),
        1,
        "took {:.1f} s or more over one in twenty of the last five minutes' requests",
    ),
)


async def observe(cluster: Cluster, subject: Subject, steps: StepRunner, redactor: Redactor) -> Observed:
    """These systems know no binding, so the caller must have checked that the namespace may be read."""
    alerts: list[ActiveAlert] = []
    samples: dict[Metric, list[Sample]] = {}

    async def read_alerts(client: Alertmanager) -> None:
        alerts.extend(await steps.read("Alertmanager", partial(client.alerts, {"namespace": subject.namespace})) or ())

    async def read_metrics(client: Prometheus) -> None:
        found = await steps.read("Prometheus", partial(client.query, _query(subject))) or []
        samples.update({each: [one for one in found if one.metric.get("rule") == each.rule] for each in METRICS})

    async with anyio.create_task_group() as group:
        if cluster.alertmanager:
            group.start_soon(read_alerts, Alertmanager(cluster.alertmanager, STEP_SECONDS))
        else:
            steps.degraded.append(Degraded(source="Alertmanager", reason=NOT_CONFIGURED))
        if cluster.prometheus:
            group.start_soon(read_metrics, Prometheus(cluster.prometheus, STEP_SECONDS))
        else:
            steps.degraded.append(Degraded(source="Prometheus", reason=NOT_CONFIGURED))

    observed = _from_alerts(alerts, subject, redactor)
    observed.findings += [_from_metric(each, found, subject, redactor) for each, found in samples.items() if found]
    return observed


def _query(subject: Subject) -> str:
    """All the metrics in one request, each marked with its rule."""
    matchers = [f"namespace={quoted(subject.namespace)}", 'container!=""', 'container!="POD"']
    if subject.workloads:
        matchers.append(f"pod=~{quoted(pods_pattern(subject.workloads))}")
    selector = f"{{{','.join(matchers)}}}"
    return " or ".join(
        f"label_replace(topk({MAX_SERIES}, ({each.promql.format(selector, selector[1:-1])}) >= {each.threshold}),"
        f' "rule", "{each.rule}", "", "")'
        for each in METRICS
    )


def _from_alerts(alerts: list[ActiveAlert], subject: Subject, redactor: Redactor) -> Observed:
    ours = [each for each in alerts if not subject.workloads or is_about(each.labels, subject.workloads)]
    observed, findings = Observed(), dict[str, Finding]()
    for alert in sorted(ours, key=lambda each: each.starts_at)[-MAX_ALERTS:]:
        lines = (f"{name}: {value}" for name, value in (*sorted(alert.labels.items()), *alert.annotations.items()))
        source = f"{subject.cluster}: alert {alert.name} in {subject.namespace}"
        evidence = EvidenceRef.record("alert", source, "\n".join(lines), redactor)
        name = redactor.text(alert.name)
        summary = f"{name} began to fire{', and is silenced or inhibited' if alert.is_suppressed else ''}"
        observed.timeline.append(TimelineEntry(at=alert.starts_at, kind="alert", summary=summary, evidence=[evidence]))
        if (severity := severity_of(alert.labels)) and not alert.is_suppressed:
            said = " ".join(redactor.text(alert.annotations.get("summary", "")).split())[:MAX_SUMMARY_CHARS]
            message = f"{name} is firing{f': {said}' if said else '.'}"
            finding = Finding(rule="alerts/firing", severity=severity, message=message, evidence=[])
            findings.setdefault(name, finding).evidence.append(evidence)
    observed.findings += findings.values()
    return observed


def _from_metric(metric: Metric, samples: list[Sample], subject: Subject, redactor: Redactor) -> Finding:
    ranked = sorted(samples, key=lambda each: -each.number)
    lines = [
        f"Container {each.metric.get('container')} of {each.metric.get('pod')} {metric.message.format(each.number)}."
        for each in ranked
    ]
    source = f"{subject.cluster}: Prometheus, {metric.rule.partition('/')[2]} in {subject.namespace}"
    evidence = EvidenceRef.record("metric", source, "\n".join(lines), redactor)
    return Finding(rule=metric.rule, severity="medium", message=redactor.text(lines[0]), evidence=[evidence])
