"""Tempo: traces, their critical paths, and the Tempo Operator's objects."""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="tempo",
    requires=["prometheus"],
    tools=[
        "tools.traces:SearchTraces",
        "tools.traces:GetTrace",
        "tools.metrics:GetTraceMetrics",
        "tools.topology:GetServiceTopology",
    ],
    actions={"tempo.instance": "actions.instance:Instance"},
    probes={"tempo": "client:probe"},
)
