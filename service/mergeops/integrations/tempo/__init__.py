"""Tempo: traces, their critical paths, and the Tempo Operator's objects.

A trace can cross namespaces that a repository may not see. So `traceql` confines each query before `client` sends it,
and a span that comes back from elsewhere keeps only its place and its time. `spans` finds a trace's critical path, and
`text` puts it into words for the tools and for investigations.
"""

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
