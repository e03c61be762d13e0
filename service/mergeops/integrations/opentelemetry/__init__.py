"""The OpenTelemetry Operator: collectors, their pipelines, and auto-instrumentation."""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="opentelemetry",
    requires=["kubernetes", "rollouts", "tempo"],
    api_groups=["opentelemetry.io", "tempo.grafana.com"],
    keywords=["instrumentation.opentelemetry.io/", "pipelines:"],
    tools=["tools:ListCollectors", "tools:ListInstrumented", "tools:ValidatePipelines"],
    actions={
        "opentelemetry.collector": "actions.collector:Collector",
        "opentelemetry.instrument": "actions.instrument:Instrument",
        "opentelemetry.sampling": "actions.pipelines:Sampling",
        "opentelemetry.span_metrics": "actions.pipelines:SpanMetrics",
    },
    checks={"operator.ready": "checks:OperatorReady", "opentelemetry.injected": "checks:PodsInjected"},
    rules=["rules:RULES"],
    expectations="expectations:expectations",
    needs_dry_run="expectations:needs_dry_run",
)
