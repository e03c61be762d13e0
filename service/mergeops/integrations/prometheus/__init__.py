"""Prometheus and its operator: metrics, monitors, rules, and PromQL conditions on a plan."""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="prometheus",
    api_groups=["monitoring.coreos.com"],
    references={"monitoring.coreos.com/v1/ServiceMonitor": ["Service"]},
    tools=[
        "tools.query:QueryMetrics",
        "tools.discovery:ListMetrics",
        "tools.discovery:ListMetricLabels",
        "tools.status:ListScrapeTargets",
        "tools.status:ListPrometheusRules",
        "tools.discovery:GetCardinality",
    ],
    actions={
        "prometheus.exporter": "actions.exporter:AddExporter",
        "prometheus.monitor": "actions.monitors:Monitor",
        "prometheus.probe": "actions.monitors:Probe",
        "prometheus.rules": "actions.rules:WriteRules",
        "prometheus.drop_labels": "actions.monitors:DropLabels",
        "prometheus.expect": "actions.expect:Expect",
    },
    general_actions=["prometheus.expect"],
    checks={
        "prometheus.rules": "checks:RulesLoaded",
        "prometheus.targets": "checks:TargetsUp",
        "prometheus.condition": "checks:ConditionHolds",
    },
    rules=["rules.monitors:RULES", "rules.expressions:RULES"],
    probes={"prometheus": "client:probe"},
    policy="policy:conditions_in_scope",
    expectations="expectations:expectations",
    trial="trial:tried",
)
