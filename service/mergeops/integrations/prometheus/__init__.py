"""Prometheus and its operator: metrics, monitors, rules, and PromQL conditions on a plan.

`client` speaks the HTTP API, and `scoped` keeps it to one repository. Before a query is sent, `promql` parses it,
bounds how far back it looks, and adds the repository's namespaces to every selector.

The ops write the operator's objects into an app's files. Prometheus silently ignores an object that it does not
select, so `checks` asks Prometheus itself whether it took each one up. `trial` runs a proposal's PromQL before the
plan is made.
"""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="prometheus",
    api_groups=["monitoring.coreos.com"],
    reference_tables={"references:TABLE": ["monitoring.coreos.com"]},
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
    rules=["rules:RULES"],
    probes={"prometheus": "client:probe"},
    policy="policy:conditions_in_scope",
    expectations="checks:expectations",
    trial="trial:tried",
)
