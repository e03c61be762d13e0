"""Loki: logs, their labels and their patterns."""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="loki",
    requires=["prometheus", "tempo"],
    tools=[
        "tools.query:QueryLogs",
        "tools.discovery:ListLogLabels",
        "tools.discovery:ListLogPatterns",
        "tools.discovery:ListLogFields",
        "tools.query:GetTraceLogs",
    ],
    probes={"loki": "client:probe"},
)
