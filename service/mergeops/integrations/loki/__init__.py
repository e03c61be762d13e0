"""Loki: logs, their labels and their patterns."""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="loki",
    requires=["prometheus", "tempo"],
    tools=[
        "tools:QueryLogs",
        "tools:ListLogLabels",
        "tools:ListLogPatterns",
        "tools:ListLogFields",
        "tools:GetTraceLogs",
    ],
    probes={"loki": "client:probe"},
)
