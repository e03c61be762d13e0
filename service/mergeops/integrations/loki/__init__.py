"""Loki: logs, their labels and their patterns. mergeops only reads it.

`logql` bounds each query, and adds the repository's namespaces to its stream selectors. `client` sends it, and drops
any stream that comes back from elsewhere. Lines are redacted together, since one secret can span several.
"""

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
