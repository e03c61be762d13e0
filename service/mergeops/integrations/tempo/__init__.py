"""Tempo: traces, their critical paths, and the Tempo Operator's objects."""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="tempo",
    requires=["prometheus"],
    tools=[
        "tools:SearchTraces",
        "tools:GetTrace",
        "tools:GetTraceMetrics",
        "tools:GetServiceTopology",
    ],
    actions={"tempo.instance": "actions:Instance"},
    probes={"tempo": "client:probe"},
)
