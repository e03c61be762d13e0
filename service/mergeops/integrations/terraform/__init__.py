"""Terraform and OpenTofu, which mergeops reads and never runs.

`catalog` makes targets of the root modules. `render` evaluates one as far as its files tell, with no state and no
provider, and `rules` judges the resulting resources. `coverage` lists the changes whose effect lies in a chart, a
template or a script, so that they do not count as reviewed. `plan` reads a plan that the team supplies.
"""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="terraform",
    requires=["kubernetes", "helm"],
    families=["terraform"],
    finder="catalog:TerraformFinder",
    files=r"\.(tf|tofu)(\.json)?$",
    renderers={"terraform": "render.renderer:RENDERER"},
    coverage=["coverage:unrendered_deployments", "coverage:unused_variables", "coverage:unread_parts_of_modules"],
    rules=[
        "rules.admin_roles:RULES",
        "rules.buckets:RULES",
        "rules.capacity:RULES",
        "rules.combinations:RULES",
        "rules.endpoints:RULES",
        "rules.helm_values:RULES",
        "rules.identifiers:RULES",
        "rules.moves:RULES",
        "rules.pinning:RULES",
        "rules.policies:RULES",
        "rules.ports:RULES",
        "rules.removal:RULES",
        "rules.safeguards:RULES",
        "rules.secrets:RULES",
        "rules.storage:RULES",
        "rules.tls:RULES",
        "rules.ecs_tasks:RULES",
        "rules.kubernetes:RULES",
        "rules.oidc:RULES",
        "rules.public_access:RULES",
        "rules.mistakes:RULES",
        "rules.networks:RULES",
        "rules.policy_syntax:RULES",
        "rules.tfvars:RULES",
        "rules.bounds:RULES",
        "rules.upgrades:RULES",
    ],
    supplied={"terraform-plan": "plan.reader:read_plan"},
    scanners={"checkov": "scanners.checkov:Checkov"},
    target_rules=[
        "rules.mistakes:new_mistakes",
        "rules.misspelt_arguments:misspelt_arguments",
        "rules.moves:missed_moves",
        "rules.other_roots:missing_outputs",
        "rules.other_roots:subnets_of_other_roots",
        "rules.tfvars:idle_edits",
    ],
)
