"""GitHub Actions workflows, which can reach everything that they deploy to."""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="github_actions",
    requires=["kubernetes"],
    families=["workflow"],
    finder="catalog:WorkflowFinder",
    files=r"^\.github/workflows/",
    renderers={"workflow": "catalog:RENDERER"},
    rules=["rules:RULES"],
)
