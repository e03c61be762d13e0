"""A made-up system, to show that one folder is all that a new way of deploying needs.

Each `stack.yaml` declares one target, which is a Deployment with the name and the replicas that the file gives.
"""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="stacks",
    finder="catalog:StackFinder",
    files=r"(^|/)stack\.yaml$",
    renderers={"stack": "catalog:RENDERER"},
)
