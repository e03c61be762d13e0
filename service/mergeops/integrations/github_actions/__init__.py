"""GitHub Actions workflows and their local actions, which can reach everything that they deploy to."""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="github_actions",
    requires=["kubernetes"],
    families=["workflow"],
    finder="catalog:WorkflowFinder",
    files=r"^\.github/(workflows|actions)/",
    renderers={"workflow": "catalog:RENDERER"},
    rules=["rules:RULES"],
)
