"""The OpenTelemetry Operator: collectors, their pipelines, and auto-instrumentation.

`config` reads a collector's configuration, and `validation` judges its pipelines. `injection` works out which pods the
operator instruments. The rules and the tools both build on these.

The ops edit an app's files in git. The operator's webhooks reject much that no schema does, so `checks` asks for a
server-side dry run first, and afterwards looks whether the pods run and carry their instrumentation.
"""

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
    expectations="checks:expectations",
    needs_dry_run="checks:needs_dry_run",
)
