"""GitHub Actions workflows, which can reach everything that they deploy to."""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="github_actions",
    requires=["kubernetes"],
    families=["workflow"],
    rules=["rules:RULES"],
)
