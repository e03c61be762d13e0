"""Prometheus and its operator: metrics, monitors, rules, and PromQL conditions on a plan."""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="prometheus",
    api_groups=["monitoring.coreos.com"],
    references={"monitoring.coreos.com/v1/ServiceMonitor": ["Service"]},
    tools=[
        "tools.query:QueryMetrics",
        "tools.names:ListMetrics",
        "tools.names:ListMetricLabels",
        "tools.targets:ListScrapeTargets",
        "tools.rules:ListPrometheusRules",
        "tools.cardinality:GetCardinality",
    ],
    actions={
        "prometheus.exporter": "actions.exporter:AddExporter",
        "prometheus.monitor": "actions.monitor:Monitor",
        "prometheus.probe": "actions.probe:Probe",
        "prometheus.rules": "actions.rules:WriteRules",
        "prometheus.drop_labels": "actions.drop_labels:DropLabels",
        "prometheus.expect": "actions.expect:Expect",
    },
    general_actions=["prometheus.expect"],
    checks={
        "prometheus.rules": "checks.rules:RulesLoaded",
        "prometheus.targets": "checks.targets:TargetsUp",
        "prometheus.condition": "checks.condition:ConditionHolds",
    },
    rules=["rules.monitors:RULES", "rules.expressions:RULES"],
    probes={"prometheus": "client:probe"},
    policy="policy:conditions_in_scope",
    expectations="expectations:expectations",
    trial="tools.trial:tried",
)
