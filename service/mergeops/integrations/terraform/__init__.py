"""Terraform and OpenTofu, which mergeops reads and never runs."""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="terraform",
    requires=["kubernetes", "helm"],
    families=["terraform"],
    finder="catalog:TerraformFinder",
    files=r"\.(tf|tofu)(\.json)?$",
    renderers={"terraform": "render.evaluate:RENDERER"},
    coverage=["coverage:unrendered_deployments", "coverage:unused_variables"],
    rules=[
        "rules.admin_roles:RULES",
        "rules.buckets:RULES",
        "rules.capacity:RULES",
        "rules.endpoints:RULES",
        "rules.helm_values:RULES",
        "rules.pinning:RULES",
        "rules.policies:RULES",
        "rules.ports:RULES",
        "rules.removal:RULES",
        "rules.safeguards:RULES",
        "rules.secrets:RULES",
        "rules.storage:RULES",
        "rules.tls:RULES",
    ],
)
